/*
 * The input as dspmqrte text, and as the body of a message: every table and graph is written, and
 * holds no control codes.
 */
#include <fcntl.h>
#include <unistd.h>

#include "fuzz/target.h"
#include "route/dspmqrte.h"
#include "route/graph.h"
#include "route/hop_table.h"
#include "route/messages.h"
#include "stream/escape.h"

static void read_as_text(struct routes *routes, struct span input)
{
    struct source source;

    source_open_memory(&source, "input", input);
    dspmqrte_read(routes, &source);
    source_close(&source);
}

static void read_as_body(struct routes *routes, struct span input)
{
    static const char *const formats[] = {"MQHEPCF", "MQADMIN", "MQXMIT", ""};
    struct message_reader reader = {.routes = routes};
    struct buf body = {0};
    struct number_text pos;
    struct row row = {0};

    escape_add(&body, input);
    row_start(&row, OP_MSG, 1, &pos);
    row.col[COL_BODY] = buf_span(&body);
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        row.col[COL_FORMAT] = span_of(formats[i]);
        messages_read_row(&reader, &row);
    }
    messages_free(&reader);
    buf_free(&body);
}

static bool is_control(char c)
{
    return (uint8_t)c < ' ' && c != '\t' && c != '\n';
}

static void write_everything(const struct routes *routes)
{
    struct sink sink = {.fd = open("/dev/null", O_WRONLY), .name = "/dev/null"};
    struct table table;
    struct links links;

    REQUIRE(table_open(&table, &sink, HOP_COLUMNS, (struct table_style){0}));
    routes_list(routes, &table);
    table_free(&table);
    links_gather(&links, routes);
    REQUIRE(table_open(&table, &sink, LINK_COLUMNS, (struct table_style){0}));
    links_list(&links, &table);
    table_free(&table);
    graph_write(&sink, routes, &links);
    links_free(&links);
    REQUIRE(!span_any(buf_span(&sink.pending), is_control));
    sink_close(&sink);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct routes routes = {0};

    read_as_text(&routes, span_at(data, size));
    read_as_body(&routes, span_at(data, size));
    routes_finish(&routes);
    write_everything(&routes);
    routes_free(&routes);
    return 0;
}
