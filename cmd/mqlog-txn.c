/* mqlog-txn: the transaction, outcome and time of every row, and the message of every get. */
#include "base/zone.h"
#include "cli/joined.h"
#include "txn/tracker.h"
#include "txn/units.h"

static const struct program program = {
    "mqlog-txn", "asz:",
    "mqlog-txn [-s [-a] [-z ZONE]] [FILE ...]\n"
    "Says of each decoded row whether it committed, and of each get which message it took.\n"
    "  -s  print a table of the transactions instead\n"
    "  -a  with -s, also list each put and get outside syncpoint\n"
    "  -z  with -s, add start_time and end_time in this zone, such as Europe/Berlin\n"
    "example: mqlog-records dump.txt | mqlog-decode | mqlog-txn > ops.tsv"};

static struct row_reader reader = {.needs = STAGE_DECODED};

static void track_one_input(struct tracker *tracker)
{
    for (struct row *row; (row = cli_next_row(&reader)) && tracker_add(tracker, row);)
        continue;
}

/* Several files may be streams of one log that overlap, or are named out of order. */
static void track_files(struct tracker *tracker)
{
    static struct streams streams = {.expects_one_log = true};

    cli_gather_streams(&reader, &streams);
    if (!streams_are_one_log(&streams))
        cli_give_up();
    for (size_t i = 0; i < streams.logs.count; i++)
        tracker_add_log(tracker, &streams, streams.logs.items[i]);
    cli_report_damage(&reader, streams.mended);
    streams_free(&streams);
}

int main(int argc, char **argv)
{
    struct tracker tracker;
    struct units units = {0};
    const char *argument;
    bool lists_units = false, has_zone = false;

    cli_start(&program, argc, argv);
    for (int option; (option = cli_option(&argument)) != 0;) {
        *(option == 's' ? &lists_units : option == 'z' ? &has_zone : &units.lists_all) = true;
        if (option == 'z' && !zone_set(argument))
            cli_give_up();
    }
    if (has_zone && !lists_units)
        cli_usage_error("-z needs -s, since the stream is always in UTC");
    if (units.lists_all && !lists_units)
        cli_usage_error("-a needs -s");
    units.table = cli_table(has_zone      ? TIMED_UNITS_COLUMNS
                            : lists_units ? UNITS_COLUMNS
                                          : COLUMN_NAMES);

    tracker_open(&tracker, lists_units ? units_consumer(&units) : table_consumer(units.table));
    if (cli_file_count() > 1)
        track_files(&tracker);
    else
        track_one_input(&tracker);
    tracker_finish(&tracker, status_now() != STATUS_FAILED);
    units_finish(&units);
    return cli_finish();
}
