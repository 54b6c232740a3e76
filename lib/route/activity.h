/*
 * An activity is what one program did with a traced message, as a list of operations. Its names
 * are UTF-8, and interned, so that equal names have equal addresses.
 */
#ifndef MQLOG_ROUTE_ACTIVITY_H
#define MQLOG_ROUTE_ACTIVITY_H

#include "base/memory.h"
#include "base/moment.h"

/* The values are MQ's. Any other operation is OPERATION_OTHER, and is known by its name. */
enum operation_kind {
    OPERATION_OTHER = 0,
    OPERATION_BROWSE = 1,
    OPERATION_DISCARD = 2,
    OPERATION_GET = 3,
    OPERATION_PUT = 4,
    OPERATION_PUT_REPLY = 5,
    OPERATION_PUT_REPORT = 6,
    OPERATION_RECEIVE = 7,
    OPERATION_SEND = 8,
    OPERATION_TRANSFORM = 9,
    OPERATION_PUBLISH = 10,
    OPERATION_EXCLUDED_PUBLISH = 11,
    OPERATION_DISCARDED_PUBLISH = 12
};

struct route_operation {
    enum operation_kind kind;
    moment date;                /* its midnight, or NO_MOMENT */
    int64_t clock;              /* since midnight, or NO_MOMENT */
    struct span name, feedback; /* as dspmqrte spells them: "Put", "NotDelivered" */
    struct span qmgr, qsg, queue, resolved_queue, remote_queue, remote_qmgr;
    struct span channel, xmit_queue, topic, subscription;
};

enum { NOT_COUNTED = -1 };

/* The activity counters of a TraceRoute group. */
struct counters {
    int32_t recorded, unrecorded, discontinuities;
};

#define NO_COUNTERS ((struct counters){NOT_COUNTED, NOT_COUNTED, NOT_COUNTED})

/*
 * Where an activity was read. A "witness" is a source that lists each activity at most once: one
 * reply, one trace-route message, one run of dspmqrte, or all activity reports together.
 */
struct sighting {
    uint64_t witness;
    struct span report_id; /* the report's own MsgId */
    size_t index;          /* among the activities of its message or run */
    bool is_printed;       /* by dspmqrte */
    bool is_in_order;      /* there, `index` is the order in which they happened */
};

enum { WITNESS_REPORTS = 0 };

struct activity {
    struct span appl, description;
    ARRAY(struct route_operation) operations; /* never empty once it is in a route */
    struct counters counters;
    struct sighting seen;
    size_t stored_at; /* its place in a reply or a trace-route message, or NOT_FOUND */
    bool is_damaged;
    bool is_placed_by_time;
};

static inline bool operation_is_put(const struct route_operation *operation)
{
    return operation->kind >= OPERATION_PUT && operation->kind <= OPERATION_PUT_REPORT;
}

static inline bool operation_is_get(const struct route_operation *operation)
{
    return operation->kind == OPERATION_GET || operation->kind == OPERATION_BROWSE;
}

static inline bool operation_is_publish(const struct route_operation *operation)
{
    return operation->kind >= OPERATION_PUBLISH;
}

/* Whether it put the message on a transmission queue. */
bool operation_is_remote_put(const struct route_operation *operation);

/* The queue that really held the message. */
struct span operation_local_queue(const struct route_operation *operation);

/* The queue, channel, topic or subscription that it names. */
struct span operation_object(const struct route_operation *operation);

/* NO_MOMENT unless it has both a date and a time. */
moment operation_time(const struct route_operation *operation);

/* NO_MOMENT unless both have a time. Without dates, they are taken to be under 12 hours apart. */
int64_t time_between(const struct route_operation *from, const struct route_operation *to);

/* Adds seconds with MQ's two decimals, or nothing for NO_MOMENT. */
void delay_add(struct buf *out, int64_t delay);

/* The first operation of a kind, or NULL. */
const struct route_operation *activity_find(const struct activity *activity,
                                            enum operation_kind kind);

/* Orders by what was done, and when. It ignores the counters and the sighting. */
int activity_compare(const struct activity *a, const struct activity *b);

#endif
