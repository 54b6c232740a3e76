/*
 * Where one activity hands the message to the next: a channel between a Send and a Receive, a
 * queue between a Put and a Get, or a topic between a Put and a Publish. Two activities meet when
 * an exit of one and the entrance of the other have a key in common.
 */
#ifndef MQLOG_ROUTE_JUNCTION_H
#define MQLOG_ROUTE_JUNCTION_H

#include "route/activity.h"

/* For KEY_OF. The names in it are the addresses of interned ones. */
struct junction_key {
    uintptr_t kind, object, qmgr, bound_for;
};

/* The most exact key comes first. There are none where nothing is handed over. */
struct junction {
    struct junction_key keys[3];
    size_t count;
};

struct junction junction_into(const struct activity *activity);
struct junction junction_out_of(const struct route_operation *operation);

#endif
