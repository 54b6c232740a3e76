/* mqlog-records: dumps, unload files, listings and queue files to rows. */
#include "cli/cli.h"
#include "input/reader.h"

static const struct program program = {
    "mqlog-records", "m:q",
    "mqlog-records [-q] [-m QMGR] [FILE ...]\n"
    "Turns dmpmqlog text, dmpmqmsg files, amqsbcg listings and queue files into rows.\n"
    "  -m QMGR  put this queue manager's name on the rows\n"
    "  -q       show no progress\n"
    "example: dmpmqlog -m QM1 -b | mqlog-records | mqlog-decode | mqlog-txn > ops.tsv"};

int main(int argc, char **argv)
{
    struct intake intake = {0};
    struct source source;
    const char *argument;
    bool quiet = false;

    cli_start(&program, argc, argv);
    for (int option; (option = cli_option(&argument)) != 0;) {
        if (option == 'm')
            intake.qmgr = span_of(argument);
        else
            quiet = true;
    }
    intake.out = table_consumer(cli_table(COLUMN_NAMES));
    if (!quiet)
        cli_show_progress();

    while (cli_next_source(&source)) {
        reader_read(&intake, &source);
        source_close(&source);
    }
    intake_free(&intake);
    return cli_finish();
}
