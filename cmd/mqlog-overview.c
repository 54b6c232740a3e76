/* mqlog-overview: what went wrong, the worst first. */
#include "base/io.h"
#include "cli/rows.h"
#include "overview/page.h"

static const struct program program = {
    "mqlog-overview", "i:k:ps",
    "mqlog-overview [-s | -p] [-i SECONDS] [-k SPEC] [-q QUEUE] [-W FROM,TO]\n"
    "                      [-z ZONE] [FILE ...]\n"
    "Says what went wrong in one or several logs, and gives a command for each finding.\n"
    "  -p          write an HTML page of findings, charts and traffic\n"
    "  -s          print the traffic instead, by queue and application\n"
    "  -i SECONDS  count the traffic in intervals of this length, and not by the hour\n"
    "  -k SPEC     also find duplicates, by a reference such as json:id or xml:Ref\n"
    "example: mqlog-overview -W 02:00,03:00 -z Europe/London dump.txt.gz",
    TAKES_REPORT};

static struct row_reader reader = {.defers_damage = true, .is_for_report = true};

/* Returns 's', 'p' or 0. */
static int read_options(struct overview *overview)
{
    int64_t interval = HOUR;
    const char *argument;
    int mode = 0;

    cli_select_into(&overview->queues, &overview->window);
    for (int option; (option = cli_option(&argument)) != 0;) {
        if (option == 'k') {
            if (!key_finder_open(&overview->keys, argument))
                cli_give_up();
            *ARRAY_PUSH(overview->key_specs) = argument;
        } else if (option != 'i') {
            cli_set_mode(&mode, option);
        } else if (!duration_parse(span_of(argument), &interval) || interval < MILLISECOND ||
                   interval > 366 * DAY) {
            cli_usage_error("-i takes a number of seconds, such as 60 or 15m");
        }
    }
    if (cli_was_given('i') && mode == 0)
        cli_usage_error("-i needs -s or -p");
    overview->traffic.interval = mode ? interval : 0;
    return mode;
}

/* Returns whether a command can read all of them again. */
static bool note_operands(struct operands *operands)
{
    const struct file_list *files = cli_files();
    bool are_files = true;

    for (size_t i = 0; i < files->all.count; i++) {
        const struct named_file *file = &files->all.items[i];

        operands_add_file(operands, file->path, file->operand);
        are_files &= strcmp(file->path, "-") != 0 && io_is_regular_file(file->path);
    }
    return are_files;
}

/*
 * Gives a row that was made from a dump the name of that file, for the commands. A dump's last row
 * gets none: it comes only when the reader has moved on to the next file.
 */
static void add_row(void *overview, struct row *row)
{
    if (reader.has_decoded_it)
        row->place.file = row_has(row, ATTR_LAST) ? NULL : reader.file;
    overview_add_row(overview, row);
}

int main(int argc, char **argv)
{
    static struct overview overview;

    cli_start(&program, argc, argv);
    const int mode = read_options(&overview);
    struct table *table =
        mode == 'p' ? NULL : cli_table(mode == 's' ? TRAFFIC_COLUMNS : TROUBLE_COLUMNS);
    struct sink *out = cli_output();
    const bool can_read_again = note_operands(&overview.operands);

    cli_read_rows(&reader, (struct row_consumer){.take = add_row, .context = &overview});
    if (!overview_build(&overview))
        cli_give_up();
    cli_report_damage(&reader, overview.ledger.streams.mended);
    if (mode == 's') {
        streams_warn(&overview.ledger.streams, "later traffic may be missing");
        traffic_print(&overview.traffic, table);
        if (overview.traffic.cells.count == 0) {
            inform(NULL, "there is no traffic to print: check any -q, -W and -z");
            status_raise(STATUS_NO);
        }
    } else {
        overview_find(&overview);
        if (mode == 'p')
            page_write(&overview, &out->pending);
        else
            trouble_rows_print(&overview.found, table);
        if (overview.found.all.count)
            status_raise(STATUS_NO);
        if (overview.found.all.count && !can_read_again &&
            (!table || table_prints(table, "command")))
            inform(NULL,
                   "the commands cannot read a pipe again: put the same pipe in front of each, or "
                   "save the input in a file");
    }
    overview_free(&overview);
    return cli_finish();
}
