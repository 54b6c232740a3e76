#include "recovery/finding.h"

static const char *const verdict_names[] = {[VERDICT_OK] = "OK",
                                            [VERDICT_UNKNOWN] = "UNKNOWN",
                                            [VERDICT_STALE] = "STALE",
                                            [VERDICT_NO_BACKUP] = "NO_BACKUP",
                                            [VERDICT_MISSING] = "MISSING",
                                            [VERDICT_FAILED] = "FAILED",
                                            [VERDICT_RECOVERING] = "RECOVERING"};

struct finding *finding_add(finding_list *findings, const char *kind)
{
    struct finding *finding = ARRAY_PUSH(*findings);

    *finding = (struct finding){.kind = kind, .last_backup = NO_MOMENT, .age = NO_MOMENT};
    return finding;
}

void findings_free(finding_list *findings)
{
    for (size_t i = 0; i < findings->count; i++) {
        buf_free(&findings->items[i].from);
        buf_free(&findings->items[i].missing);
        buf_free(&findings->items[i].note);
    }
    free(findings->items);
}

static void lower(struct finding *finding, enum recovery_status verdict)
{
    if (verdict > finding->verdict)
        finding->verdict = verdict;
}

void finding_note(struct finding *finding, enum recovery_status verdict, const char *format, ...)
{
    va_list args;

    lower(finding, verdict);
    buf_separate(&finding->note, "; ");
    va_start(args, format);
    buf_vprintf(&finding->note, format, args);
    va_end(args);
}

struct buf *finding_hole(struct finding *finding)
{
    lower(finding, VERDICT_MISSING);
    buf_separate(&finding->missing, ",");
    return &finding->missing;
}

const char *log_time_format(struct moment_text *into, moment when)
{
    const struct span text = span_first(moment_format(into, when), strlen("2024-03-01T09:00:00"));

    into->text[text.len] = '\0';
    return into->text;
}

void finding_put(const struct finding *finding, struct table *table)
{
    struct moment_text time;

    table_cell_bytes(table, finding->qmgr);
    table_cell_bytes(table, span_of(finding->kind));
    table_cell_bytes(table, finding->object);
    table_cell_bytes(table, span_of(verdict_names[finding->verdict]));
    table_cell_bytes(table, span_of(log_time_format(&time, finding->last_backup)));
    table_cell_seconds(table, 0, finding->age, 0);
    table_cell_bytes(table, buf_span(&finding->from));
    struct buf *bytes = table_cell(table);

    if (finding->has_bytes)
        buf_add_u64(bytes, finding->bytes);
    table_cell_bytes(table, buf_span(&finding->missing));
    table_cell_bytes(table, buf_span(&finding->note));
    table_end_row(table);
}
