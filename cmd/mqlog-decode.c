/* mqlog-decode: the bytes of each message to ids, descriptor, headers, properties and body. */
#include "cli/rows.h"
#include "input/layout_file.h"

static const struct program program = {
    "mqlog-decode", "b:L:ln",
    "mqlog-decode [-n] [-b big-endian|little-endian] [-L LAYOUT] [FILE ...]\n"
    "       mqlog-decode -l\n"
    "Prints a row for each log record, with the message's ids, descriptor and body.\n"
    "  -b ORDER   insist on this byte order; normally it is found\n"
    "  -l         print where each field lies in a stored message, as a layout file\n"
    "  -L LAYOUT  read this layout file, not the one that MQLOG_LAYOUT names\n"
    "  -n         leave out text and body\n"
    "example: mqlog-decode dump.txt | grep CUST-4711",
    TAKES_FILTER};

static enum byte_order order_named(const char *name)
{
    if (strcmp(name, "big-endian") == 0)
        return ORDER_BIG;
    if (strcmp(name, "little-endian") != 0)
        cli_usage_error("-b takes big-endian or little-endian");
    return ORDER_LITTLE;
}

int main(int argc, char **argv)
{
    static struct row_reader reader;
    struct stages *stages = &reader.stages;
    const char *argument;

    cli_start(&program, argc, argv);
    for (int option; (option = cli_option(&argument)) != 0;) {
        if (option == 'b')
            stages->order = order_named(argument);
        else if (option == 'n')
            stages->leaves_out_bodies = true;
        else if (option == 'L')
            stages_load_layout(stages, argument);
    }
    stages_load_layout(stages, NULL);
    if (cli_was_given('l'))
        layout_file_print(&stages->layout, &stages->maker.vocabulary, &cli_output()->pending);
    else
        cli_read_rows(&reader, table_consumer(cli_table(COLUMN_NAMES)));
    return cli_finish();
}
