/* mqlog-txn: the transaction, outcome and time of every row, and the message of every get. */
#include "cli/rows.h"
#include "txn/tracker.h"
#include "txn/units.h"

static const struct program program = {
    "mqlog-txn", "s",
    "mqlog-txn [-s] [FILE ...]\n"
    "Says of each decoded row whether it committed, and of each get which message it took.\n"
    "  -s  print a table of the transactions instead\n"
    "example: mqlog-records dump.txt | mqlog-decode | mqlog-txn > ops.tsv"};

int main(int argc, char **argv)
{
    static struct row_reader reader = {.needs = STAGE_DECODED};
    struct tracker tracker;
    struct units units = {0};
    const char *argument;
    bool lists_units = false;

    cli_start(&program, argc, argv);
    while (cli_option(&argument))
        lists_units = true;
    units.table = cli_table(lists_units ? UNITS_COLUMNS : COLUMN_NAMES);

    tracker_open(&tracker, lists_units ? units_consumer(&units) : table_consumer(units.table));
    for (struct row *row; (row = cli_next_row(&reader)) && tracker_add(&tracker, row);)
        continue;
    tracker_finish(&tracker, status_now() != STATUS_FAILED);
    units_finish(&units);
    return cli_finish();
}
