/* mqlog-decode: the bytes of each message to ids, descriptor, headers, properties and body. */
#include "cli/rows.h"
#include "decode/decoder.h"
#include "input/layout_file.h"

static const struct program program = {
    "mqlog-decode", "b:L:ln",
    "mqlog-decode [-n] [-b big-endian|little-endian] [-L LAYOUT] [FILE ...]\n"
    "       mqlog-decode -l\n"
    "Decodes each message in the rows of mqlog-records, and joins those in pieces.\n"
    "  -b ORDER   insist on this byte order; normally it is found\n"
    "  -l         print the layout of a stored message\n"
    "  -L LAYOUT  read this layout file, not the one that MQLOG_LAYOUT names\n"
    "  -n         leave out text and body\n"
    "example: mqlog-records dump.txt | mqlog-decode | grep CUST-4711"};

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
    static struct row_reader reader = {.needs = STAGE_RECORDS};
    static struct vocabulary vocabulary; /* only for -l */
    struct layout layout;
    struct decoder decoder;
    enum byte_order order = ORDER_UNKNOWN;
    bool has_layout = false, prints_layout = false;
    enum payload payload = PAYLOAD_TEXT_AND_BODY;
    const char *argument;

    cli_start(&program, argc, argv);
    layout_reset(&layout);
    for (int option; (option = cli_option(&argument)) != 0;) {
        if (option == 'b')
            order = order_named(argument);
        else if (option == 'l')
            prints_layout = true;
        else if (option == 'n')
            payload = PAYLOAD_DIGEST;
        else if (!layout_file_load(&layout, &vocabulary, argument))
            cli_give_up();
        has_layout |= option == 'L';
    }
    if (!has_layout && !layout_file_load(&layout, &vocabulary, NULL))
        cli_give_up();
    if (prints_layout) {
        layout_file_print(&layout, &vocabulary, &cli_output()->pending);
        return cli_finish();
    }

    decoder_open(&decoder, table_consumer(cli_table(COLUMN_NAMES)), &layout, order, payload);
    for (struct row *row; (row = cli_next_row(&reader));)
        decoder_add(&decoder, row);
    decoder_finish(&decoder);
    return cli_finish();
}
