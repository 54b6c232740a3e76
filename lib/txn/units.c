#include "txn/units.h"

#include "base/hex.h"
#include "stream/queue_set.h"

/* What the table shows of a transaction, beyond what the model has. */
struct unit {
    uint64_t bytes, written;
    moment began, last_time;
    bool is_estimated;
    struct buf putter; /* the application, a blank, and the user */
    struct map queues;
};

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

/* One that has not ended has been open, and has held the log, until the end of the dump. */
static void print_unit(const struct units *units, struct transaction *txn, struct span xid)
{
    const bool runs_on = outcome_is_pending(txn->outcome);
    struct table *table = units->table;
    struct unit *unit = txn->view;
    struct number_text id;
    struct span putter = buf_span(&unit->putter);

    table_cell_escaped(table, txn_format(&id, txn->id));
    table_cell_escaped(table, outcome_names[txn->outcome]);
    table_cell_escaped(table, xid);
    put_xa_cells(table, xid);
    table_cell_escaped(table, span_take_until(&putter, ' '));
    table_cell_escaped(table, putter);
    table_cell_lsn(table, txn->first_pos);
    table_cell_lsn(table, txn->last_pos);
    table_cell_seconds(table, txn->outcome == OUTCOME_UNKNOWN ? NO_MOMENT : unit->began,
                       runs_on ? units->now : unit->last_time, 3);
    buf_add_u64(table_cell(table),
                xid.len ? (runs_on ? units->log->last_pos : txn->last_pos) - txn->first_pos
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
    table_cell_time(table, unit->began);
    table_cell_time(table, outcome_is_final(txn->outcome) ? unit->last_time : NO_MOMENT);
    cell = table_cell(table);
    if (unit->written)
        buf_add_u64(cell, unit->written);
    table_cell_escaped(table, why_word(txn->why));
    table_end_row(table);
}

static bool is_chosen(const struct units *units, const struct transaction *txn)
{
    const struct unit *unit = txn->view;
    const moment began = txn->has_start ? unit->began : NO_MOMENT,
                 ended = outcome_is_final(txn->outcome) ? unit->last_time : NO_MOMENT;
    bool has_queue = map_count(&units->queues) == 0;

    MAP_EACH (queue, &unit->queues, void)
        has_queue = has_queue || queue_set_has(&units->queues, map_key(queue));
    return has_queue &&
           period_overlap(&units->window, (struct window){began, ended}) != OVERLAP_NONE;
}

static void list_unit(struct units *units, struct transaction *txn, struct span xid)
{
    struct unit *unit = txn->view;

    if (is_chosen(units, txn)) {
        print_unit(units, txn, xid);
        units->listed++;
    }
    buf_free(&unit->putter);
    map_free(&unit->queues);
    free(unit);
    txn->view = NULL;
}

static void on_transaction_end(void *units, struct transaction *txn)
{
    if (txn->view)
        list_unit(units, txn, transaction_xid(txn));
}

static void open_unit(struct transaction *txn, moment began)
{
    struct unit *unit = txn->view = memory_zeroed(1, sizeof *unit);

    unit->began = unit->last_time = began;
}

static void add_record(const struct units *units, const struct step *step, struct transaction *txn)
{
    const struct row_facts *facts = step->facts;

    if (!txn->view && facts->op != OP_UNDO && facts->op != OP_END && facts->op != OP_OTHER)
        open_unit(txn, units->now);
    struct unit *unit = txn->view;

    if (!unit)
        return;
    unit->is_estimated |= facts->is_estimated || (facts->assumed & ASSUMED_PUTTIME);
    unit->last_time = units->now;
    unit->written += facts->logged;
    if (unit->began == NO_MOMENT)
        unit->began = units->now;
    if (facts->op == OP_PUT && txn->puts == 1 &&
        step->operation) /* not the sender of a compacted one */
        buf_set(&unit->putter, facts->note);
    if (facts->op == OP_PUT || facts->op == OP_GET) {
        const uint32_t length = step->stay ? step->stay->length : NO_BODY_LENGTH;

        unit->bytes += length == NO_BODY_LENGTH ? 0 : length;
        map_intern(&unit->queues, queue_label(step->queue));
    }
}

static void list_lone_operation(struct units *units, const struct step *step)
{
    const struct row_facts *facts = step->facts;
    struct transaction txn = {.id = facts->first,
                              .first_pos = facts->first,
                              .last_pos = facts->pos,
                              .puts = facts->op == OP_PUT,
                              .gets = facts->op == OP_GET,
                              .outcome = step->outcome,
                              .why = step->why,
                              .has_records = true,
                              .has_start = true};

    add_record(units, step, &txn);
    list_unit(units, &txn, NO_SPAN);
}

static void note_time(void *context, const struct row_facts *facts)
{
    struct units *units = context;
    const moment time = facts->time.from != NO_MOMENT ? facts->time.from : facts->time.until;

    if (!op_is_log_record(facts->op))
        return;
    if (time != NO_MOMENT)
        units->now = time;
    if (units->first_time == NO_MOMENT)
        units->first_time = time;
}

static void on_transaction_listed(void *context, struct transaction *txn)
{
    const struct units *units = context;

    if (!txn->view && !txn->has_records)
        open_unit(txn, txn->first_pos < units->log->first_pos ? units->first_time : units->now);
}

static void on_step(void *context, const struct step *step)
{
    struct units *units = context;
    const struct row_facts *facts = step->facts;

    if (step->txn && step->txn->outcome == OUTCOME_NONE) {
        add_record(units, step, step->txn);
    } else if (!step->txn && units->lists_all && (facts->op == OP_PUT || facts->op == OP_GET)) {
        list_lone_operation(units, step);
    }
}

static void take_row(void *context, struct row *row)
{
    struct units *units = context;

    buf_clear(&units->note);
    if (row->op == OP_PUT)
        buf_printf(&units->note, "%.*s %.*s", SPAN_ARG(row_attr(row, ATTR_APPL)),
                   SPAN_ARG(row_attr(row, ATTR_USER)));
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
        units->log = units->streams.logs.items[i];
        units->first_time = units->now = NO_MOMENT;
        units->model = (struct model){.watcher = {.before_row = note_time,
                                                  .step = on_step,
                                                  .transaction_listed = on_transaction_listed,
                                                  .transaction_ends = on_transaction_end,
                                                  .context = units}};
        model_replay(&units->model, &units->streams, units->log);
        model_free(&units->model);
    }
    streams_warn(&units->streams, "the transactions that are open at the end are UNKNOWN");
    units->mended = units->streams.mended;
    streams_free(&units->streams);
    buf_free(&units->note);
    map_free(&units->queues);
}
