#include "txn/units.h"

#include "base/hex.h"
#include "ledger/stay_table.h"
#include "stream/queue_set.h"

/* "XA:", then formatID, gtrid_length and bqual_length, then the two parts, all in hex. */
static void put_xa_cells(struct table *table, struct span xid)
{
    uint64_t format, gtrid_size = 0;

    if (span_take(&xid, SPAN("XA:")) && hex_to_u64(span_first(xid, 8), &format) &&
        hex_to_u64(span_part(xid, 8, 8), &gtrid_size)) {
        table_cell_number(table, (int32_t)(uint32_t)format);
        xid = span_from(xid, 24);
    } else {
        table_cell(table);
        xid = NO_SPAN;
    }
    table_cell_escaped(table, span_first(xid, 2 * (size_t)gtrid_size));
    table_cell_escaped(table, span_from(xid, 2 * (size_t)gtrid_size));
}

static const char *note_of(const struct transaction *txn, const struct unit *unit)
{
    if (!txn->has_records)
        return "known only from a checkpoint";
    if (!txn->has_start)
        return "its start is not in the dump";
    return unit->is_estimated ? "seconds is an estimate" : "";
}

/* A unit that has not ended counts its seconds and its log bytes up to the end of the dump. */
static void print_unit(const struct units *units, const struct transaction *txn,
                       const struct unit *unit)
{
    const bool runs_on = outcome_is_pending(txn->outcome);
    struct table *table = units->table;
    struct number_text id;

    table_cell_escaped(table, txn_format(&id, txn->id));
    table_cell_escaped(table, outcome_names[txn->outcome]);
    table_cell_escaped(table, unit->xid);
    put_xa_cells(table, unit->xid);
    table_cell_escaped(table, unit_putter(unit, ATTR_APPL));
    table_cell_escaped(table, unit_putter(unit, ATTR_USER));
    table_cell_lsn(table, txn->first_pos);
    table_cell_lsn(table, txn->last_pos);
    table_cell_seconds(table, txn->outcome == OUTCOME_UNKNOWN ? NO_MOMENT : unit->began.from,
                       runs_on ? units->watch.now.from : unit->last_time.from, 3);
    buf_add_u64(table_cell(table),
                unit->xid.len
                    ? (runs_on ? units->watch.log->last_pos : txn->last_pos) - txn->first_pos
                    : unit->written);
    buf_add_u64(table_cell(table), txn->puts);
    buf_add_u64(table_cell(table), txn->gets);
    buf_add_u64(table_cell(table), unit->bytes);
    struct buf *cell = table_cell(table);

    MAP_EACH (queue, &unit->queues, void) {
        buf_add(cell, map_key(queue));
        if (map_next(queue))
            buf_add_char(cell, ',');
    }
    table_cell_escaped(table, span_of(note_of(txn, unit)));
    table_cell_time(table, unit->began.from);
    table_cell_time(table, outcome_is_final(txn->outcome) ? unit->last_time.from : NO_MOMENT);
    cell = table_cell(table);
    if (unit->written)
        buf_add_u64(cell, unit->written);
    table_cell_escaped(table, why_word(txn->why));
    table_end_row(table);
}

static bool is_chosen(const struct units *units, const struct transaction *txn,
                      const struct unit *unit)
{
    const moment began = txn->has_start ? unit->began.from : NO_MOMENT,
                 ended = outcome_is_final(txn->outcome) ? unit->last_time.from : NO_MOMENT;
    bool has_queue = map_count(&units->queues) == 0;

    MAP_EACH (queue, &unit->queues, void)
        has_queue = has_queue || queue_set_has(&units->queues, map_key(queue));
    return has_queue &&
           period_overlap(&units->window, (struct window){began, ended}) != OVERLAP_NONE;
}

static void list_unit(void *context, const struct transaction *txn, const struct unit *unit)
{
    struct units *units = context;

    if (is_chosen(units, txn, unit)) {
        print_unit(units, txn, unit);
        units->listed++;
    }
}

static void take_row(void *context, struct row *row)
{
    struct units *units = context;

    buf_clear(&units->note);
    if (row->op == OP_PUT)
        stay_note_sender(&units->note, row);
    streams_add(&units->streams, row, buf_span(&units->note), false);
}

struct row_consumer units_consumer(struct units *units)
{
    return (struct row_consumer){take_row, units, NULL};
}

void units_finish(struct units *units)
{
    struct window span = NO_WINDOW;

    units->streams.expects_one_log = true;
    streams_finish(&units->streams);
    for (size_t i = 0; i < units->streams.logs.count; i++) {
        window_widen(&span, units->streams.logs.items[i]->first_time);
        window_widen(&span, units->streams.logs.items[i]->last_time);
    }
    const bool is_settled = streams_are_one_log(&units->streams) &&
                            period_settle(&units->window, span.from, span.until);

    for (size_t i = 0; is_settled && i < units->streams.logs.count; i++) {
        struct log *log = units->streams.logs.items[i];

        units->watch = (struct unit_watch){
            .ends = list_unit, .context = units, .takes_lone_operations = units->lists_all};
        units->model = (struct model){.watcher = unit_watch_start(&units->watch, log)};
        model_replay(&units->model, &units->streams, log);
        model_free(&units->model);
    }
    streams_warn(&units->streams, "the transactions that are open at the end are UNKNOWN");
    units->mended = units->streams.mended;
    streams_free(&units->streams);
    buf_free(&units->note);
    map_free(&units->queues);
}
