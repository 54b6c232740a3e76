#include "depth/chart.h"

enum { SLICES = 400 };

static bool share_a_slice(const struct chart *chart, moment a, moment b)
{
    return (a - chart->start) / chart->slice == (b - chart->start) / chart->slice;
}

static void merge(struct point *into, const struct point *later)
{
    for (size_t m = 0; m < MEASURES; m++) {
        if (into->peak[m] < later->peak[m])
            into->peak[m] = later->peak[m];
        into->after[m] = later->after[m];
    }
}

static void coarsen(const struct chart *chart, point_list *points)
{
    size_t kept = 0;

    for (size_t i = 0; i < points->count; i++) {
        if (kept && share_a_slice(chart, points->items[kept - 1].time, points->items[i].time))
            merge(&points->items[kept - 1], &points->items[i]);
        else
            points->items[kept++] = points->items[i];
    }
    points->count = kept;
}

static void on_time(void *context, moment to)
{
    struct chart *chart = context;
    const int64_t before = chart->slice;

    if (chart->start == NO_MOMENT)
        chart->start = to;
    while ((to - chart->start) / chart->slice >= SLICES)
        chart->slice *= 2;
    if (chart->slice != before)
        MAP_EACH (queue, &chart->depth->queues, struct queue_status)
            if (queue->chart)
                coarsen(chart, queue->chart);
}

static void record(void *context, struct queue_status *queue)
{
    const struct chart *chart = context;
    const moment now = chart->depth->now;
    const int64_t age = queue_age(queue, now),
                  values[MEASURES] = {queue->curdepth, queue->uncom, age > 0 ? age : 0};
    struct point point = {.time = now};

    if (now == NO_MOMENT || queue->first_why ||
        queue_doubt(queue)) /* the line ends where the depth is not known */
        return;
    for (size_t m = 0; m < MEASURES; m++)
        point.before[m] = point.peak[m] = point.after[m] = values[m];
    if (!queue->chart)
        queue->chart = memory_zeroed(1, sizeof(point_list));
    point_list *points = queue->chart;

    if (points->count && share_a_slice(chart, points->items[points->count - 1].time, now))
        merge(&points->items[points->count - 1], &point);
    else
        *ARRAY_PUSH(*points) = point;
}

struct depth_watcher chart_open(struct chart *chart, struct depth *depth)
{
    *chart = (struct chart){depth, NO_MOMENT, MILLISECOND};
    return (struct depth_watcher){on_time, record, record, chart};
}

void chart_finish(struct chart *chart)
{
    MAP_EACH (queue, &chart->depth->queues, struct queue_status) {
        record(chart, queue);
        if (!queue->chart)
            queue->chart = memory_zeroed(1, sizeof(point_list));
    }
}

void chart_free(struct chart *chart)
{
    MAP_EACH (queue, &chart->depth->queues, struct queue_status) {
        point_list *points = queue->chart;

        if (points)
            free(points->items);
        free(points);
    }
}
