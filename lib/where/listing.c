#include "where/listing.h"

static bool is_estimate(const struct event *event)
{
    return event->time.from != NO_MOMENT && event->time.from != event->time.until;
}

void stays_print(const struct ledger *ledger, struct table *table)
{
    size_t estimates = 0;

    for (size_t i = 0; i < ledger->stays.count; i++) {
        const struct stay *stay = ledger->stays.items[i];
        const struct event none = {.time = NO_WINDOW},
                           *get = stay_has_get(stay) ? &stay->get : &none;
        const bool is_exact = window_is_exact(stay->put.time) && window_is_exact(get->time);
        char msgid[2 * ID_SIZE];

        if (!stay->is_chosen)
            continue;
        table_cell_escaped(table, id_format(msgid, stay->msgid));
        table_cell_escaped(table, stay->qmgr);
        table_cell_escaped(table, stay->queue);
        table_cell_escaped(table, span_of(fate_names[stay->fate]));
        table_cell_lsn(table, stay->put.pos);
        table_cell_time(table, stay->put.time.from);
        table_cell_lsn(table, get->pos);
        table_cell_time(table, get->time.from);
        buf_add_u64(table_cell(table), stay_backouts(stay));
        table_cell_seconds(table, stay->put.time.from, is_exact ? get->time.from : NO_MOMENT, 3);
        table_cell_escaped(table, span_of(stay->via));
        table_end_row(table);
        estimates += is_estimate(&stay->put) || is_estimate(get);
    }
    if (estimates)
        inform(NULL,
               "in %zu row%s a time is only the earliest possible, since the log does not record "
               "it; -e gives the range",
               estimates, plural(estimates));
}

struct note {
    const struct stay *stay;
    uint64_t log;
};

void story_rows_open(struct story_rows *rows)
{
    backlog_open(&rows->kept, sizeof(struct note), 16 * MIB);
}

void story_rows_add(struct story_rows *rows, const struct ledger *ledger, const struct row *row,
                    const struct stay *stay)
{
    const enum op op = row->op;
    struct note note;

    memset(&note, 0, sizeof note); /* the padding goes to the spool too */
    note.stay = stay;
    note.log = ledger->logs.count - 1;
    if (stay || op == OP_PREPARE || op == OP_COMMIT || op == OP_ROLLBACK || op == OP_INFLIGHT ||
        op == OP_PURGE)
        backlog_push(&rows->kept, row, &note);
}

void story_rows_print(struct story_rows *rows, const struct ledger *ledger, struct table *table)
{
    struct map transactions = {0}; /* by log and id */
    struct note note;
    struct row row = {0};

    for (size_t i = 0; i < ledger->stays.count; i++) {
        const struct stay *stay = ledger->stays.items[i];
        const uint64_t key[] = {stay->log->number, stay->get.txn};

        if (stay->is_chosen && stay->fate == FATE_PURGED)
            map_obtain(&transactions, KEY_OF(key), 0);
    }
    while (backlog_peek(&rows->kept, &note)) {
        backlog_pop(&rows->kept, &row);
        const uint64_t key[] = {note.log, row_txn(&row)};

        if (note.stay ? !note.stay->is_chosen : !map_find(&transactions, KEY_OF(key)))
            continue;
        if (row.col[COL_XID].len)
            map_obtain(&transactions, KEY_OF(key), 0);
        table_put_row(table, &row);
    }
    map_free(&transactions);
    backlog_free(&rows->kept);
}
