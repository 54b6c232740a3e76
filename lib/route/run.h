/*
 * Gathers the activities that dspmqrte printed, and decides which route they belong to. A run that
 * traces one message is one route. In any other text, the ids and the first Put of each route tell
 * the routes apart.
 */
#ifndef MQLOG_ROUTE_RUN_H
#define MQLOG_ROUTE_RUN_H

#include "route/draft.h"
#include "route/routes.h"

struct printed {
    struct activity activity;
    struct traced traced;
};

/* Set `routes`, and zero the rest. */
struct run {
    struct routes *routes;
    bool was_announced;       /* by AMQ8653 */
    bool traces_one;          /* its options were read, and have no -i 0 */
    bool is_cut;              /* it was announced, but AMQ8652 never came */
    bool is_unordered;        /* dspmqrte could not place some activity (AMQ8660) */
    struct place place;       /* where it starts */
    struct span requested_id; /* the value of dspmqrte -i */
    ARRAY(struct printed) printed;
};

/* Takes over the draft's activity, which must have an operation. */
void run_add(struct run *run, struct draft *draft);

/* Moves the activities to their routes, and leaves the run empty. */
void run_finish(struct run *run);

#endif
