/*
 * Puts the activities of one route in the order in which they happened. The evidence, strongest
 * first: RecordedActivities; the order stored in a reply; the junctions between activities; and
 * last the time, since each queue manager has its own clock. In one run of dspmqrte, the order of
 * printing stands in for the time.
 */
#ifndef MQLOG_ROUTE_ORDER_H
#define MQLOG_ROUTE_ORDER_H

#include "route/activity.h"

/* Also sets `is_placed_by_time`. `count` must not be 0. */
void order_activities(struct activity *activities, size_t count);

#endif
