/* mqlog-dlq: dead letters, why they died, where they would go, and the messages inside them. */
#include <inttypes.h>

#include "cli/rows.h"
#include "dlq/letters.h"
#include "dlq/tally.h"
#include "mq/constants.h"

static const struct program program = {
    "mqlog-dlq", "A:ad:k:o:R:r:svx",
    "mqlog-dlq [-av] [-s | -x] [-d PATTERN] [-R REASON] [-q QUEUE] [-r RULES]\n"
    "                 [-o QUEUE] [-k SPEC] [-A REASONS] [-W FROM,TO] [-z ZONE] [FILE ...]\n"
    "Prints a row for each dead letter that is still on its queue.\n"
    "  -a          also those that have left the queue, marked live=no\n"
    "  -d PATTERN  only those meant for this queue; * and ? are wildcards\n"
    "  -R REASON   only those with this reason, by name or number\n"
    "  -q QUEUE    also this backout queue's messages; * is a wildcard\n"
    "  -r RULES    say what this runmqdlq rules table would do\n"
    "  -s          print counts by destination and reason, or by rule\n"
    "  -x          prepare a replay: remove the MQDLH, and set the queue to the destination\n"
    "  -o QUEUE    with -x, send them to this queue instead\n"
    "  -v          print instead, unchanged, those that would not be replayed\n"
    "  -k SPEC     where the business reference is, as in json:ref, to spot resent messages\n"
    "  -A REASONS  replay even those held back for these reasons, such as answered\n"
    "example: mqlog-dlq -x -R MQRC_Q_FULL dead.mq | mqlog-extract -u replay",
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

static bool can_be_in_name(char c)
{
    return is_alnum(c) || is_one_of(c, "./_%");
}

static void set_target(struct handler *handler, const char *name)
{
    if (handler->target.len)
        cli_usage_error("-o can be given only once");
    handler->target = span_of(name);
    if (handler->target.len == 0 || handler->target.len > NAME_SIZE ||
        !span_all(handler->target, can_be_in_name))
        cli_usage_error("-o takes the name of one queue, and \"%s\" cannot be that", name);
}

static void say_why_none(const struct letters *letters, const struct row_reader *reader)
{
    if (letters->waiting && letters->passes_unchosen)
        inform(NULL, "every dead letter was chosen, so none is left for -v to print");
    else if (letters->waiting == 0 && letters->withheld)
        inform(NULL,
               "no dead letter is waiting; -a shows the %" PRIu64 " consumed or not committed",
               letters->withheld);
    else if (letters->waiting == 0 && reader->rows)
        inform(NULL, "no dead letter was found");
}

static void add_row(void *letters, struct row *row)
{
    letters_add(letters, row);
}

int main(int argc, char **argv)
{
    static struct row_reader reader = {.defers_damage = true, .is_for_report = true};
    static struct letters letters;
    static struct tally tally;
    static struct rules rules;
    struct handler *handler = &letters.handler;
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
            handler->rules = load_rules(&rules, argument);
        else if (option == 'o')
            set_target(handler, argument);
        else if (option == 'v')
            letters.passes_unchosen = true;
        else if (option == 's' || option == 'x')
            cli_set_mode(&mode, option);
        else if (option == 'k' ? !key_finder_open(&letters.keys, argument)
                               : !holds_accept(&letters.accepted, span_of(argument)))
            cli_give_up();
    }
    if (handler->target.len && mode != 'x' && !letters.passes_unchosen)
        cli_usage_error("-o needs -x");
    tally.rules = letters.passes_unchosen ? NULL : handler->rules;
    struct table *table = cli_table(mode != 's'   ? COLUMN_NAMES
                                    : tally.rules ? RULE_COLUMNS
                                                  : REASON_COLUMNS);

    letters.is_for_tally = mode == 's';
    handler->unwraps = mode == 'x' || letters.passes_unchosen;
    letters.out = mode == 's' ? tally_open(&tally) : table_consumer(table);
    cli_read_rows(&reader, (struct row_consumer){.take = add_row, .context = &letters});
    if (!letters_finish(&letters))
        cli_give_up();
    cli_report_damage(&reader, letters.ledger.streams.mended);
    if (mode == 's')
        tally_print(&tally, &letters.dead.repeats, table);
    if (letters.sent == 0) {
        say_why_none(&letters, &reader);
        status_raise(STATUS_NO);
    }
    letters_free(&letters);
    rules_free(&rules);
    return cli_finish();
}
