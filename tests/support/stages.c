#include "support/stages.h"

#include <fcntl.h>

#include "base/unicode.h"
#include "decode/decoder.h"
#include "depth/series.h"
#include "depth/svg.h"
#include "dlq/letters.h"
#include "extract/rfh2.h"
#include "extract/summary.h"
#include "mask/masker.h"
#include "mq/row_json.h"
#include "mq/unload_writer.h"
#include "show/sheet.h"
#include "txn/stage.h"
#include "txn/units.h"
#include "where/explain.h"
#include "where/query.h"
#include "where/report.h"

/* Stands for a pipe. */
struct relay {
    struct sink line;
    struct table table;
    struct row row;
    void (*next)(struct row *row);
};

static struct pipeline {
    bool checks_text; /* a stream that was handed in may hold anything */
    struct relay relays[5];
    struct sink out;
    struct table units_table, stays_table, rows_table, totals_table;
    struct layout layout;
    struct decoder decoder;
    struct txn_stage txn;
    struct units units;
    struct query query;
    struct depth depth;
    struct chart chart;
    struct letters letters;
    struct unpacked_row message;
    struct rfh2_builder rfh2;
    struct sink screen;
    struct sheet sheet;
    struct json json;
    struct masker masker;
    struct row_consumer to_sheet, to_json, to_masker;
    bool tracker_refused;
} p;

enum { TO_DECODE, TO_TXN, TO_REPORTS, TO_EXTRACT, TO_VENDOR };

static void require(bool condition)
{
    if (!condition)
        abort();
}

static int nowhere(void)
{
    static int fd = -1;

    if (fd < 0)
        fd = open("/dev/null", O_WRONLY);
    return fd;
}

static bool is_safe(char c)
{
    return c == '\t' || ((uint8_t)c >= ' ' && c != 0x7F && c != '\\');
}

static void relay_take(void *context, struct row *row)
{
    struct relay *relay = context;
    size_t size = 0;

    for (size_t i = 0; i < COLUMN_COUNT; i++)
        size += 3 * row->col[i].len + 3;
    buf_clear(&relay->line.pending);
    table_put_row(&relay->table, row);
    if (size >= SINK_BLOCK)
        return;
    const struct span line =
        span_first(buf_span(&relay->line.pending), relay->line.pending.len - 1);

    require(row_parse(&relay->row, line) == ROW_OK && relay->row.pos == row->pos);
    require(!p.checks_text || (span_all(line, is_safe) && utf8_is_valid(line)));
    relay->next(&relay->row);
}

static struct row_consumer relay_open(size_t which, void (*next)(struct row *row))
{
    struct relay *relay = &p.relays[which];

    relay->line.fd = nowhere();
    relay->next = next;
    require(table_open(&relay->table, &relay->line, COLUMN_NAMES, (struct table_style){0}));
    return (struct row_consumer){relay_take, relay, NULL};
}

static void to_extract(struct row *row)
{
    struct span rest;

    summary_add_line(&p.out.pending, row);
    if (row_is_message(row) && unpack_row(&p.message, row) == UNPACK_WHOLE) {
        rfh2_insert(&p.rfh2, &p.message, &rest);
        unload_write_message(&p.out, &p.message.md, buf_span(&p.rfh2.front), rest);
    }
}

static bool is_harmless(char c)
{
    return c == '\n' || c == '\\' || is_safe(c);
}

static void to_show(struct row *row)
{
    buf_clear(&p.screen.pending);
    row_emit(&p.to_sheet, row);
    row_emit(&p.to_json, row);
    require(span_all(buf_span(&p.screen.pending), is_harmless));
    require(utf8_is_valid(buf_span(&p.screen.pending)));
}

static void to_vendor(struct row *row)
{
    require(row->col[COL_TEXT].len == 0 && row->col[COL_BODY].len == 0 &&
            !row_has(row, ATTR_PROPS));
    require(unpack_row(&p.message, row) == UNPACK_DAMAGED);
    to_show(row);
}

static void to_reports(struct row *row)
{
    const struct row_consumer units = units_consumer(&p.units);

    to_show(row);
    row_emit(&p.to_masker, row);
    row_emit(&units, row);
    query_add_row(&p.query, row);
    streams_add(&p.depth.streams, row, NO_SPAN, false);
    to_extract(row);
    letters_add(&p.letters, row);
}

static void to_txn(struct row *row)
{
    p.tracker_refused = p.tracker_refused || !txn_stage_add(&p.txn, row, true);
}

static void to_decode(struct row *row)
{
    decoder_add(&p.decoder, row);
}

static struct row_consumer open_all(bool checks_text)
{
    const struct table_style plain = {0};

    p = (struct pipeline){
        .checks_text = checks_text,
        .out.fd = nowhere(),
        .query = {.keeps_details = true, .needs_judge = true, .keeps_rows = true}};
    require(table_open(&p.units_table, &p.out, UNITS_COLUMNS, plain) &&
            table_open(&p.stays_table, &p.out, stays_columns(&p.query), plain) &&
            table_open(&p.rows_table, &p.out, COLUMN_NAMES, plain) &&
            table_open(&p.totals_table, &p.out, TOTALS_COLUMNS, plain));
    layout_reset(&p.layout);
    decoder_open(&p.decoder, relay_open(TO_TXN, to_txn), &p.layout, ORDER_UNKNOWN, false);
    p.txn.out = relay_open(TO_REPORTS, to_reports);
    p.units.table = &p.units_table;
    search_add(&p.query.search, SPAN("mess"));
    depth_open(&p.depth);
    p.depth.watcher = chart_open(&p.chart, &p.depth);
    p.letters.handler.unwraps = p.letters.takes_all = true;
    p.letters.out = relay_open(TO_EXTRACT, to_extract);
    p.screen.fd = nowhere();
    p.to_sheet = sheet_open(&p.sheet, &p.screen);
    p.to_json = json_open(&p.json, &p.screen);
    hmac_begin(&p.masker.key, SPAN("key"));
    p.masker.keeps_objects = !checks_text;
    p.to_masker = masker_open(&p.masker, relay_open(TO_VENDOR, to_vendor));
    return relay_open(TO_DECODE, to_decode);
}

static void finish_all(void)
{
    decoder_finish(&p.decoder);
    txn_stage_finish(&p.txn, true);
    units_finish(&p.units);
    if (query_build(&p.query))
        query_choose(&p.query);
    stays_print(&p.query, &p.stays_table);
    story_rows_print(&p.query, &p.rows_table);
    explain_stays(&p.query, &p.out);
    if (depth_replay(&p.depth)) {
        depth_finish(&p.depth);
        totals_print(&p.depth, &p.totals_table);
        chart_finish(&p.chart);
        svg_draw(&p.chart, &p.out);
    }
    if (!letters_finish(&p.letters))
        abort();

    sheet_free(&p.sheet);
    json_free(&p.json);
    masker_free(&p.masker);
    buf_free(&p.screen.pending);
    query_free(&p.query);
    chart_free(&p.chart);
    depth_free(&p.depth);
    letters_free(&p.letters);
    unpacked_row_free(&p.message);
    rfh2_builder_free(&p.rfh2);
    table_free(&p.units_table);
    table_free(&p.stays_table);
    table_free(&p.rows_table);
    table_free(&p.totals_table);
    buf_free(&p.out.pending);
    for (size_t i = 0; i < COUNT_OF(p.relays); i++) {
        row_free(&p.relays[i].row);
        table_free(&p.relays[i].table);
        buf_free(&p.relays[i].line.pending);
    }
}

void stages_run_reader(reader_function *read, struct span input)
{
    struct row_maker maker = {.out = open_all(true)};
    struct source source;

    source_open_memory(&source, "input", input);
    read(&maker, &source);
    source_close(&source);
    row_maker_free(&maker);
    finish_all();
}

void stages_run_stream(struct span input)
{
    struct row row = {0};

    open_all(false);
    while (input.len) {
        if (row_parse(&row, span_take_until(&input, '\n')) != ROW_OK)
            continue;
        if (row_has(&row, ATTR_FILE))
            to_reports(&row);
        else
            to_decode(&row);
    }
    row_free(&row);
    finish_all();
}

void stages_run_record(enum op op, struct span attrs, struct span format, struct span body)
{
    const struct row_consumer first = open_all(true);
    struct number_text pos;
    struct row row = {0};

    row_start(&row, op, 1, &pos);
    row.col[COL_QUEUE] = SPAN("Q");
    row.col[COL_SLOT] = SPAN("1");
    row_set_words(&row, attrs);
    row_set_name(&row, COL_FORMAT, format);
    row_set_body(&row, body);
    row_emit(&first, &row);
    row_free(&row);
    finish_all();
}
