/*
 * A route as a list of hops, one for each operation: which hop led to it, how long that took, and
 * what is known to be absent in between.
 */
#ifndef MQLOG_ROUTE_HOPS_H
#define MQLOG_ROUTE_HOPS_H

#include "route/routes.h"

struct hop {
    size_t number; /* from 1 */
    const struct activity *activity;
    const struct route_operation *operation;

    /* The hop that handed the message over, else the one before. NULL for the first. */
    const struct hop *from;
    bool is_joined;             /* `from` did hand it over */
    bool lacks_handover;        /* it took the message from a queue or channel that no hop fed */
    const struct hop *taken_by; /* the first joined hop of another activity, a Browse aside */

    int64_t delta, elapsed; /* since `from`, and since the first time; NO_MOMENT if not known */
    int32_t missing, unrecorded, discontinuities; /* just before this hop, by the counters */
};

struct hops {
    struct hop *items;
    size_t count;
    int32_t unrecorded, discontinuities; /* somewhere on the route, beyond those of the hops */
};

/* The hops point into the route, which must have been through routes_finish. */
void hops_build(struct hops *hops, const struct route *route);
void hops_free(struct hops *hops);

static inline bool hop_starts_activity(const struct hop *hop)
{
    return hop->operation == hop->activity->operations.items;
}

/* Whether the hop's delta is time that the message spent on a queue. */
static inline bool hop_ends_wait(const struct hop *hop)
{
    return hop->is_joined && operation_is_put(hop->from->operation) &&
           (hop->operation->kind == OPERATION_GET || hop->operation->kind == OPERATION_SEND);
}

/* Whether nothing shows what became of the message after this hop. */
bool hop_is_loose_end(const struct hops *hops, const struct hop *hop);

/* For a hop that ends a wait: whether that was on a transmission queue. */
bool hop_waited_to_be_sent(const struct hop *hop);

#endif
