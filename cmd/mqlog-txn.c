/* mqlog-txn: the transaction, outcome and time of every row, and the message of every get. */
#include "cli/joined.h"
#include "txn/units.h"

static const struct program program = {
    "mqlog-txn", "as",
    "mqlog-txn [-s [-a] [-q QUEUE] [-W FROM,TO] [-z ZONE]] [FILE ...]\n"
    "Says of each row of a dump whether it committed, and of each get which message it took.\n"
    "  -s  print a table of the transactions instead\n"
    "  -a  with -s, also list each put and get outside syncpoint\n"
    "  -q  with -s, only those with a put or get on this queue, such as 'PAY.*'\n"
    "  -W  with -s, only those that were open in this window, such as 09:00,09:40\n"
    "  -z  with -s, add start_time and end_time in this zone, such as Europe/Berlin\n"
    "example: dmpmqlog -m DUMMY -n 12 | mqlog-txn > ops.tsv",
    TAKES_REPORT};

static struct row_reader reader;
static struct units units;

static void list_units(void)
{
    reader.is_for_report = reader.defers_damage = true;
    cli_read_rows(&reader, units_consumer(&units));
    units_finish(&units);
    cli_report_damage(&reader, units.mended);
    if ((cli_was_given('q') || cli_was_given('W')) && units.listed == 0 &&
        status_now() != STATUS_FAILED) {
        inform(NULL, "no unit of work has that queue or time");
        status_raise(STATUS_NO);
    }
}

int main(int argc, char **argv)
{
    const char *argument;

    cli_start(&program, argc, argv);
    cli_select_into(&units.queues, &units.window);
    for (int option; (option = cli_option(&argument)) != 0;)
        units.lists_all |= option == 'a';
    const bool lists_units = cli_was_given('s'), has_zone = cli_was_given('z');

    if (has_zone && !lists_units)
        cli_usage_error("-z needs -s: without it, times are always in UTC");
    for (const char *option = "aqW"; *option; option++)
        if (cli_was_given(*option) && !lists_units)
            cli_usage_error("-%c needs -s", *option);
    units.table = cli_table(has_zone      ? TIMED_UNITS_COLUMNS
                            : lists_units ? UNITS_COLUMNS
                                          : COLUMN_NAMES);

    if (lists_units)
        list_units();
    else
        cli_read_one_log(&reader, table_consumer(units.table));
    return cli_finish();
}
