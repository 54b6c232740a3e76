/* mqlog-show: each message for a person to read, or each row as JSON. */
#include "cli/joined.h"
#include "mq/row_json.h"
#include "show/sheet.h"

static const struct program program = {
    "mqlog-show", "jx",
    "mqlog-show [-j | -x] [FILE ...]\n"
    "Prints each message: where and when, descriptor, headers, properties and payload.\n"
    "  -j  print every row as a line of JSON instead\n"
    "  -x  print each payload in hex, also if it is text or PCF\n"
    "example: mqlog-dlq ops.tsv | mqlog-show",
    TAKES_MESSAGES};

int main(int argc, char **argv)
{
    static struct row_reader reader;
    static struct sheet sheet;
    static struct json json;
    const char *argument;
    int mode = 0;

    cli_start(&program, argc, argv);
    for (int option; (option = cli_option(&argument)) != 0;)
        cli_set_mode(&mode, option);
    sheet.wants_hex = mode == 'x';
    cli_read_joined(&reader,
                    mode == 'j' ? json_open(&json, cli_output()) : sheet_open(&sheet, cli_output()),
                    false);
    if (mode != 'j' && reader.rows && sheet.shown == 0)
        inform(
            NULL,
            "no row holds a message: a get has no body, so keep the PUT rows; -j prints every row");
    if (mode == 'j' ? reader.rows == 0 : sheet.shown == 0)
        status_raise(STATUS_NO);
    sheet_free(&sheet);
    json_free(&json);
    return cli_finish();
}
