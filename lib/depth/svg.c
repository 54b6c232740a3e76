#include "depth/svg.h"

#include <inttypes.h>

#include "base/zone.h"
#include "chart/markup.h"
#include "chart/time_axis.h"

enum { WIDTH = 960, LEFT = 130, PLOT_WIDTH = 780, TOP = 56 };
enum { TITLE_HEIGHT = 26, STRIP_HEIGHT = 46, STRIP_GAP = 16, AXIS_HEIGHT = 22 };
enum { PANEL_HEIGHT = TITLE_HEIGHT + MEASURES * (STRIP_HEIGHT + STRIP_GAP) + AXIS_HEIGHT };
enum { MOST_QUEUES = 16 };

static const struct {
    const char *name, *meaning, *colour;
    int64_t unit;
} measures[MEASURES] = {
    [MEASURE_CURDEPTH] = {"curdepth", "messages on the queue", "#0072b2", 1},
    [MEASURE_UNCOM] = {"uncom", "uncommitted puts and gets", "#b36b00", 1},
    [MEASURE_MSGAGE] = {"msgage", "seconds the oldest has waited", "#007a5a", SECOND},
};

struct canvas {
    struct buf *out;
    struct time_axis axis;
};

/* A value that is not 0 stays clear of the axis, however high the peak. */
static int y_of(int bottom, int64_t value, int64_t top_value)
{
    const int height = (int)((double)value / (double)top_value * STRIP_HEIGHT + 0.5);

    return bottom - (value > 0 && height < 2 ? 2 : height);
}

static void draw_line(const struct canvas *canvas, const struct queue_status *queue, enum measure m,
                      int bottom, int64_t top_value)
{
    const point_list *points = chart_points(queue);

    if (points->count == 0)
        return;
    int y = y_of(bottom, points->items[0].before[m], top_value);

    buf_printf(canvas->out,
               "<path fill=\"none\" stroke=\"%s\" stroke-width=\"1.5\" stroke-linejoin=\"round\" "
               "d=\"M%d %d",
               measures[m].colour, LEFT, y);
    for (size_t i = 0; i < points->count; i++) {
        const struct point *point = &points->items[i];
        const int levels[] = {y_of(bottom, point->before[m], top_value),
                              y_of(bottom, point->peak[m], top_value),
                              y_of(bottom, point->after[m], top_value)};

        if (levels[0] == y && levels[1] == y && levels[2] == y && m != MEASURE_MSGAGE)
            continue;
        buf_printf(canvas->out, "L%d %d", time_axis_x(&canvas->axis, point->time), y = levels[0]);
        for (size_t level = 1; level < COUNT_OF(levels); level++)
            if (levels[level] != y)
                buf_printf(canvas->out, "V%d", y = levels[level]);
    }
    buf_printf(canvas->out, "H%d\"/>\n",
               queue->first_why ? time_axis_x(&canvas->axis, points->items[points->count - 1].time)
                                : LEFT + PLOT_WIDTH);
}

static void draw_strip(const struct canvas *canvas, const struct queue_status *queue,
                       enum measure m, int top)
{
    const point_list *points = chart_points(queue);
    const int64_t unit = measures[m].unit;
    const int bottom = top + STRIP_HEIGHT;
    int64_t peak = unit;

    for (size_t i = 0; i < points->count; i++)
        if (peak < points->items[i].peak[m])
            peak = points->items[i].peak[m];
    const int64_t top_label = (peak + unit - 1) / unit;

    buf_printf(canvas->out, "<path d=\"M%d %dV%dH%d\" fill=\"none\" stroke=\"#999\"/>", LEFT, top,
               bottom, LEFT + PLOT_WIDTH);
    buf_printf(canvas->out, "<text x=\"16\" y=\"%d\" fill=\"%s\">%s</text>",
               top + STRIP_HEIGHT / 2 + 4, measures[m].colour, measures[m].name);
    buf_printf(canvas->out,
               "<g text-anchor=\"end\"><text x=\"%d\" y=\"%d\">%" PRId64
               "%s</text><text x=\"%d\" y=\"%d\">0</text></g>\n",
               LEFT - 6, top + 5, top_label, unit == SECOND ? " s" : "", LEFT - 6, bottom + 3);
    draw_line(canvas, queue, m, bottom, top_label * unit);
}

static void draw_panel(const struct canvas *canvas, const struct queue_status *queue, int top)
{
    const int first_strip = top + TITLE_HEIGHT;

    buf_printf(canvas->out, "<text x=\"16\" y=\"%d\" font-size=\"14\" font-weight=\"bold\">",
               top + 12);
    markup_add_escaped(canvas->out, queue->name.len ? queue->name : SPAN("(no name)"));
    if (queue->first_why)
        buf_add_string(canvas->out, " (drawn only for as long as it is known)");
    buf_add_string(canvas->out, "</text>\n");
    if (!queue->has_exact_start)
        buf_printf(canvas->out,
                   "<text x=\"%d\" y=\"%d\" text-anchor=\"end\">depths are at least these: older "
                   "messages may wait unseen</text>\n",
                   LEFT + PLOT_WIDTH, top + 22);
    time_axis_draw(&canvas->axis, canvas->out, first_strip,
                   first_strip + MEASURES * (STRIP_HEIGHT + STRIP_GAP) - STRIP_GAP);
    for (enum measure m = 0; m < MEASURES; m++)
        draw_strip(canvas, queue, m, first_strip + (int)m * (STRIP_HEIGHT + STRIP_GAP));
}

static void draw_heading(const struct canvas *canvas, moment end, size_t shown, size_t queues)
{
    const int height = TOP + (int)shown * PANEL_HEIGHT;
    struct zone_text from, to;

    buf_printf(
        canvas->out,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d "
        "%d\" "
        "font-family=\"sans-serif\" font-size=\"12\" fill=\"#222\">\n"
        "<rect width=\"%d\" height=\"%d\" fill=\"#fff\"/>\n"
        "<text x=\"16\" y=\"20\" font-size=\"14\">Persistent messages from %.*s to %.*s%s",
        WIDTH, height, WIDTH, height, WIDTH, height,
        SPAN_ARG(zone_format(&from, canvas->axis.start)), SPAN_ARG(zone_format(&to, end)),
        strcmp(zone_name(), "UTC") == 0 ? " (UTC)" : "");
    if (shown < queues)
        buf_printf(canvas->out, ": the %zu deepest of %zu queues", shown, queues);
    buf_add_string(canvas->out, "</text>\n");
    for (int m = 0; m < MEASURES; m++)
        buf_printf(canvas->out,
                   "<path d=\"M%d 36h18\" stroke=\"%s\" stroke-width=\"3\"/><text x=\"%d\" "
                   "y=\"40\">%s: %s</text>\n",
                   16 + 290 * m, measures[m].colour, 40 + 290 * m, measures[m].name,
                   measures[m].meaning);
}

static int deepest_first(const void *a, const void *b)
{
    const struct queue_status *x = *(const struct queue_status *const *)a,
                              *y = *(const struct queue_status *const *)b;

    return x->peak != y->peak ? ORDER_OF(y->peak, x->peak) : span_compare(x->name, y->name);
}

void svg_draw(const struct chart *chart, struct sink *out)
{
    const moment end = chart->depth->now;
    ARRAY(const struct queue_status *) queues = {0};

    if (end == NO_MOMENT) {
        failure(NULL, "no row has a time, so there is nothing to draw: leave out -p");
        return;
    }
    const int64_t length = end > chart->start ? end - chart->start : SECOND;
    const struct canvas canvas = {&out->pending, {chart->start, length, LEFT, PLOT_WIDTH}};

    MAP_EACH (queue, &chart->depth->queues, struct queue_status)
        *ARRAY_PUSH(queues) = queue;
    ARRAY_SORT(queues, deepest_first);
    const size_t shown = smaller(queues.count, MOST_QUEUES);

    if (shown < queues.count)
        warning(NULL, "only the %zu deepest of %zu queues are drawn: choose others with -q", shown,
                queues.count);
    draw_heading(&canvas, end, shown, queues.count);
    for (size_t i = 0; i < shown; i++)
        draw_panel(&canvas, queues.items[i], TOP + (int)i * PANEL_HEIGHT);
    buf_add_string(&out->pending, "</svg>\n");
    free(queues.items);
}
