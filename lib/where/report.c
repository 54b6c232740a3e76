#include "where/report.h"

void stays_print(struct ledger *ledger, const struct choice *choices, struct table *table)
{
    struct ledger_entry stay;
    size_t estimates = 0;

    for (size_t i = 0; i < ledger_count(ledger); i++) {
        if (!choices[i].is_chosen)
            continue;
        ledger_read(ledger, i, &stay);
        stay_cells(table, &stay, span_of(via_names[choices[i].via]));
        table_cell_escaped(table, why_word(stay.why));
        table_end_row(table);
        estimates += stay_has_estimate(&stay);
    }
    if (estimates)
        inform(NULL,
               "in %zu row%s a time is only the earliest possible, since the log does not record "
               "it; -e gives the range",
               estimates, plural(estimates));
}

void story_rows_print(struct ledger *ledger, const struct choice *choices, struct table *table)
{
    struct map wanted = {0}; /* transactions and purges, by log and id */
    struct ledger_entry stay;
    struct row row = {0};

    for (size_t i = 0; i < ledger_count(ledger); i++) {
        if (!choices[i].is_chosen)
            continue;
        ledger_read(ledger, i, &stay);
        const uint64_t key[] = {stay.log->number, stay.get.txn};

        if (stay.fate == FATE_PURGED)
            map_obtain(&wanted, KEY_OF(key), 0);
    }
    for (struct ledger_row found; ledger_next_row(ledger, &found);) {
        const uint64_t key[] = {found.log->number, found.txn};
        void *transaction =
            found.index == NOT_FOUND && !found.is_operation ? map_find(&wanted, KEY_OF(key)) : NULL;

        if (found.index == NOT_FOUND ? !transaction : !choices[found.index].is_chosen)
            continue;
        ledger_load_row(ledger, &found, &row);
        table_put_row(table, &row);
        if (transaction && (row.op == OP_COMMIT || row.op == OP_ROLLBACK))
            map_remove(&wanted, transaction);
        else if (row.col[COL_XID].len)
            map_obtain(&wanted, KEY_OF(key), 0);
    }
    map_free(&wanted);
    row_free(&row);
}
