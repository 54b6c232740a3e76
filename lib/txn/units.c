#include "txn/units.h"

#include "base/hex.h"
#include "stream/window.h"
#include "txn/transactions.h"

struct unit {
    uint64_t id, first_pos, last_pos, puts, gets, bytes;
    uint64_t listed_at; /* the last transaction table that had it */
    enum outcome outcome;
    moment began;
    bool has_rows, has_start, is_estimated;
    struct buf appl, user;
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

static const char *note_of(const struct unit *unit)
{
    if (!unit->has_rows)
        return "known only from a checkpoint";
    if (!unit->has_start)
        return "its start is not in the dump";
    return unit->is_estimated ? "seconds is an estimate" : "";
}

/* One that has not ended has been open, and has held the log, until the end of the dump. */
static void list_and_remove(struct units *units, struct unit *unit, bool runs_on)
{
    struct table *table = units->table;
    struct number_text id;

    table_cell_escaped(table, txn_format(&id, unit->id));
    table_cell_escaped(table, outcome_names[unit->outcome]);
    table_cell_escaped(table, map_key(unit));
    put_xa_cells(table, map_key(unit));
    table_cell_escaped(table, buf_span(&unit->appl));
    table_cell_escaped(table, buf_span(&unit->user));
    table_cell_lsn(table, unit->first_pos);
    table_cell_lsn(table, unit->last_pos);
    table_cell_seconds(table, unit->began,
                       units->has_time && (runs_on || unit->outcome != OUTCOME_UNKNOWN)
                           ? units->last_time
                           : NO_MOMENT,
                       3);
    buf_add_u64(table_cell(table), (runs_on ? units->last_pos : unit->last_pos) - unit->first_pos);
    buf_add_u64(table_cell(table), unit->puts);
    buf_add_u64(table_cell(table), unit->gets);
    buf_add_u64(table_cell(table), unit->bytes);
    struct buf *cell = table_cell(table);

    MAP_EACH (queue, &unit->queues, void) {
        buf_add(cell, map_key(queue));
        if (map_next(queue))
            buf_add_char(cell, ',');
    }
    table_cell_escaped(table, span_of(note_of(unit)));
    table_end_row(table);

    buf_free(&unit->appl);
    buf_free(&unit->user);
    map_free(&unit->queues);
    map_remove(&units->open, unit);
}

/* The table is made before it is logged, so it can list one that has just ended. */
static void read_table(struct units *units, const struct row *row)
{
    struct span list = row_attr(row, ATTR_OPEN);

    for (struct table_entry entry; table_entry_take(&list, &entry);) {
        const uint64_t *ended = map_find(&units->ended, entry.xid);
        struct unit *unit = map_find(&units->open, entry.xid);

        if (ended && *ended >= entry.last_pos)
            continue;
        if (!unit) {
            unit = map_add(&units->open, entry.xid, sizeof *unit);
            *unit = (struct unit){.id = entry.first_pos,
                                  .first_pos = entry.first_pos,
                                  .last_pos = entry.last_pos,
                                  .outcome = OUTCOME_INFLIGHT,
                                  .began = NO_MOMENT};
        }
        unit->listed_at = row->pos;
        if (!unit->has_rows)
            unit->outcome = OUTCOME_INFLIGHT;
        if (!unit->has_start && entry.first_pos && entry.first_pos < unit->first_pos)
            unit->first_pos = entry.first_pos;
        if (units->has_time && !unit->has_rows && unit->began == NO_MOMENT)
            unit->began = unit->first_pos < units->first_pos ? units->first_time : units->last_time;
    }
}

/* One known only from a checkpoint is in doubt after a gap, and over once a table lacks it. */
static void doubt_unlisted(struct units *units, const struct row *row)
{
    MAP_EACH (unit, &units->open, struct unit)
        if (!unit->has_rows && unit->listed_at != row->pos)
            unit->outcome = OUTCOME_UNKNOWN;
}

static struct unit *unit_of(struct units *units, const struct row *row)
{
    struct unit *unit = map_find(&units->open, row->col[COL_XID]);

    if (unit && (unit->has_rows ? unit->id != row_txn(row) : row->op == OP_START)) {
        unit->outcome = unit->has_rows ? unit->outcome : OUTCOME_UNKNOWN;
        list_and_remove(units, unit, false);
        unit = NULL;
    }
    if (!unit && row->op != OP_UNDO && row->op != OP_END && row->op != OP_OTHER) {
        unit = map_add(&units->open, row->col[COL_XID], sizeof *unit);
        unit->first_pos = row_txn(row);
        unit->began = NO_MOMENT;
    }
    return unit;
}

static void add_record(struct units *units, struct unit *unit, const struct row *row)
{
    unit->id = row_txn(row);
    unit->outcome = row->outcome;
    unit->last_pos = row->pos;
    unit->has_rows = true;
    unit->has_start |= row->op == OP_START;
    unit->is_estimated |= row_has(row, ATTR_UNTIL) || row_assumes(row, ASSUMED_PUTTIME);
    if (unit->began == NO_MOMENT && units->has_time)
        unit->began = units->last_time;
    if (row->op == OP_PUT && unit->puts == 0) {
        buf_set(&unit->appl, row_attr(row, ATTR_APPL));
        buf_set(&unit->user, row_attr(row, ATTR_USER));
    }
    if (row->op == OP_PUT || row->op == OP_GET) {
        *(row->op == OP_PUT ? &unit->puts : &unit->gets) += 1;
        unit->bytes += span_u64_or(row->col[COL_LENGTH], 0);
        map_intern(&unit->queues, row->col[COL_QUEUE]);
    }
    if (row->op == OP_COMMIT || row->op == OP_ROLLBACK) {
        if (units->in_checkpoint)
            *(uint64_t *)map_obtain(&units->ended, row->col[COL_XID], sizeof(uint64_t)) = row->pos;
        list_and_remove(units, unit, false);
    }
}

static void keep_time(struct units *units, const struct row *row)
{
    const struct window window = row_window(row);
    const moment time = window.from != NO_MOMENT ? window.from : window.until;

    if (units->first_pos == 0)
        units->first_pos = row->pos;
    units->last_pos = row->pos;
    if (time == NO_MOMENT)
        return;
    if (!units->has_time)
        units->first_time = time;
    units->last_time = time;
    units->has_time = true;
}

static void take_row(void *context, struct row *row)
{
    struct units *units = context;

    if (!row_is_log_record(row))
        return;
    keep_time(units, row);
    if (row_has(row, ATTR_GAP))
        doubt_unlisted(units, row);
    if (row->op == OP_CHECKPOINT) {
        map_free(&units->ended);
        units->in_checkpoint = span_has(row_attr(row, ATTR_TYPE), "Start");
    } else if (row->op == OP_TXNTABLE) {
        read_table(units, row);
        doubt_unlisted(units, row);
    } else if (row->col[COL_XID].len) {
        struct unit *unit = unit_of(units, row);

        if (unit)
            add_record(units, unit, row);
    }
}

struct row_consumer units_consumer(struct units *units)
{
    return (struct row_consumer){take_row, units};
}

void units_finish(struct units *units)
{
    for (struct unit *unit; (unit = map_first(&units->open));)
        list_and_remove(units, unit,
                        unit->outcome == OUTCOME_INFLIGHT || unit->outcome == OUTCOME_INDOUBT);
    map_free(&units->open);
    map_free(&units->ended);
}
