#include "route/run.h"

#include "route/junction.h"

void run_add(struct run *run, struct draft *draft)
{
    struct printed *printed = ARRAY_PUSH(run->printed);

    if (!run->place.file)
        run->place = *draft->place;
    printed->traced = draft_traced(draft);
    printed->activity = draft_finish(draft);
}

static bool any_has_time(const struct run *run)
{
    for (size_t i = 0; i < run->printed.count; i++) {
        const struct activity *activity = &run->printed.items[i].activity;

        for (size_t j = 0; j < activity->operations.count; j++)
            if (activity->operations.items[j].clock != NO_MOMENT)
                return true;
    }
    return false;
}

static bool publishes(const struct activity *activity)
{
    for (size_t i = 0; i < activity->operations.count; i++)
        if (activity->operations.items[i].topic.len ||
            operation_is_publish(&activity->operations.items[i]))
            return true;
    return false;
}

/* A stretch of activities that belong together. */
struct stretch {
    size_t end;
    struct span id;
    bool has_first_put, has_published;
    struct map exits; /* the junction keys at which it left the message */
};

static void add_exits(struct stretch *stretch, const struct activity *activity)
{
    for (size_t i = 0; i < activity->operations.count; i++) {
        const struct junction exit = junction_out_of(&activity->operations.items[i]);

        for (size_t key = 0; key < exit.count; key++)
            map_obtain(&stretch->exits, KEY_OF(exit.keys[key]), 0);
    }
}

/* Whether it takes a message from where the stretch left one, or does not say where from. */
static bool carries_on(const struct stretch *stretch, const struct activity *activity)
{
    const struct junction entrance = junction_into(activity);

    for (size_t key = 0; key < entrance.count; key++)
        if (map_find(&stretch->exits, KEY_OF(entrance.keys[key])))
            return true;
    return entrance.count == 0;
}

static bool holds_any_message(const struct run *run)
{
    return run->was_announced && !run->traces_one;
}

static bool belongs(const struct run *run, const struct stretch *stretch,
                    const struct printed *printed)
{
    const struct traced *traced = &printed->traced;
    const bool is_first_put = operation_is_put(printed->activity.operations.items);

    if (stretch->id.len == 0 || traced->msgid.len == 0)
        return !(is_first_put && stretch->has_first_put);
    if (span_equal(traced->msgid, stretch->id))
        return true;
    /* A transmission or a publication has a MsgId of its own, but so has any message of -i 0. */
    return !is_first_put && !holds_any_message(run) &&
           ((!traced->format.len && span_equal(traced->correlid, stretch->id)) ||
            (stretch->has_published && carries_on(stretch, &printed->activity)));
}

/* Unless the id of -i is a traced MsgId, it is a CorrelId that many messages may have passed on. */
static bool may_share_requested_id(const struct run *run)
{
    for (size_t i = 0; i < run->printed.count; i++)
        if (span_equal(run->printed.items[i].traced.msgid, run->requested_id))
            return false;
    return run->requested_id.len > 0;
}

/* Runs may have been pasted together, and several messages may share the CorrelId of -i. */
static bool starts_two_routes(const struct run *run)
{
    const struct printed *first = NULL;
    bool has_published = false;

    for (size_t i = 0; i < run->printed.count; i++) {
        const struct printed *printed = &run->printed.items[i];

        has_published |= publishes(&printed->activity);
        if (!operation_is_put(printed->activity.operations.items) || !printed->traced.msgid.len)
            continue;
        if (!first)
            first = printed;
        else if (!span_equal(printed->traced.msgid, first->traced.msgid) &&
                 (span_equal(printed->activity.appl, first->activity.appl) ||
                  (run->requested_id.len && !has_published)))
            return true;
    }
    return false;
}

static bool any_lacks_id(const struct run *run)
{
    for (size_t i = 0; i < run->printed.count; i++)
        if (!run->printed.items[i].traced.msgid.len)
            return true;
    return false;
}

static struct stretch find_stretch(const struct run *run, size_t start, bool is_one_route)
{
    struct stretch stretch = {.end = start};

    for (; stretch.end < run->printed.count; stretch.end++) {
        const struct printed *printed = &run->printed.items[stretch.end];

        if (!is_one_route && !belongs(run, &stretch, printed))
            break;
        if (stretch.id.len == 0)
            stretch.id = printed->traced.msgid;
        stretch.has_first_put |= operation_is_put(printed->activity.operations.items);
        stretch.has_published |= publishes(&printed->activity);
        add_exits(&stretch, &printed->activity);
    }
    map_free(&stretch.exits);
    if (stretch.id.len == 0)
        stretch.id = run->requested_id;
    return stretch;
}

void run_finish(struct run *run)
{
    const bool has_times = any_has_time(run);
    const bool is_one_route =
        run->traces_one && !may_share_requested_id(run) && !starts_two_routes(run);
    const uint64_t witness = routes_new_witness(run->routes);

    if (run->printed.count && !has_times)
        warning(&run->place, "this output has no times, so the delays are unknown: "
                             "dspmqrte -v all prints them");
    if (holds_any_message(run) && any_lacks_id(run))
        warning(&run->place, "this run may hold several messages: an activity without a MsgId is "
                             "shown with its neighbours, which may be of another message");
    for (size_t at = 0; at < run->printed.count;) {
        const struct stretch stretch = find_stretch(run, at, is_one_route);
        struct route *route = stretch.id.len ? routes_obtain(run->routes, stretch.id, has_times)
                                             : routes_add_unnamed(run->routes);

        route->may_lack_activities |= run->is_cut;
        for (; at < stretch.end; at++) {
            struct activity activity = run->printed.items[at].activity;

            activity.seen = (struct sighting){.witness = witness,
                                              .index = at,
                                              .is_printed = true,
                                              .is_in_order = !(run->is_unordered && has_times)};
            route_add(route, activity);
        }
    }
    free(run->printed.items);
    *run = (struct run){.routes = run->routes};
}
