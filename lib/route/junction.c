#include "route/junction.h"

enum key_kind { CHANNEL_TO, CHANNEL_FROM, CHANNEL, QUEUE, SHARED_QUEUE, TOPIC };

static void add_key(struct junction *junction, enum key_kind kind, struct span object,
                    struct span qmgr, struct span bound_for)
{
    junction->keys[junction->count++] = (struct junction_key){
        kind, (uintptr_t)object.ptr, (uintptr_t)qmgr.ptr, (uintptr_t)bound_for.ptr};
}

/* A cluster transmission queue serves many channels, so the best key has the destination too. */
static void add_queue(struct junction *junction, const struct route_operation *operation,
                      struct span queue, struct span bound_for)
{
    if (bound_for.len)
        add_key(junction, QUEUE, queue, operation->qmgr, bound_for);
    add_key(junction, QUEUE, queue, operation->qmgr, NO_SPAN);
    if (operation->qsg.len)
        add_key(junction, SHARED_QUEUE, queue, operation->qsg, NO_SPAN);
}

/* A sender may know its partner by the name of a queue sharing group, so either end can match. */
static void add_channel(struct junction *junction, struct span channel, struct span from,
                        struct span to)
{
    if (to.len)
        add_key(junction, CHANNEL_TO, channel, to, NO_SPAN);
    if (from.len)
        add_key(junction, CHANNEL_FROM, channel, from, NO_SPAN);
}

struct junction junction_into(const struct activity *activity)
{
    const struct route_operation *first = activity->operations.items;
    const struct route_operation *send = activity_find(activity, OPERATION_SEND);
    struct junction junction = {0};

    if (first->kind == OPERATION_RECEIVE) {
        add_channel(&junction, first->channel, first->remote_qmgr, first->qmgr);
        add_key(&junction, CHANNEL, first->channel, NO_SPAN, NO_SPAN);
    } else if (operation_is_get(first)) {
        add_queue(&junction, first, operation_local_queue(first),
                  send ? send->remote_qmgr : NO_SPAN);
    } else if (first->kind == OPERATION_SEND && first->xmit_queue.len) {
        add_queue(&junction, first, first->xmit_queue, first->remote_qmgr);
    } else if (operation_is_publish(first)) {
        add_key(&junction, TOPIC, NO_SPAN, first->qmgr, NO_SPAN);
    }
    return junction;
}

struct junction junction_out_of(const struct route_operation *operation)
{
    const struct span queue = operation_local_queue(operation);
    struct junction junction = {0};

    if (operation->kind == OPERATION_SEND) {
        add_channel(&junction, operation->channel, operation->qmgr, operation->remote_qmgr);
        if (operation->remote_qmgr.len == 0)
            add_key(&junction, CHANNEL, operation->channel, NO_SPAN, NO_SPAN);
    } else if (operation_is_put(operation) && operation->topic.len) {
        add_key(&junction, TOPIC, NO_SPAN, operation->qmgr, NO_SPAN);
    } else if (operation_is_put(operation)) {
        add_queue(&junction, operation, queue, operation->remote_qmgr);
    }
    return junction;
}
