#include "route/hops.h"

#include "route/junction.h"

/* With this many activities missing, the message may have left a junction and come back to it. */
enum { ROUND_TRIP = 4 };

struct hop_builder {
    struct hops *hops;
    struct map exits;  /* the latest hop at each junction key */
    int32_t recorded;  /* the last counter seen */
    int64_t uncounted; /* activities since then */
    const struct route_operation *start;
};

/* A Put to a remote queue does not always say which transmission queue it resolved to. */
static bool may_have_fed(const struct route_operation *put, const struct route_operation *get)
{
    return operation_is_put(put) && operation_is_get(get) && put->resolved_queue.len == 0 &&
           span_equal(put->qmgr, get->qmgr);
}

static struct hop *find_handover(const struct hop_builder *builder, const struct junction *entrance,
                                 struct hop *hop)
{
    for (size_t key = 0; key < entrance->count; key++) {
        struct hop **exit = map_find(&builder->exits, KEY_OF(entrance->keys[key]));

        if (exit)
            return *exit;
    }
    return hop->from && hop->missing == 0 && may_have_fed(hop[-1].operation, hop->operation)
               ? hop - 1
               : NULL;
}

/* Activities skipped by the counter. It may start at 0 or 1, so none is missing before a 1. */
static int32_t count_missing(struct hop_builder *builder, const struct activity *activity)
{
    const int32_t recorded = activity->counters.recorded;

    if (recorded == NOT_COUNTED) {
        builder->uncounted++;
        return 0;
    }
    const int64_t missing = (int64_t)recorded - builder->recorded - 1 - builder->uncounted;

    builder->recorded = recorded;
    builder->uncounted = 0;
    return missing > 0 ? (int32_t)missing : 0;
}

static int32_t rise(int32_t before, int32_t after)
{
    return before != NOT_COUNTED && after > before ? after - before : 0;
}

static void join_activity(struct hop_builder *builder, struct hop *hop)
{
    const struct junction entrance = junction_into(hop->activity);

    hop->missing = count_missing(builder, hop->activity);
    struct hop *handover = find_handover(builder, &entrance, hop);

    if (handover)
        hop->from = handover;
    const struct counters before = hop->from ? hop->from->activity->counters : (struct counters){0};

    hop->unrecorded = rise(before.unrecorded, hop->activity->counters.unrecorded);
    hop->discontinuities = rise(before.discontinuities, hop->activity->counters.discontinuities);
    hop->lacks_handover = entrance.count && !handover;
    hop->is_joined = handover && hop->missing < ROUND_TRIP;
    if (hop->is_joined && !handover->taken_by && hop->operation->kind != OPERATION_BROWSE)
        handover->taken_by = hop;
}

static void add_hop(struct hop_builder *builder, const struct activity *activity,
                    const struct route_operation *operation)
{
    struct hop *hop = &builder->hops->items[builder->hops->count++];
    const struct junction exit = junction_out_of(operation);

    *hop = (struct hop){.number = builder->hops->count,
                        .activity = activity,
                        .operation = operation,
                        .from = builder->hops->count > 1 ? hop - 1 : NULL,
                        .is_joined = true};
    if (hop_starts_activity(hop))
        join_activity(builder, hop);
    if (!builder->start && operation->clock != NO_MOMENT)
        builder->start = operation;
    hop->delta = hop->from ? time_between(hop->from->operation, operation) : NO_MOMENT;
    hop->elapsed = builder->start ? time_between(builder->start, operation) : NO_MOMENT;
    for (size_t key = 0; key < exit.count; key++) {
        struct hop **latest =
            map_obtain(&builder->exits, KEY_OF(exit.keys[key]), sizeof(struct hop *));

        *latest = hop;
    }
}

/* A trace-route message has totals, even where its activities have no counters. */
static void count_unplaced(struct hops *hops, struct counters totals)
{
    hops->unrecorded = rise(0, totals.unrecorded);
    hops->discontinuities = rise(0, totals.discontinuities);
    for (size_t i = 0; i < hops->count; i++) {
        hops->unrecorded = rise(hops->items[i].unrecorded, hops->unrecorded);
        hops->discontinuities = rise(hops->items[i].discontinuities, hops->discontinuities);
    }
}

void hops_build(struct hops *hops, const struct route *route)
{
    const struct activity *activities = route->activities.items;
    struct hop_builder builder = {.hops = hops};
    size_t count = 0;

    for (size_t i = 0; i < route->activities.count; i++)
        count += activities[i].operations.count;
    *hops = (struct hops){.items = memory_zeroed(count, sizeof *hops->items)};
    for (size_t i = 0; i < route->activities.count; i++)
        for (size_t j = 0; j < activities[i].operations.count; j++)
            add_hop(&builder, &activities[i], &activities[i].operations.items[j]);
    count_unplaced(hops, route->totals);
    map_free(&builder.exits);
}

void hops_free(struct hops *hops)
{
    free(hops->items);
}

static bool follows_gap(const struct hop *hop)
{
    return hop->missing || hop->unrecorded || hop->discontinuities || hop->lacks_handover;
}

bool hop_is_loose_end(const struct hops *hops, const struct hop *hop)
{
    const struct hop *next = hop->number < hops->count ? hop + 1 : NULL;

    /* Where the next hop tells of a gap, the message did go on. */
    return !hop->taken_by &&
           !(next && next->from == hop && (follows_gap(next) || hop_ends_wait(next)));
}

bool hop_waited_to_be_sent(const struct hop *hop)
{
    const struct route_operation *next = hop->operation + 1;
    const bool has_next = next < hop->activity->operations.items + hop->activity->operations.count;

    return operation_is_remote_put(hop->from->operation) ||
           hop->operation->kind == OPERATION_SEND || (has_next && next->kind == OPERATION_SEND);
}
