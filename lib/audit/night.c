/* Takes in a run's rows, and writes its files. audit/join.c does what lies between. */
#include "audit/night.h"

#include <inttypes.h>

#include "ledger/expiry.h"
#include "ledger/stay_table.h"
#include "stream/digest.h"

#define AUDIT_COLUMNS STAY_COLUMNS " " STAY_DETAIL_COLUMNS " " STAY_KEY_COLUMN

static bool is_property(struct span key)
{
    return span_equal(key, attr_keys[ATTR_PROPS]) || span_starts(key, SPAN("prop.")) ||
           span_starts(key, SPAN("rfh.namevalues"));
}

static void leave_out_content(struct night *night, struct row *row)
{
    struct span rest = row->col[COL_ATTRS], key, value;
    bool had_properties = false;

    buf_clear(&night->words);
    while (attrs_next(&rest, &key, &value)) {
        had_properties |= is_property(key);
        if (!is_property(key)) {
            attrs_open(&night->words, key);
            buf_add(&night->words, value);
        }
    }
    if (had_properties) {
        row_set_words(row, buf_span(&night->words));
        row_doubt(row, DOUBT_PROPERTIES);
    }
    row_leave_out_body(row);
}

void night_add_row(struct night *night, struct row *row)
{
    buf_clear(&night->note);
    if (row->op == OP_PUT) {
        stay_note_sender(&night->note, row);
        stay_note_key(&night->note, key_find(&night->keys, row));
    }
    if (night->omits_bodies)
        leave_out_content(night, row);
    streams_add(&night->ledger.streams, row, buf_span(&night->note), row_is_log_record(row));
}

static void open_table(struct table *table, struct outfile *file, const char *columns)
{
    if (!table_open(table, &file->sink, columns, (struct table_style){0}))
        fault(NULL, "cannot write %s", file->path.ptr);
}

/* A night's file is a whole stream, though it has no INFLIGHT rows: the next night goes on. */
struct night_file {
    struct table table;
    const struct log *log;
};

static void write_row(void *context, struct row *row)
{
    struct night_file *file = context;

    if (row->pos == file->log->up_to && !row_has(row, ATTR_LAST))
        row_set_attr(row, ATTR_LAST, SPAN("yes"));
    if (file->log->qmgr.len && !row_has(row, ATTR_QMGR))
        row_set_attr(row, ATTR_QMGR, file->log->qmgr);
    table_put_row(&file->table, row);
}

static void write_stream(struct night *night, struct outfile *out)
{
    struct night_file file = {.log = night->ledger.log};

    open_table(&file.table, out, COLUMN_NAMES);
    ledger_send_stream(&night->ledger, NULL, (struct row_consumer){write_row, &file, NULL});
    table_free(&file.table);
}

static void write_stays(struct night *night, const bool *is_open, struct audit_trail *trail)
{
    struct ledger *ledger = &night->ledger;
    uint64_t unknown[WHY_COUNT] = {0}, new_stays = 0, keyless = 0;
    struct table final, open;
    struct ledger_entry stay;

    open_table(&final, &trail->files[RUN_STAYS], AUDIT_COLUMNS);
    open_table(&open, &trail->files[RUN_OPEN], AUDIT_COLUMNS);
    for (size_t i = 0; i < ledger_count(ledger); i++) {
        struct table *table = is_open[i] ? &open : &final;

        ledger_read(ledger, i, &stay);
        stay.qmgr = ledger->log->qmgr; /* the trail may have learnt it only now */
        unknown[stay.why] += stay.fate == FATE_UNKNOWN;
        if (stay.put.pos > night->last_known) {
            new_stays++;
            keyless += stay_noted(&stay, ATTR_KEY).len == 0;
        }
        stay_cells(table, &stay, NO_SPAN);
        stay_detail_cells(table, &stay);
        stay_key_cell(table, &stay);
        table_end_row(table);
    }
    why_report(unknown, "fate", "message", "UNKNOWN");
    if (keyless && key_finder_is_open(&night->keys))
        warning(NULL, "-k found no key for %" PRIu64 " of %" PRIu64 " new message%s", keyless,
                new_stays, plural(new_stays));
    table_free(&final);
    table_free(&open);
}

void night_write(struct night *night, struct audit_trail *trail)
{
    struct state_file state;

    trail_begin_run(trail);
    bool *is_open = trail_save(trail, &night->ledger, &state);

    model_finish(&night->model, WHY_NONE);
    expiry_match_reports(&night->ledger);
    write_stream(night, &trail->files[RUN_STREAM]);
    write_stays(night, is_open, trail);
    free(is_open);
    trail_commit(trail, &state);
    log_tell_closing(&night->ledger.streams, night->ledger.log);
    if (night->damaged)
        damage(NULL, "%" PRIu64 " row%s error=; grep error= %s/%s.tsv shows why", night->damaged,
               night->damaged == 1 ? " has" : "s have", trail->folder, buf_string(&trail->name));
}

void night_free(struct night *night)
{
    if (night->ledger.log && night->added == 0)
        model_finish(&night->model, WHY_NONE); /* which frees the stays loaded */
    model_free(&night->model);
    ledger_free(&night->ledger);
    key_finder_free(&night->keys);
    buf_free(&night->note);
    buf_free(&night->words);
}
