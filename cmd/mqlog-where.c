/* mqlog-where: what happened to each message. */
#include "cli/rows.h"
#include "where/explain.h"
#include "where/query.h"
#include "where/report.h"

static const struct program program = {
    "mqlog-where", "1eF:G:g:I:i:P:q:r",
    "mqlog-where [-1] [-e | -r] [-i ID] [-I FILE] [-g TEXT] [-q QUEUE] [-F FATE]\n"
    "                   [-P FROM,TO] [-G FROM,TO] [FILE ...]\n"
    "Lists each stay of a message on a queue, from the output of mqlog-txn.\n"
    "  -i ID       select by MsgId, CorrelId or GroupId\n"
    "  -I FILE     select by a list of ids\n"
    "  -g TEXT     select by content\n"
    "  -1          do not follow the story to related messages\n"
    "  -q QUEUE    only stays on this queue\n"
    "  -F FATE     only this fate, such as CONSUMED or ON_QUEUE\n"
    "  -P FROM,TO  only those put in this window, in UTC, such as 09:00,09:40\n"
    "  -G FROM,TO  only those got in this window\n"
    "  -e          explain in sentences\n"
    "  -r          print the story's stream rows\n"
    "example: mqlog-where -e -g CUST-4711 ops.tsv"};

static bool add_id_list(struct query *query, const char *path)
{
    struct source list;
    const bool sound = source_open(&list, path) && query_add_ids(query, &list);

    source_close(&list);
    return sound;
}

/* False after a failure has been reported. */
static bool add_to_query(struct query *query, int option, const char *argument)
{
    const struct span value = span_of(argument);

    if (option != '1' && value.len == 0)
        cli_usage_error("the value of -%c is empty", option);
    switch (option) {
    case 'i':
        return query_add_id(query, value, NULL);
    case 'I':
        return add_id_list(query, argument);
    case 'F':
        return query_add_fates(query, value);
    case 'g':
        search_add(&query->search, value);
        return true;
    case 'q':
        queue_set_add(&query->queues, value);
        return true;
    case '1':
        query->follows_nothing = true;
        return true;
    default:
        if ((option == 'P' ? query->put : query->get).is_given)
            cli_usage_error("-%c can be given only once", option);
        if (!period_parse(option == 'P' ? &query->put : &query->get, value))
            cli_usage_error("-%c takes FROM,TO, such as 09:00,09:40 or 2024-03-01T09:00,2024-03-02",
                            option);
        return true;
    }
}

int main(int argc, char **argv)
{
    static struct row_reader reader = {.needs = STAGE_TXN};
    static struct query query;
    const char *argument;
    int mode = 0;

    cli_start(&program, argc, argv);
    for (int option; (option = cli_option(&argument)) != 0;) {
        if (option == 'e' || option == 'r')
            cli_set_mode(&mode, option);
        else if (!add_to_query(&query, option, argument))
            cli_give_up();
    }
    struct table *table =
        mode == 'e' ? NULL : cli_table(mode == 'r' ? COLUMN_NAMES : WHERE_COLUMNS);
    struct sink *out = cli_output();

    query.keeps_details = mode == 'e';
    query.keeps_rows = mode == 'r';
    for (const struct row *row; (row = cli_next_row(&reader));)
        query_add_row(&query, row);
    if (reader.rows == 0 && status_now() == STATUS_FAILED)
        cli_give_up();
    const size_t chosen = query_choose(&query);

    if (chosen == NOT_FOUND)
        cli_give_up();
    if (chosen == 0)
        status_raise(STATUS_NO);
    if (mode == 'e')
        explain_stays(&query.ledger, query.choices, out);
    else if (mode == 'r')
        story_rows_print(&query.ledger, query.choices, table);
    else
        stays_print(&query.ledger, query.choices, table);
    query_free(&query);
    return cli_finish();
}
