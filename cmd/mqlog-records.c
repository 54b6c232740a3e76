/* mqlog-records: dumps, unload files, listings, queue files and raw messages to rows. */
#include "cli/cli.h"
#include "cli/last_row.h"
#include "input/layout_file.h"
#include "input/readers.h"

static const struct program program = {
    "mqlog-records", "c:L:m:qrx",
    "mqlog-records [-q] [-r | -x] [-c CATALOGUE] [-L LAYOUT] [-m QMGR] [FILE ...]\n"
    "Turns dmpmqlog text, dmpmqmsg files, amqsbcg listings and queue files into rows.\n"
    "  -c FILE  name a dump's queues from this object catalogue, QMQMOBJCAT\n"
    "  -L FILE  read this layout file, not the one that MQLOG_LAYOUT names\n"
    "  -m QMGR  put this queue manager's name on the rows\n"
    "  -q       show no progress\n"
    "  -r       take each file as the bytes of one message, perhaps after an MQMD\n"
    "  -x       the same, written in hex\n"
    "example: dmpmqlog -m DUMMY -n 12 | mqlog-records | mqlog-decode | mqlog-txn > ops.tsv",
    TAKES_FILTER};

static void read_catalogue(struct catalogue *catalogue, const char *path)
{
    struct source source;

    if (!source_open(&source, path))
        cli_give_up();
    const bool is_sound = catalogue_read(catalogue, &source);

    source_close(&source);
    if (!is_sound)
        cli_give_up();
}

int main(int argc, char **argv)
{
    struct layout layout;
    struct row_maker maker = {.layout = &layout};
    struct source source;
    struct span qmgr = NO_SPAN;
    const char *argument;
    int mode = 0;
    bool has_layout = false, quiet = false;

    cli_start(&program, argc, argv);
    layout_reset(&layout);
    for (int option; (option = cli_option(&argument)) != 0;) {
        if (option == 'c')
            read_catalogue(&maker.catalogue, argument);
        else if (option == 'm')
            qmgr = span_of(argument);
        else if (option == 'q')
            quiet = true;
        else if (option == 'r' || option == 'x')
            cli_set_mode(&mode, option);
        else if (!layout_file_load(&layout, &maker.vocabulary, argument))
            cli_give_up();
        has_layout |= option == 'L';
    }
    if (!has_layout && !layout_file_load(&layout, &maker.vocabulary, NULL))
        cli_give_up();
    maker.out = last_row_guard(table_consumer(cli_table(COLUMN_NAMES)));
    if (!quiet)
        cli_show_progress();
    if (mode == 'r')
        cli_take_bytes();

    while (cli_next_source(&source)) {
        maker.qmgr = cli_source_qmgr().len ? cli_source_qmgr() : qmgr;
        if (mode == 'r')
            raw_read(&maker, &source);
        else if (mode == 'x')
            raw_read_hex(&maker, &source);
        else
            any_input_read(&maker, &source);
        source_close(&source);
    }
    row_maker_free(&maker);
    return cli_finish();
}
