#include "recovery/finding.h"

#include <inttypes.h>

static const char *const recovery_status_names[] = {
    "OK", "RECOVER_NO", "UNKNOWN", "STALE", "NO_BACKUP", "MISSING", "FAILED", "RECOVERING"};

struct finding *finding_add(finding_list *findings, struct span qmgr, const char *kind)
{
    struct finding *finding = ARRAY_PUSH(*findings);

    *finding = (struct finding){.qmgr = qmgr,
                                .kind = kind,
                                .status = RECOVERY_UNKNOWN,
                                .last_backup = NO_MOMENT,
                                .age = NO_MOMENT};
    return finding;
}

void findings_free(finding_list *findings)
{
    for (size_t i = 0; i < findings->count; i++) {
        buf_free(&findings->items[i].from);
        buf_free(&findings->items[i].bytes);
        buf_free(&findings->items[i].missing);
        buf_free(&findings->items[i].note);
    }
    free(findings->items);
}

bool finding_deny(struct finding *finding, enum recovery_status status, const char *format, ...)
{
    va_list args;

    finding->status = status > finding->status ? status : finding->status;
    buf_separate(&finding->note, "; ");
    va_start(args, format);
    buf_vprintf(&finding->note, format, args);
    va_end(args);
    return false;
}

bool file_is_recent(struct origin origin, const struct criteria *criteria, struct finding *finding)
{
    return criteria->now_source == NOW_END || !origin.file || origin.saved == NO_MOMENT ||
           criteria->utc_now - origin.saved <= criteria->max_age ||
           finding_deny(finding, RECOVERY_STALE,
                        "%s was saved %" PRId64 " seconds ago: make it again", origin.file,
                        (criteria->utc_now - origin.saved) / SECOND);
}

void finding_conclude(struct finding *finding, bool is_proven)
{
    if (finding->status == RECOVERY_UNKNOWN && is_proven)
        finding->status = RECOVERY_OK;
}

struct buf *finding_hole(struct finding *finding)
{
    if (finding->status < RECOVERY_MISSING)
        finding->status = RECOVERY_MISSING;
    buf_separate(&finding->missing, ",");
    return &finding->missing;
}

void finding_put(const struct finding *finding, struct table *table)
{
    struct moment_text time;

    table_cell_bytes(table, finding->qmgr);
    table_cell_bytes(table, span_of(finding->kind));
    table_cell_bytes(table, finding->object);
    table_cell_bytes(table, span_of(recovery_status_names[finding->status]));
    /* Without the Z, since a job log's clock is local. */
    table_cell_bytes(table, span_first(moment_format(&time, finding->last_backup),
                                       strlen("2024-03-01T09:00:00")));
    table_cell_seconds(table, 0, finding->age, 0);
    table_cell_bytes(table, buf_span(&finding->from));
    table_cell_bytes(table, buf_span(&finding->bytes));
    table_cell_bytes(table, buf_span(&finding->missing));
    table_cell_bytes(table, buf_span(&finding->note));
    table_end_row(table);
}
