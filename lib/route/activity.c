#include "route/activity.h"

bool operation_is_remote_put(const struct route_operation *operation)
{
    return operation_is_put(operation) && operation->remote_qmgr.len &&
           !span_equal(operation->remote_qmgr, operation->qmgr);
}

struct span operation_local_queue(const struct route_operation *operation)
{
    return operation->resolved_queue.len ? operation->resolved_queue : operation->queue;
}

struct span operation_object(const struct route_operation *operation)
{
    const bool on_channel =
        operation->kind == OPERATION_SEND || operation->kind == OPERATION_RECEIVE;
    const struct span choices[] = {on_channel ? operation->channel : operation->queue,
                                   operation->topic, operation->resolved_queue, operation->channel,
                                   operation->subscription};

    for (size_t i = 0; i < COUNT_OF(choices); i++)
        if (choices[i].len)
            return choices[i];
    return NO_SPAN;
}

moment operation_time(const struct route_operation *operation)
{
    if (operation->date == NO_MOMENT || operation->clock == NO_MOMENT)
        return NO_MOMENT;
    return operation->date + operation->clock;
}

int64_t time_between(const struct route_operation *from, const struct route_operation *to)
{
    if (from->clock == NO_MOMENT || to->clock == NO_MOMENT)
        return NO_MOMENT;
    const int64_t by_clock = to->clock - from->clock;

    if (from->date == NO_MOMENT || to->date == NO_MOMENT)
        return by_clock - moment_floor(by_clock + DAY / 2, DAY);
    return to->date - from->date + by_clock;
}

void delay_add(struct buf *out, int64_t delay)
{
    /* Drop the digits past hundredths first, or a tiny negative delay would print as -0.00. */
    if (delay != NO_MOMENT)
        seconds_add(out, delay - delay % (10 * MILLISECOND), 2);
}

const struct route_operation *activity_find(const struct activity *activity,
                                            enum operation_kind kind)
{
    for (size_t i = 0; i < activity->operations.count; i++)
        if (activity->operations.items[i].kind == kind)
            return &activity->operations.items[i];
    return NULL;
}

static int compare_operations(const struct route_operation *a, const struct route_operation *b)
{
    const struct span names[][2] = {
        {a->qmgr, b->qmgr},
        {a->name, b->name},
        {a->queue, b->queue},
        {a->resolved_queue, b->resolved_queue},
        {a->remote_queue, b->remote_queue},
        {a->remote_qmgr, b->remote_qmgr},
        {a->channel, b->channel},
        {a->topic, b->topic},
        {a->subscription, b->subscription},
        {a->feedback, b->feedback},
    };
    int order = a->date != b->date ? ORDER_OF(a->date, b->date) : ORDER_OF(a->clock, b->clock);

    for (size_t i = 0; order == 0 && i < COUNT_OF(names); i++)
        order = span_compare(names[i][0], names[i][1]);
    return order;
}

int activity_compare(const struct activity *a, const struct activity *b)
{
    const size_t shared = smaller(a->operations.count, b->operations.count);
    int order = 0;

    for (size_t i = 0; order == 0 && i < shared; i++)
        order = compare_operations(&a->operations.items[i], &b->operations.items[i]);
    if (order == 0)
        order = ORDER_OF(a->operations.count, b->operations.count);
    if (order == 0)
        order = span_compare(a->appl, b->appl);
    return order ? order : span_compare(a->description, b->description);
}
