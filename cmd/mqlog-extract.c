/* mqlog-extract: payloads to files or standard output, and messages to files that dmpmqmsg loads.
 */
#include <unistd.h>

#include "cli/joined.h"
#include "extract/group_gate.h"
#include "extract/payloads.h"
#include "extract/replay.h"

static const struct program program = {
    "mqlog-extract", "A:acFm:no:ptu:",
    "mqlog-extract -o DIR [-aFnpt] [FILE ...]\n"
    "       mqlog-extract -c [-apt] [FILE ...]\n"
    "       mqlog-extract -u DIR [-aF] [-A REASONS] [-m QMGR] [FILE ...]\n"
    "Writes out the messages in a dump, a message file or a stream.\n"
    "  -o DIR   a file for each body, and summary.txt\n"
    "  -c       the bodies, to standard output\n"
    "  -u DIR   unload files for dmpmqmsg, manifest.tsv and reload.sh\n"
    "  -A REASONS  with -u, also those held back for these reasons, such as answered\n"
    "  -a       also the messages that are normally skipped\n"
    "  -F       overwrite files\n"
    "  -m QMGR  the local queue manager; by default the first that the input names\n"
    "  -n       only summary.txt\n"
    "  -p       leave out the MQ headers\n"
    "  -t       also convert to UTF-8\n"
    "example: grep CUST-4711 ops.tsv | mqlog-extract -o found",
    TAKES_FILTER};

static struct row_reader reader;

static struct sink *out;
static struct table *table;

static void pass_on(struct row *row, struct span file)
{
    if (file.len)
        row_set_attr_bytes(row, ATTR_FILE, file);
    row->col[COL_BODY] = NO_SPAN;
    table_put_row(table, row);
}

static void write_body(void *payloads, struct row *row)
{
    payloads_write(payloads, row, out);
}

static bool write_bodies(struct payloads *payloads)
{
    out = cli_output();
    payloads->is_for_terminal = isatty(out->fd) == 1;
    cli_read_joined(&reader, (struct row_consumer){.take = write_body, .context = payloads}, false);
    payloads_finish(payloads);
    return payloads->written > 0;
}

static void save_body(void *payloads, struct row *row)
{
    pass_on(row, payloads_save(payloads, row));
}

static bool save_bodies(struct payloads *payloads)
{
    table = cli_table(COLUMN_NAMES);
    reader.needs_outcomes = true;
    payloads_open_folder(payloads);
    cli_read_joined(&reader, (struct row_consumer){.take = save_body, .context = payloads}, true);
    if (reader.rows == 0 && status_now() == STATUS_FAILED)
        cli_give_up();
    payloads_finish(payloads);
    return reader.rows > 0;
}

static void save_message(void *replay, struct row *row)
{
    pass_on(row, replay_add(replay, row));
}

/* Half of a replay could pass for the whole, so nothing is kept if some input was not read. */
static bool save_for_replay(struct replay *replay)
{
    const struct row_consumer to_replay = {.take = save_message, .context = replay};
    struct group_gate gate;

    table = cli_table(COLUMN_NAMES);
    reader.needs_outcomes = true;
    replay_open(replay);
    cli_read_joined(&reader, group_gate_open(&gate, replay->permit.accepted, to_replay), false);
    group_gate_finish(&gate);
    if (status_now() == STATUS_FAILED)
        cli_give_up();
    replay_finish(replay);
    return replay->written > 0;
}

int main(int argc, char **argv)
{
    static struct payloads payloads;
    static struct replay replay;
    const char *argument;
    int mode = 0;

    cli_start(&program, argc, argv);
    for (int option; (option = cli_option(&argument)) != 0;) {
        switch (option) {
        case 'A':
            if (!holds_accept(&replay.permit.accepted, span_of(argument)))
                cli_give_up();
            break;
        case 'a':
            payloads.takes_all = true;
            break;
        case 'F':
            payloads.replace = replay.replace = true;
            break;
        case 'm':
            replay.local_qmgr = span_of(argument);
            break;
        case 'n':
            payloads.only_summary = true;
            break;
        case 'p':
            payloads.without_headers = true;
            break;
        case 't':
            payloads.as_utf8 = true;
            break;
        default:
            cli_set_mode(&mode, option);
            payloads.folder = replay.folder = option == 'c' ? NULL : argument;
        }
    }
    if (mode == 0)
        cli_usage_error("choose one of -o DIR (a file for each body), -c (bodies to standard "
                        "output) and -u DIR (files to reload)");
    if (payloads.only_summary && mode != 'o')
        cli_usage_error("-n needs -o");
    if (replay.permit.accepted && mode != 'u')
        cli_usage_error("-A needs -u");
    if (payloads.takes_all)
        replay.permit.accepted |= HOLDS_ACCEPTABLE & ~HOLDS_OF_QUERY;
    if ((payloads.without_headers || payloads.as_utf8) && mode == 'u')
        cli_usage_error("-u writes messages as they were, so it takes neither -p nor -t");

    if (!(mode == 'c'   ? write_bodies(&payloads)
          : mode == 'o' ? save_bodies(&payloads)
                        : save_for_replay(&replay)))
        status_raise(STATUS_NO);
    return cli_finish();
}
