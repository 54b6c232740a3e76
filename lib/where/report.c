#include "where/report.h"

#include "where/account.h"

#define LATER_COLUMNS "why next " STAY_DETAIL_COLUMNS " put_txn get_txn reply_seconds getter"

const char *stays_columns(const struct query *query)
{
    if (query->wants_doubtful)
        return STAY_COLUMNS " " STAY_KEY_COLUMN " doubt | " LATER_COLUMNS;
    return keys_are_asked(&query->keys) ? STAY_COLUMNS " " STAY_KEY_COLUMN " | doubt " LATER_COLUMNS
                                        : STAY_COLUMNS " | " STAY_KEY_COLUMN
                                                       " doubt " LATER_COLUMNS;
}

void stays_prepare(struct query *query, const struct table *table)
{
    query->keeps_senders = table_prints(table, "appl") || table_prints(table, "user");
    query->keeps_getters = table_prints(table, "getter");
    query->needs_judge |= table_prints(table, "next") || table_prints(table, "reply_seconds");
    if (table_prints(table, STAY_KEY_COLUMN) && !keys_are_asked(&query->keys) &&
        !query->wants_doubtful)
        warning(NULL,
                "the column key is empty without -k: say where the key is, as in -k json:ref");
}

static void txn_cell(struct table *table, const struct stay_event *event, bool has_event)
{
    struct number_text text;

    table_cell_escaped(table, has_event && event->txn ? txn_format(&text, event->txn) : NO_SPAN);
}

static void later_cells(struct table *table, const struct ledger_entry *stay,
                        const struct aftermath *aftermath)
{
    const bool is_exact = window_is_exact(stay->put.time) && window_is_exact(aftermath->reply);

    table_cell_escaped(table, why_word(stay->why));
    table_cell_escaped(table, entry_has_get(stay) || stay->fate == FATE_CONSUMED
                                  ? aftermath_word(aftermath)
                                  : NO_SPAN);
    stay_detail_cells(table, stay);
    txn_cell(table, &stay->put, !stay->is_from_file);
    txn_cell(table, &stay->get, entry_has_get(stay));
    table_cell_seconds(table, stay->put.time.from, is_exact ? aftermath->reply.from : NO_MOMENT, 3);
}

void stays_print(struct query *query, struct table *table)
{
    struct ledger_entry stay;
    size_t estimates = 0;

    for (size_t i = 0; i < ledger_count(&query->ledger); i++) {
        const struct choice *choice = &query->choices[i];
        struct aftermath aftermath = {.reply = NO_WINDOW};

        if (!choice->is_chosen)
            continue;
        ledger_read(&query->ledger, i, &stay);
        if (query->needs_judge && !table->has_all_columns &&
            (entry_has_get(&stay) || stay.is_from_file))
            aftermath = judge_stay(&query->judge, i, &stay);
        stay_cells(table, &stay, span_of(via_names[choice->via]));
        stay_key_cell(table, &stay);
        table_cell_escaped(table, span_of(hold_names[choice->doubt].word));
        if (!table->has_all_columns) {
            later_cells(table, &stay, &aftermath);
            getters_of_stay(&query->getters, &stay);
            getters_add_cell(&query->getters, table_cell(table));
        }
        table_end_row(table);
        estimates += stay_has_estimate(&stay);
    }
    if (estimates)
        inform(NULL,
               "in %zu row%s a time is only the earliest possible, since the log does not record "
               "it; -e gives the range",
               estimates, plural(estimates));
}

void story_rows_print(struct query *query, struct table *table)
{
    struct ledger *ledger = &query->ledger;
    const struct choice *choices = query->choices;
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
        if (row_is_message(&row) && found.index != NOT_FOUND) {
            ledger_read(ledger, found.index, &stay);
            if (keys_are_asked(&query->keys))
                row_set_attr(&row, ATTR_KEY, stay_noted(&stay, ATTR_KEY));
            row_set_verdict(&row, query_verdict(query, found.index, &stay), query->accepted);
        }
        if (found.queue && model_joins_fail(found.model, found.queue))
            row_set_attr(&row, ATTR_JOINS, SPAN("broken")); /* the signs of it are left behind */
        table_put_row(table, &row);
        if (transaction && (row.op == OP_COMMIT || row.op == OP_ROLLBACK))
            map_remove(&wanted, transaction);
        else if (row.col[COL_XID].len)
            map_obtain(&wanted, KEY_OF(key), 0);
    }
    map_free(&wanted);
    row_free(&row);
}
