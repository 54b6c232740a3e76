#include "overview/gauge.h"

static void drop_soonest(struct gauge *gauge)
{
    moment *heap = gauge->leaving.items;
    const size_t count = --gauge->leaving.count;
    size_t at = 0;

    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && heap[child + 1] < heap[child];
        if (heap[count] <= heap[child])
            break;
        heap[at] = heap[child];
    }
    heap[at] = heap[count];
}

uint64_t gauge_add(struct gauge *gauge, moment put, moment left)
{
    while (gauge->leaving.count && gauge->leaving.items[0] < put)
        drop_soonest(gauge);
    if (left == NEVER)
        return ++gauge->staying + gauge->leaving.count;
    size_t at = gauge->leaving.count;

    *ARRAY_PUSH(gauge->leaving) = left;
    for (moment *heap = gauge->leaving.items; at && heap[(at - 1) / 2] > left; at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    gauge->leaving.items[at] = left;
    return gauge->staying + gauge->leaving.count;
}

void gauge_free(struct gauge *gauge)
{
    free(gauge->leaving.items);
    *gauge = (struct gauge){0};
}

moment time_of_leaving(const struct ledger_entry *stay)
{
    if (stay->is_from_file || stay->put.time.from == NO_MOMENT)
        return NO_MOMENT;
    if (stay->fate == FATE_PUT_ROLLEDBACK)
        return stay->put.end_pos ? stay->put.end_time.from : stay->put.time.from;
    if (stay->fate == FATE_UNKNOWN && stay->why != WHY_CUT)
        return NO_MOMENT;
    return stay->get.pos ? stay->get.time.from : NEVER;
}
