/* mqlog-where: what happened to each message. */
#include <unistd.h>

#include "cli/rows.h"
#include "where/explain.h"
#include "where/picture.h"
#include "where/query.h"
#include "where/report.h"

static const struct program program = {
    "mqlog-where", "1A:D:eF:G:g:I:i:K:k:N:P:prTtUX:",
    "mqlog-where [-1 | -t] [-e | -p | -r] [-TU] [-i ID] [-I LIST] [-g TEXT]\n"
    "                   [-k SPEC] [-K LIST] [-X LIST [-N COUNT]] [-A REASONS]\n"
    "                   [-D key|body] [-q QUEUE] [-F FATE] [-P FROM,TO] [-G FROM,TO]\n"
    "                   [-W FROM,TO] [-z ZONE] [FILE ...]\n"
    "Says what happened to messages, with a row for each queue that one was on.\n"
    "  -i ID       select by MsgId, CorrelId, GroupId, txn or XID\n"
    "  -I LIST     select by a list of ids; a LIST is FILE or FILE:COLUMN\n"
    "  -g TEXT     select by text in the body or in a property\n"
    "  -k SPEC     where a message's key (its business reference) is: json:NAME,\n"
    "              xml:NAME, prop:FOLDER.NAME, at:OFFSET,LENGTH or re:ERE\n"
    "  -K LIST     select by a list of keys\n"
    "  -1          only what was selected, without its copies, request or reply\n"
    "  -t          also follow a message through the units of work that got or put it\n"
    "  -F FATE     only this fate, such as CONSUMED or ON_QUEUE\n"
    "  -P FROM,TO  only those put in this window, such as 09:00,09:40\n"
    "  -G FROM,TO  only those got in this window\n"
    "  -D key|body only puts that repeat another's key or payload on their queue\n"
    "  -X LIST     exclude by a list of keys, such as those already processed\n"
    "  -N COUNT    go on if exactly COUNT entries of -X match no message\n"
    "  -T          only messages that may be replayed: gone, and nothing came of them\n"
    "  -A REASONS  allow a replay in spite of these reasons, such as answered\n"
    "  -U          print instead those that -X or -T leaves in doubt\n"
    "  -e          explain in sentences, the answer first\n"
    "  -p          draw the messages' paths as one SVG picture\n"
    "  -r          print their log records as rows, for mqlog-show or mqlog-extract\n"
    "example: mqlog-where -e -g CUST-4711 dump.txt",
    TAKES_REPORT};

static void allow_once(int option, bool is_given)
{
    if (is_given)
        cli_usage_error("-%c can be given only once", option);
}

/* False after a failure has been reported. */
static bool add_to_query(struct query *query, int option, const char *argument)
{
    const struct span value = span_of(argument);

    if (value.len == 0)
        cli_usage_error("the value of -%c is empty", option);
    switch (option) {
    case 'i':
        return query_add_id(query, value, NULL);
    case 'I':
        return query_add_ids(query, argument);
    case 'k':
        return key_finder_open(&query->keys.finder, argument);
    case 'K':
        return key_lists_add(&query->keys.wanted, argument);
    case 'X':
        return key_lists_add(&query->keys.excluded, argument);
    case 'N':
        allow_once(option, query->keys.has_unmatched_read);
        query->keys.has_unmatched_read = true;
        query->keys.unmatched_read = span_u64_or(value, UINT64_MAX);
        if (query->keys.unmatched_read == UINT64_MAX)
            cli_usage_error("-N takes the number of entries of -X that match no message");
        return true;
    case 'A':
        return holds_accept(&query->accepted, value);
    case 'D':
        allow_once(option, query->repeats_by != REPEATS_NOT_ASKED);
        if (!span_is(value, "key") && !span_is(value, "body"))
            cli_usage_error("-D takes key or body");
        query->repeats_by = span_is(value, "key") ? REPEATS_BY_KEY : REPEATS_BY_BODY;
        return true;
    case 'F':
        return query_add_fates(query, value);
    case 'g':
        search_add(&query->search, value);
        return true;
    default:
        cli_set_period(option == 'P' ? &query->put : &query->get, option, argument);
        return true;
    }
}

/* Returns 'e', 'p', 'r' or 0. */
static int read_options(struct query *query)
{
    const struct query_keys *keys = &query->keys;
    const char *argument;
    int mode = 0, following = 0;

    cli_select_into(&query->queues, &query->window);
    for (int option; (option = cli_option(&argument)) != 0;) {
        if (option == 'e' || option == 'p' || option == 'r')
            cli_set_mode(&mode, option);
        else if (option == '1' || option == 't')
            cli_set_mode(&following, option);
        else if (option == 'T')
            query->wants_replayable = true;
        else if (option == 'U')
            query->wants_doubtful = true;
        else if (!add_to_query(query, option, argument))
            cli_give_up();
    }
    if (!keys_are_asked(keys) &&
        (keys->wanted.all.count || keys->excluded.all.count || query->repeats_by == REPEATS_BY_KEY))
        cli_usage_error(
            "-K, -X and -D key need -k, to say where a message's key is, as in -k json:ref");
    if (query->wants_doubtful && !query_accounts(query))
        cli_usage_error("-U needs -X or -T");
    if (keys->has_unmatched_read && keys->excluded.all.count == 0)
        cli_usage_error("-N needs -X");
    if (query->accepted && mode != 'r' && !query_accounts(query))
        cli_usage_error("-A needs -r, -T or -X");
    query->follows_nothing = following == '1';
    query->follows_transactions = following == 't';
    query->keeps_details = mode == 'e' || mode == 'p';
    query->keeps_rows = mode == 'r';
    query->needs_judge = mode != 0 || query->wants_replayable || query->wants_doubtful;
    return mode;
}

/* As with grep, people type the text to search for before the dump. */
static void refuse_bare_text(void)
{
    if (cli_file_count() < 2 || cli_was_given('g'))
        return;
    const struct named_file *first = &cli_files()->all.items[0];

    if (!first->qmgr.len && strcmp(first->path, "-") != 0 && !strpbrk(first->path, "./") &&
        access(first->path, F_OK) != 0)
        cli_usage_error("there is no file %s: to search for that text, put -g before it",
                        first->path);
}

static void add_row(void *query, struct row *row)
{
    query_add_row(query, row);
}

int main(int argc, char **argv)
{
    static struct row_reader reader = {.defers_damage = true, .is_for_report = true};
    static struct query query;

    cli_start(&program, argc, argv);
    const int mode = read_options(&query);
    struct table *table =
        query.keeps_details ? NULL : cli_table(mode == 'r' ? COLUMN_NAMES : stays_columns(&query));
    struct sink *out = cli_output();

    refuse_bare_text();
    if (mode == 0)
        stays_prepare(&query, table);
    cli_read_rows(&reader, (struct row_consumer){.take = add_row, .context = &query});
    const bool is_built = query_build(&query);

    cli_report_damage(&reader, query.ledger.streams.mended);
    const size_t chosen = is_built ? query_choose(&query) : NOT_FOUND;

    if (chosen == NOT_FOUND)
        cli_give_up();
    if (chosen == 0)
        status_raise(STATUS_NO);
    if (mode == 'e')
        explain_stays(&query, out);
    else if (mode == 'p')
        picture_draw(&query, out);
    else if (mode == 'r')
        story_rows_print(&query, table);
    else
        stays_print(&query, table);
    query_free(&query);
    return cli_finish();
}
