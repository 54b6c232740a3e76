/*
 * Queue status reduced to a few hundred points a queue, however long the log is. Time is cut into
 * equal slices, which double as it goes on, and each slice keeps its peaks.
 */
#ifndef MQLOG_DEPTH_CHART_H
#define MQLOG_DEPTH_CHART_H

#include "depth/status.h"

enum measure { MEASURE_CURDEPTH, MEASURE_UNCOM, MEASURE_MSGAGE, MEASURES };

/* An age is in microseconds, and is 0 where it is not known. */
struct point {
    moment time;
    int64_t before[MEASURES], peak[MEASURES], after[MEASURES];
};

typedef ARRAY(struct point) point_list;

struct chart {
    struct depth *depth;
    moment start;
    int64_t slice;
};

struct depth_watcher chart_open(struct chart *chart, struct depth *depth);

/* Gives every queue a last point, at the end of the dump. */
void chart_finish(struct chart *chart);
void chart_free(struct chart *chart);

static inline const point_list *chart_points(const struct queue_status *queue)
{
    return queue->chart;
}

#endif
