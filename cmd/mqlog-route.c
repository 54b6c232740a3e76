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
    .usage = "mqlog-route [-g | -s] [-q QUEUE] [-W FROM,TO] [-z ZONE] [FILE ...]\n"
             "Shows the hops and delays of traced messages, from a dump, a message file, a\n"
             "stream or the text of dspmqrte.\n"
             "  -g  write the topology that was used, as Graphviz text\n"
             "  -s  print a row for each link over all routes, slowest first\n"
             "example: dspmqrte -m QM1 -q PAY.IN -v all | mqlog-route -H",
    .takes = TAKES_REPORT,
};

static void add_row(void *messages, struct row *row)
{
    messages_read_row(messages, row);
}

static void read_text(void *routes, struct source *source)
{
    dspmqrte_read(routes, source);
}

static void report_nothing_found(bool has_routes, uint64_t requests)
{
    if (has_routes)
        inform(NULL, "no route has that queue or time");
    else if (requests)
        inform(NULL,
               "no activities were found, only %" PRIu64 " trace-route message%s without any: "
               "read the reports on the reply queue or on SYSTEM.ADMIN.ACTIVITY.QUEUE",
               requests, plural(requests));
    else
        inform(NULL, "no activities were found: give this program the output of dspmqrte, or a "
                     "dump or file that holds activity reports");
    status_raise(STATUS_NO);
}

static void print_links(const struct routes *routes, struct table *table)
{
    struct links links;

    links_gather(&links, routes);
    if (links.stranded)
        warning(
            NULL,
            "%zu message%s last seen on a transmission queue, and that wait is in no link's times: "
            "to see where, run without -s or -g, and look for the note \"no Get was reported\"",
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
    struct row_reader reader = {.is_for_report = true,
                                .route_text = {dspmqrte_recognises, read_text, &routes}};
    struct map queues = {0};
    struct period window = {0};
    struct table *table = NULL;
    const char *argument;
    int mode = 0;

    cli_start(&program, argc, argv);
    cli_select_into(&queues, &window);
    for (int option; (option = cli_option(&argument));)
        cli_set_mode(&mode, option);
    if (mode == 'g')
        cli_output(); /* refuses -H, -f and -j before any input is read */
    else
        table = cli_table(mode == 's' ? LINK_COLUMNS : HOP_COLUMNS);

    cli_read_rows(&reader, (struct row_consumer){.take = add_row, .context = &messages});
    routes_finish(&routes);
    const bool has_routes = routes.all.count > 0;

    if (has_routes && !routes_select(&routes, &queues, &window))
        cli_give_up();
    if (routes.all.count == 0)
        report_nothing_found(has_routes, messages.requests);
    else if (mode)
        print_links(&routes, table);
    else
        routes_list(&routes, table);

    messages_free(&messages);
    routes_free(&routes);
    map_free(&queues);
    return cli_finish();
}
