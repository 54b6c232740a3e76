/* The time across an SVG chart, with ticks at round times in the zone of base/zone.h. */
#ifndef MQLOG_CHART_TIME_AXIS_H
#define MQLOG_CHART_TIME_AXIS_H

#include "base/moment.h"

struct time_axis {
    moment start;
    int64_t length;  /* more than 0 */
    int left, width; /* in pixels */
};

int time_axis_x(const struct time_axis *axis, moment time);

/* Draws a line from `top` to `bottom` at each tick, and its time below that. */
void time_axis_draw(const struct time_axis *axis, struct buf *out, int top, int bottom);

#endif
