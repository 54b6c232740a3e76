/* mqlog-depth: what DISPLAY QSTATUS would have shown. */
#include "cli/rows.h"
#include "depth/series.h"
#include "depth/svg.h"
#include "stream/queue_set.h"

static const struct program program = {
    "mqlog-depth", "d:i:ps",
    "mqlog-depth [-i SECONDS | -s | -p] [-q QUEUE] [-d QUEUE=N] [-z ZONE]\n"
    "                   [-W FROM,TO] [FILE ...]\n"
    "Rebuilds CURDEPTH, UNCOM and MSGAGE over time, from a dump or a stream.\n"
    "  -d QUEUE=N  the queue's depth when the dump starts\n"
    "  -i SECONDS  print a row every so many seconds, instead of at each change\n"
    "  -s          print a summary, with a row for each queue\n"
    "  -p          draw a chart, as SVG\n"
    "example: mqlog-depth -p -q PAY.IN dump.txt > depth.svg",
    TAKES_REPORT};

static void add_start(struct map *starts, const char *argument)
{
    static struct buf queue;
    struct span number = span_of(argument);
    const struct span name = span_take_until(&number, '=');
    int32_t messages;

    if (name.len == 0 || !span_to_i32(number, &messages) || messages < 0)
        cli_usage_error("-d takes QUEUE=N, such as PAY.IN=120");
    *(int32_t *)map_obtain(starts, queue_column(&queue, name), sizeof messages) = messages;
    buf_free(&queue);
}

static void add_row(void *streams, struct row *row)
{
    streams_add(streams, row, NO_SPAN, false);
}

int main(int argc, char **argv)
{
    static struct row_reader reader = {.defers_damage = true, .is_for_report = true};
    static struct depth depth;
    static struct map starts;
    struct series series = {0};
    struct chart chart = {0};
    int64_t interval = 0;
    const char *argument;
    int mode = 0;

    cli_start(&program, argc, argv);
    depth_open(&depth);
    cli_select_into(&depth.chosen, &depth.window);
    for (int option; (option = cli_option(&argument)) != 0;) {
        if (option == 'd')
            add_start(&starts, argument);
        else
            cli_set_mode(&mode, option);
        if (option == 'i' && (!duration_parse(span_of(argument), &interval) ||
                              interval < MILLISECOND || interval > 366 * DAY))
            cli_usage_error("-i takes a number of seconds, such as 10 or 0.5");
    }
    MAP_EACH (messages, &starts, int32_t)
        depth_set_start(&depth, map_key(messages), *messages);
    map_free(&starts);

    struct table *table =
        mode == 'p' ? NULL : cli_table(mode == 's' ? TOTALS_COLUMNS : SERIES_COLUMNS);
    struct sink *out = cli_output();

    if (mode != 's')
        depth.watcher = mode == 'p' ? chart_open(&chart, &depth)
                                    : series_open(&series, &depth, table, interval);
    cli_read_rows(&reader, (struct row_consumer){.take = add_row, .context = &depth.streams});
    if (!depth_replay(&depth))
        cli_give_up();
    cli_report_damage(&reader, depth.streams.mended);
    depth_finish(&depth);

    if (map_count(&depth.queues) == 0 || (mode == 0 && series.rows == 0)) {
        if (reader.rows)
            inform(NULL, "no put or get was found%s",
                   map_count(&depth.chosen) ? " on the queues chosen"
                   : depth.window.is_given  ? " in that window"
                                            : "");
        status_raise(STATUS_NO);
    } else if (mode == 'p') {
        chart_finish(&chart);
        svg_draw(&chart, out);
        chart_free(&chart);
    } else if (mode == 's') {
        totals_print(&depth, table);
    } else {
        series_finish(&series);
    }
    depth_free(&depth);
    return cli_finish();
}
