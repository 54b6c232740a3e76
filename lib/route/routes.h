/*
 * All the routes in the input. The readers add activities in any order. routes_finish then counts
 * each activity once, however often it was seen, and puts everything in order.
 */
#ifndef MQLOG_ROUTE_ROUTES_H
#define MQLOG_ROUTE_ROUTES_H

#include "base/map.h"
#include "route/activity.h"
#include "stream/period.h"

struct route {
    struct span id; /* the traced MsgId in lower-case hex; empty if nothing gave it */
    ARRAY(struct activity) activities;
    struct counters totals;   /* the highest in any copy of the trace-route message */
    bool may_lack_activities; /* a message or a text about it could not be read to its end */
    size_t arrival;           /* among the routes */
};

/* All zeros is empty. */
struct routes {
    struct map names;
    struct map by_id;
    ARRAY(struct route *) all; /* after routes_finish, those with activities, earliest first */
    uint64_t witnesses;
};

/* Finds or adds the route. Activities that have no times cannot be matched with those that do. */
struct route *routes_obtain(struct routes *routes, struct span id, bool has_times);

/* Adds a route that nothing else will join. */
struct route *routes_add_unnamed(struct routes *routes);

/* A number for struct sighting. */
uint64_t routes_new_witness(struct routes *routes);

/* Takes over the activity, which must have an operation. */
void route_add(struct route *route, struct activity activity);

void routes_finish(struct routes *routes);

/*
 * After that, keeps only the routes that name a queue of the set, and may have been under way in
 * the window. False, with a failure reported, if the window is not valid.
 */
MUST_CHECK bool routes_select(struct routes *routes, const struct map *queues,
                              struct period *window);
void routes_free(struct routes *routes);

#endif
