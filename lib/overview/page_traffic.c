/* The traffic on the page: one table by time, and one by queue and application. */
#include <inttypes.h>

#include "chart/markup.h"
#include "overview/page.h"
#include "overview/words.h"

enum { MOST_TIMES = 48, MOST_FLOWS = 25 };

static void add_heading(struct buf *out, const char *first_columns)
{
    buf_printf(out,
               "<table><thead><tr>%s<th rowspan=\"2\">Puts<th rowspan=\"2\">Gets"
               "<th rowspan=\"2\">Rollbacks<th rowspan=\"2\">Log<th colspan=\"3\">Wait, seconds"
               "<th colspan=\"3\">Reply, seconds\n"
               "<tr><th>median<th>95%%<th>worst<th>median<th>95%%<th>worst</thead>\n<tbody>\n",
               first_columns);
}

static void add_percentiles(struct buf *out, struct sample *sample)
{
    for (size_t i = 0; i < PERCENTILES; i++) {
        const int64_t value = sample_percentile(sample, percentiles_shown[i]);

        buf_add_string(out, sample->values.count ? "<td>" : "<td>&#8211;");
        if (sample->values.count)
            seconds_add(out, value, value < 10 * SECOND ? 3 : 0);
    }
}

static void add_figures(struct buf *out, struct traffic_cell *sum)
{
    buf_printf(out, "<td>%" PRIu64 "<td>%" PRIu64 "<td>%" PRIu64 "<td>", sum->puts, sum->gets,
               sum->rollbacks);
    say_bytes(out, sum->log_bytes);
    add_percentiles(out, &sum->waits);
    add_percentiles(out, &sum->replies);
    buf_add_char(out, '\n');
}

/* The cells are in order of time. Where there are too many intervals, a row takes several. */
static void add_table_by_time(const cell_list *cells, struct buf *out)
{
    size_t times = 1;

    for (size_t i = 1; i < cells->count; i++)
        times += cells->items[i]->start != cells->items[i - 1]->start;
    const size_t times_in_row = (times + MOST_TIMES - 1) / MOST_TIMES;

    buf_add_string(out, "<h3>By time</h3>\n");
    add_heading(out, "<th rowspan=\"2\" class=\"name\">From");
    for (size_t i = 0; i < cells->count;) {
        struct traffic_cell sum = {.start = cells->items[i]->start};

        for (size_t taken = 0; taken < times_in_row && i < cells->count; taken++)
            for (const moment start = cells->items[i]->start;
                 i < cells->count && cells->items[i]->start == start; i++)
                traffic_cell_merge(&sum, cells->items[i]);
        buf_add_string(out, "<tr><td class=\"name\">");
        if (sum.start != NO_MOMENT)
            say_time(out, sum.start, NO_MOMENT);
        add_figures(out, &sum);
        traffic_cell_free(&sum);
    }
    buf_add_string(out, "</tbody></table>\n");
}

static int most_bytes_first(const void *a, const void *b)
{
    const struct traffic_cell *x = *(struct traffic_cell *const *)a,
                              *y = *(struct traffic_cell *const *)b;

    return x->log_bytes != y->log_bytes ? ORDER_OF(y->log_bytes, x->log_bytes)
                                        : span_compare(map_key(x), map_key(y));
}

static void sum_by_flow(const cell_list *cells, struct map *sums)
{
    struct buf key = {0};

    for (size_t i = 0; i < cells->count; i++) {
        const struct traffic_cell *cell = cells->items[i];

        if (cell->puts + cell->gets + cell->waits.values.count == 0)
            continue;
        buf_printf(buf_clear(&key), "%.*s\t%.*s\t%.*s", SPAN_ARG(cell->site->name),
                   SPAN_ARG(cell->site->log->qmgr), SPAN_ARG(cell->appl));
        struct traffic_cell *sum = map_obtain(sums, buf_span(&key), sizeof *sum);

        sum->site = cell->site;
        sum->appl = cell->appl;
        traffic_cell_merge(sum, cell);
    }
    buf_free(&key);
}

static void add_table_by_flow(const cell_list *cells, bool names_qmgrs, struct buf *out)
{
    struct map sums = {0};
    cell_list ranked = {0};

    sum_by_flow(cells, &sums);
    MAP_EACH (sum, &sums, struct traffic_cell)
        *ARRAY_PUSH(ranked) = sum;
    ARRAY_SORT(ranked, most_bytes_first);
    buf_add_string(out, "<h3>By queue and sending application</h3>\n");
    add_heading(out, "<th rowspan=\"2\" class=\"name\">Queue"
                     "<th rowspan=\"2\" class=\"name\">Application");
    for (size_t i = 0; i < ranked.count; i++) {
        struct traffic_cell *sum = ranked.items[i];

        if (i < MOST_FLOWS) {
            buf_add_string(out, "<tr><td class=\"name\">");
            page_add_place(out, names_qmgrs ? sum->site->log->qmgr : NO_SPAN, sum->site->name);
            buf_add_string(out, "<td class=\"name\">");
            markup_add_escaped(out, sum->appl);
            add_figures(out, sum);
        }
        traffic_cell_free(sum);
    }
    buf_add_string(out, "</tbody></table>\n");
    if (ranked.count > MOST_FLOWS)
        buf_printf(out,
                   "<p class=\"aside\">Left out: %zu more that wrote no more log than these. "
                   "mqlog-overview -s lists them all.</p>\n",
                   ranked.count - MOST_FLOWS);
    free(ranked.items);
    map_free(&sums);
}

void page_add_traffic(const struct overview *overview, struct buf *out)
{
    const struct traffic *traffic = &overview->traffic;

    if (traffic->cells.count == 0)
        return;
    buf_add_string(out, "<h2>Traffic</h2>\n");
    if (traffic->estimates)
        buf_printf(out,
                   "<p class=\"aside\">The waits leave out %" PRIu64
                   " message%s whose times the log does not record.</p>\n",
                   traffic->estimates, plural(traffic->estimates));
    add_table_by_time(&traffic->cells, out);
    add_table_by_flow(&traffic->cells, overview->ledger.streams.logs.count > 1, out);
}
