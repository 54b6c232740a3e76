#include "overview/gauge.h"

static void drop_soonest(struct gauge *gauge)
{
    uint64_t *heap = gauge->leaving.items;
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

/* `left` is 0 for a message that stays. */
static uint64_t add(struct gauge *gauge, uint64_t put, uint64_t left)
{
    while (gauge->leaving.count && gauge->leaving.items[0] < put)
        drop_soonest(gauge);
    if (left == 0)
        return ++gauge->staying + gauge->leaving.count;
    size_t at = gauge->leaving.count;

    *ARRAY_PUSH(gauge->leaving) = left;
    for (uint64_t *heap = gauge->leaving.items; at && heap[(at - 1) / 2] > left; at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    gauge->leaving.items[at] = left;
    return gauge->staying + gauge->leaving.count;
}

uint64_t gauge_add_older(struct gauge *gauge, const struct stray_get *get)
{
    return add(gauge, 0, get->pos);
}

uint64_t gauge_add_stay(struct gauge *gauge, const struct ledger_entry *stay)
{
    const uint64_t undone = stay->put.end_pos ? stay->put.end_pos : stay->put.pos;

    return add(gauge, stay->put.pos, stay->fate == FATE_PUT_ROLLEDBACK ? undone : stay->get.pos);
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
