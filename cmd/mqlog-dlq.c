/* mqlog-dlq: dead letters, why they died, where they would go, and the messages inside them. */
#include <inttypes.h>

#include "cli/rows.h"
#include "dlq/handler.h"
#include "dlq/letters.h"
#include "dlq/tally.h"
#include "mq/constants.h"

static const struct program program = {
    "mqlog-dlq", "ad:R:r:sx",
    "mqlog-dlq [-a] [-s | -x] [-d PATTERN] [-R REASON] [-q QUEUE] [-r RULES]\n"
    "                 [-W FROM,TO] [-z ZONE] [FILE ...]\n"
    "Passes on the rows of the dead letters that are still waiting.\n"
    "  -a          all of them, the consumed ones with live=no\n"
    "  -d PATTERN  only those meant for this queue; * and ? are wildcards\n"
    "  -R REASON   only those with this reason, by name or number\n"
    "  -q QUEUE    also this backout queue's messages, which have no MQDLH\n"
    "  -r RULES    say what this runmqdlq rules table would do\n"
    "  -s          print counts by destination and reason, or by rule\n"
    "  -x          remove the MQDLH, and set the queue to the destination\n"
    "example: mqlog-dlq -x -R MQRC_Q_FULL ops.tsv | mqlog-extract -m QM1 -u replay",
    TAKES_REPORT};

static int32_t reason_named(const char *name)
{
    int32_t reason;

    if (!span_to_i32(span_of(name), &reason) &&
        !constant_value(FAMILY_REASON, span_of(name), &reason))
        cli_usage_error("-R takes a number or a name, such as 2053 or MQRC_Q_FULL; %s is neither",
                        name);
    return reason;
}

static const struct rules *load_rules(struct rules *rules, const char *path)
{
    struct source source;

    if (rules->file)
        cli_usage_error("-r can be given only once");
    if (!source_open(&source, path) || !rules_read(rules, &source))
        cli_give_up();
    source_close(&source);
    rules_review(rules);
    return rules;
}

static void add_row(void *letters, struct row *row)
{
    letters_add(letters, row);
}

int main(int argc, char **argv)
{
    static struct row_reader reader = {.defers_damage = true, .is_for_report = true};
    static struct letters letters;
    static struct handler handler;
    static struct tally tally;
    static struct rules rules;
    const char *argument;
    int mode = 0;

    cli_start(&program, argc, argv);
    cli_select_into(&letters.backout_queues, &letters.window);
    for (int option; (option = cli_option(&argument)) != 0;) {
        if (option == 'a')
            letters.takes_all = true;
        else if (option == 'd')
            *ARRAY_PUSH(letters.patterns) = span_of(argument);
        else if (option == 'R')
            *ARRAY_PUSH(letters.reasons) = reason_named(argument);
        else if (option == 'r')
            handler.rules = tally.rules = load_rules(&rules, argument);
        else
            cli_set_mode(&mode, option);
    }
    struct table *table = cli_table(mode != 's'   ? COLUMN_NAMES
                                    : tally.rules ? RULE_COLUMNS
                                                  : REASON_COLUMNS);

    letters.counts_repeats = mode == 's';
    handler.unwraps = mode == 'x';
    handler.out = mode == 's' ? tally_open(&tally) : table_consumer(table);
    letters_open(&letters, handler_consumer(&handler));
    cli_read_rows(&reader, (struct row_consumer){.take = add_row, .context = &letters});
    letters_finish(&letters);
    cli_report_damage(&reader, letters.ledger.streams.mended);
    handler_finish(&handler);
    if (mode == 's')
        tally_print(&tally, &letters.times_dead, table);

    if (letters.sent == 0 && letters.withheld)
        inform(NULL,
               "no dead letter is waiting; -a shows the %" PRIu64 " consumed or not committed",
               letters.withheld);
    else if (letters.sent == 0 && reader.rows)
        inform(NULL, "no dead letter was found");
    if (handler.sent == 0)
        status_raise(STATUS_NO);
    letters_free(&letters);
    rules_free(&rules);
    return cli_finish();
}
