/* The depth of the queues that have findings, with those marked. */
#include <inttypes.h>

#include "chart/time_axis.h"
#include "overview/gauge.h"
#include "overview/page.h"

enum { MOST_CHARTS = 12, BUSIEST_CHARTS = 3, SLICES = 430 };
enum { WIDTH = 960, LEFT = 64, PLOT_WIDTH = 2 * SLICES, PLOT_HEIGHT = 80, LANE_HEIGHT = 16 };
enum { LABEL_WIDTH = 110, MOST_LANES = 6 };

struct depth_chart {
    const struct site *site;
    struct gauge gauge;
    int64_t peak[SLICES];       /* at a put in that slice of time */
    int64_t change[SLICES + 1]; /* in the depth at its start, from that of the slice before */
    bool is_partial;
};

struct depth_charts {
    struct time_axis axis;
    struct depth_chart all[MOST_CHARTS];
    size_t count, left_out;
    struct depth_chart **of_site;
};

/* -1 before the first slice, and SLICES after the last. */
static int slice_of(const struct time_axis *axis, moment time)
{
    if (time < axis->start || time - axis->start > axis->length)
        return time < axis->start ? -1 : SLICES;
    return (int)((double)(time - axis->start) / (double)(axis->length + 1) * SLICES);
}

/* `depth` is the queue's just after the put. */
static void add_message(const struct depth_charts *charts, struct depth_chart *chart, moment put,
                        moment left, uint64_t depth)
{
    const int first = slice_of(&charts->axis, put), last = slice_of(&charts->axis, left);

    if (first >= 0 && first < SLICES && (int64_t)depth > chart->peak[first])
        chart->peak[first] = (int64_t)depth;
    if (first < last) {
        chart->change[first + 1]++;
        chart->change[last < SLICES ? last + 1 : SLICES]--;
    }
}

static void measure(struct depth_charts *charts, struct ledger *ledger)
{
    struct ledger_entry stay;

    ledger_rewind(ledger);
    for (struct stray_get get; ledger_next_stray(ledger, &get);) {
        const struct site *site = get.queue ? site_of(get.queue) : NULL;
        struct depth_chart *chart = site ? charts->of_site[site->number] : NULL;

        if (chart && get.time.from != NO_MOMENT)
            add_message(charts, chart, site->log->first_time, get.time.from,
                        gauge_add_older(&chart->gauge, &get));
    }
    for (size_t i = 0; i < ledger_count(ledger); i++) {
        ledger_read(ledger, i, &stay);
        struct depth_chart *chart = charts->of_site[site_of(stay.queue)->number];
        const moment left = time_of_leaving(&stay);

        if (chart && left == NO_MOMENT)
            chart->is_partial = true;
        else if (chart)
            add_message(charts, chart, stay.put.time.from,
                        left == NEVER ? stay.log->last_time : left,
                        gauge_add_stay(&chart->gauge, &stay));
    }
}

static bool wants_chart(const struct depth_charts *charts, const struct site *site)
{
    return site && site->name.len && site->log->first_time != NO_MOMENT &&
           !charts->of_site[site->number];
}

static void choose(struct depth_charts *charts, const struct site *site)
{
    struct depth_chart *chart = &charts->all[charts->count++];

    chart->site = site;
    charts->of_site[site->number] = chart;
}

/* Each kind has its turn, so that many findings of one do not crowd out the others. */
static void choose_concerned(struct depth_charts *charts, const struct trouble_rows *found)
{
    struct map others = {0};

    for (size_t turn = 0; turn < FINDINGS_OF_A_KIND; turn++) {
        for (size_t i = 0, rank = 0; i < found->all.count; i++) {
            const struct trouble_row *row = found->all.items[i];

            rank = i && found->all.items[i - 1]->kind == row->kind ? rank + 1 : 0;
            if (rank == turn && charts->count < MOST_CHARTS && wants_chart(charts, row->site))
                choose(charts, row->site);
        }
    }
    for (size_t i = 0; i < found->all.count; i++)
        if (wants_chart(charts, found->all.items[i]->site))
            map_obtain(&others, KEY_OF(found->all.items[i]->site->number), 0);
    charts->left_out = map_count(&others);
    map_free(&others);
}

static void choose_busiest(struct depth_charts *charts, const struct sites *sites)
{
    while (charts->count < BUSIEST_CHARTS) {
        const struct site *best = NULL;

        MAP_EACH (site, &sites->all, struct site)
            if (site->is_chosen && wants_chart(charts, site) &&
                site->puts > (best ? best->puts : 0))
                best = site;
        if (!best)
            return;
        choose(charts, best);
    }
}

static int x_within(const struct time_axis *axis, moment time)
{
    const moment end = axis->start + axis->length;

    return time_axis_x(axis, time < axis->start ? axis->start : time > end ? end : time);
}

/* A band for each finding, down to the axis, with its name in the first lane that has room. */
static int draw_marks(const struct time_axis *axis, const struct site *site,
                      const struct trouble_rows *found, struct buf *out)
{
    struct {
        int from, to, lane;
    } labels[TROUBLE_COUNT * FINDINGS_OF_A_KIND];
    int count = 0, lanes = 0;

    for (size_t i = 0; i < found->all.count; i++) {
        const struct trouble_row *row = found->all.items[i];

        if (row->site != site || row->number == 0 || row->time.from == NO_MOMENT)
            continue;
        const char *colour =
            row->kind == TROUBLE_STALL || row->kind == TROUBLE_LONGUOW ? "#9a5b00" : "#b3261e";
        const int x = x_within(axis, row->time.from), width = x_within(axis, row->time.until) - x;
        const bool is_leftward = x + LABEL_WIDTH > WIDTH;
        const int from = is_leftward ? x - LABEL_WIDTH : x;
        unsigned taken = 0;
        int lane = 0;

        for (int other = 0; other < count; other++)
            if (labels[other].from < from + LABEL_WIDTH && from < labels[other].to)
                taken |= 1U << labels[other].lane;
        while (lane + 1 < MOST_LANES && taken >> lane & 1)
            lane++;
        labels[count].from = from;
        labels[count].to = from + LABEL_WIDTH;
        labels[count++].lane = lane;
        lanes = lane < lanes ? lanes : lane + 1;
        buf_printf(out,
                   "<g fill=\"%s\"><rect x=\"%d\" width=\"%d\" height=\"%d\" opacity=\".13\"/>"
                   "<path d=\"M%d %dV%d\" stroke=\"%s\"/><text x=\"%d\" y=\"%d\" "
                   "text-anchor=\"%s\">%zu. %s</text></g>\n",
                   colour, x, width < 3 ? 3 : width, PLOT_HEIGHT, x, -LANE_HEIGHT * (lane + 1),
                   PLOT_HEIGHT, colour, is_leftward ? x - 4 : x + 4, -LANE_HEIGHT * lane - 5,
                   is_leftward ? "end" : "start", row->number, trouble_names[row->kind].title);
    }
    return lanes;
}

/* Returns the greatest depth. */
static int64_t draw_depth(struct depth_chart *chart, struct buf *out)
{
    int64_t depth = 0, top = 0;
    int y = PLOT_HEIGHT;

    for (int i = 0; i < SLICES; i++) {
        depth += chart->change[i];
        if (depth > chart->peak[i])
            chart->peak[i] = depth;
        if (chart->peak[i] > top)
            top = chart->peak[i];
    }
    buf_printf(out, "<path fill=\"#0072b2\" fill-opacity=\".25\" stroke=\"#0072b2\" d=\"M%d %d",
               LEFT, y);
    for (int i = 0; top && i < SLICES; i++) {
        const int level = PLOT_HEIGHT - (int)((chart->peak[i] * PLOT_HEIGHT + top - 1) / top);

        if (level != y)
            buf_printf(out, "H%dV%d", LEFT + 2 * i, y = level);
    }
    buf_printf(out, "H%dV%d\"/>\n", LEFT + PLOT_WIDTH, PLOT_HEIGHT);
    return top;
}

static void draw(const struct time_axis *axis, struct depth_chart *chart,
                 const struct trouble_rows *found, struct buf *out)
{
    struct buf body = {0};

    time_axis_draw(axis, &body, 0, PLOT_HEIGHT);
    const int above = LANE_HEIGHT * draw_marks(axis, chart->site, found, &body) + 8;
    const int64_t top = draw_depth(chart, &body);

    buf_add_string(out, "<figure><h3>");
    page_add_place(out, chart->site->log->qmgr, chart->site->name);
    if (chart->is_partial)
        buf_add_string(out, " <small>without the messages whose fate or time is not known</small>");
    buf_printf(out,
               "</h3>\n<svg viewBox=\"0 %d %d %d\" role=\"img\" aria-label=\"The depth reached "
               "%" PRId64 "\">\n%.*s<path d=\"M%d 0V%dh%d\" fill=\"none\" stroke=\"#8a929b\"/>"
               "<g text-anchor=\"end\"><text x=\"%d\" y=\"6\">%" PRId64 "</text>"
               "<text x=\"%d\" y=\"%d\">0</text></g>\n</svg></figure>\n",
               -above, WIDTH, above + PLOT_HEIGHT + 24, top, SPAN_ARG(buf_span(&body)), LEFT,
               PLOT_HEIGHT, PLOT_WIDTH, LEFT - 6, top ? top : 1, LEFT - 6, PLOT_HEIGHT + 2);
    buf_free(&body);
}

void page_add_charts(struct overview *overview, struct window shown, struct buf *out)
{
    if (shown.from == NO_MOMENT)
        return;
    struct depth_charts *charts = memory_zeroed(1, sizeof *charts);

    charts->axis = (struct time_axis){
        shown.from, shown.until > shown.from ? shown.until - shown.from : SECOND, LEFT, PLOT_WIDTH};
    charts->of_site =
        memory_zeroed(map_count(&overview->sites.all) + 1, sizeof(struct depth_chart *));
    choose_concerned(charts, &overview->found);
    const bool are_concerned = charts->count > 0;

    if (!are_concerned)
        choose_busiest(charts, &overview->sites);
    measure(charts, &overview->ledger);
    if (charts->count)
        buf_printf(out,
                   "<h2>Depth of the %s</h2>\n<p class=\"aside\">Persistent messages on the "
                   "queue. Older ones that the log never mentions are not counted.</p>\n",
                   are_concerned ? "queues concerned" : "busiest queues");
    for (size_t i = 0; i < charts->count; i++) {
        draw(&charts->axis, &charts->all[i], &overview->found, out);
        gauge_free(&charts->all[i].gauge);
    }
    if (charts->left_out)
        buf_printf(out, "<p class=\"aside\">Left out: %zu more queue%s. Choose them with -q.</p>\n",
                   charts->left_out, plural(charts->left_out));
    free(charts->of_site);
    free(charts);
}
