/* Shows where the time went on the routes of traced messages. See mqlog-route(1). */
#include <inttypes.h>

#include "cli/rows.h"
#include "route/dspmqrte.h"
#include "route/graph.h"
#include "route/hop_table.h"
#include "route/messages.h"

static const struct program program = {
    .name = "mqlog-route",
    .options = "gs",
    .usage = "mqlog-route [-g | -s] [file ...]\n"
             "Shows the hops and delays of traced messages, from a decoded stream or the\n"
             "text of dspmqrte.\n"
             "  -g  write the topology that was used, as Graphviz text\n"
             "  -s  print a row for each link over all routes, slowest first\n"
             "example: dspmqrte -m QM1 -q PAY.IN -v all | mqlog-route -H",
};

/* What is left of a row counts too, so that the reader of rows can say how to mend it. */
static enum input_kind guess_kind(struct span line)
{
    struct span rest = line;
    uint64_t pos;

    if ((span_take_u64(&rest, &pos) || span_take(&rest, SPAN("pos"))) &&
        span_take(&rest, SPAN("\t")) && span_index(rest, '\t') != NOT_FOUND)
        return INPUT_STREAM;
    return dspmqrte_recognises(line) ? INPUT_ROUTE_TEXT : INPUT_UNKNOWN;
}

static void read_files(struct message_reader *messages)
{
    struct row_reader rows = {.needs = STAGE_DECODED};

    for (struct source source; cli_next_source(&source);) {
        struct stray_line stray = {0};

        source.line_limit = ROW_LIMIT;
        const enum input_kind kind = text_find_kind(&source, guess_kind, &stray);

        source.line_limit = SOURCE_LINE_LIMIT;
        if (kind == INPUT_STREAM) {
            cli_adopt_source(&rows, &source, &stray);
            for (const struct row *row; (row = cli_row_in_source(&rows));)
                messages_read_row(messages, row);
            continue;
        }
        if (kind == INPUT_ROUTE_TEXT)
            dspmqrte_read(messages->routes, &source);
        else if (kind != INPUT_UNKNOWN)
            text_refuse_kind(&source, kind, ", then through mqlog-decode");
        else if (stray.place.line)
            failure(&stray.place,
                    "this is neither a stream of %d columns nor dspmqrte output; the first line is "
                    "\"%s\": give whole rows from mqlog-decode, or the output of dspmqrte -v all",
                    COLUMN_COUNT, stray.text);
        else
            warning(&(struct place){.file = source.place.file},
                    "the input is empty: check the command or the filter that made it");
        source_close(&source);
    }
}

static void report_nothing_found(uint64_t requests)
{
    if (status_now() == STATUS_FAILED)
        return;
    if (requests)
        inform(NULL,
               "no activities were found, only %" PRIu64 " trace-route message%s without any: "
               "read the reports on the reply queue or on SYSTEM.ADMIN.ACTIVITY.QUEUE",
               requests, plural(requests));
    else
        inform(NULL, "no activities were found");
    status_raise(STATUS_NO);
}

static void print_links(const struct routes *routes, struct table *table)
{
    struct links links;

    links_gather(&links, routes);
    if (links.stranded)
        warning(NULL,
                "%zu message%s last seen on a transmission queue, and that wait is in no link: "
                "without -s or -g, the note \"no Get was reported\" shows where",
                links.stranded, links.stranded == 1 ? " was" : "s were");
    if (!table) {
        graph_write(cli_output(), routes, &links);
    } else if (links_list(&links, table) == 0) {
        inform(NULL, "no route shows a link; without -s, the hops are listed");
        status_raise(STATUS_NO);
    }
    links_free(&links);
}

int main(int argc, char **argv)
{
    struct routes routes = {0};
    struct message_reader messages = {.routes = &routes};
    struct table *table = NULL;
    const char *argument;
    int mode = 0;

    cli_start(&program, argc, argv);
    for (int option; (option = cli_option(&argument));)
        cli_set_mode(&mode, option);
    if (mode == 'g')
        cli_output(); /* refuses -H and -f before any input is read */
    else
        table = cli_table(mode == 's' ? LINK_COLUMNS : HOP_COLUMNS);

    read_files(&messages);
    routes_finish(&routes);
    if (routes.all.count == 0)
        report_nothing_found(messages.requests);
    else if (mode)
        print_links(&routes, table);
    else
        routes_list(&routes, table);

    messages_free(&messages);
    routes_free(&routes);
    return cli_finish();
}
