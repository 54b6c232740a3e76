#include "route/run.h"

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
};

static bool belongs(const struct stretch *stretch, const struct printed *printed)
{
    const struct traced *traced = &printed->traced;
    const bool is_first_put = operation_is_put(printed->activity.operations.items);

    if (stretch->id.len == 0 || traced->msgid.len == 0)
        return !(is_first_put && stretch->has_first_put);
    if (span_equal(traced->msgid, stretch->id))
        return true;
    /* A transmission or a publication has a MsgId of its own. */
    return !is_first_put && (span_equal(traced->correlid, stretch->id) || stretch->has_published);
}

/* dspmqrte puts one message in a run, so a run with two has been pasted together. */
static bool starts_two_routes(const struct run *run)
{
    const struct printed *first = NULL;

    for (size_t i = 0; i < run->printed.count; i++) {
        const struct printed *printed = &run->printed.items[i];

        if (!operation_is_put(printed->activity.operations.items) || !printed->traced.msgid.len)
            continue;
        if (!first)
            first = printed;
        else if (span_equal(printed->activity.appl, first->activity.appl) &&
                 !span_equal(printed->traced.msgid, first->traced.msgid))
            return true;
    }
    return false;
}

static struct stretch find_stretch(const struct run *run, size_t start, bool is_one_route)
{
    struct stretch stretch = {.end = start};

    for (; stretch.end < run->printed.count; stretch.end++) {
        const struct printed *printed = &run->printed.items[stretch.end];

        if (!is_one_route && !belongs(&stretch, printed))
            break;
        if (stretch.id.len == 0)
            stretch.id = printed->traced.msgid;
        stretch.has_first_put |= operation_is_put(printed->activity.operations.items);
        stretch.has_published |= publishes(&printed->activity);
    }
    if (stretch.id.len == 0)
        stretch.id = run->requested_id;
    return stretch;
}

void run_finish(struct run *run)
{
    const bool has_times = any_has_time(run);
    const bool is_one_route = run->was_announced && !starts_two_routes(run);
    const uint64_t witness = routes_new_witness(run->routes);

    if (run->printed.count && !has_times)
        warning(&run->place, "this output has no times, so the delays are unknown: "
                             "dspmqrte -v all prints them");
    for (size_t at = 0; at < run->printed.count;) {
        const struct stretch stretch = find_stretch(run, at, is_one_route);
        struct route *route = stretch.id.len ? routes_obtain(run->routes, stretch.id, has_times)
                                             : routes_add_unnamed(run->routes);

        route->may_lack_activities |= run->is_cut;
        for (; at < stretch.end; at++) {
            struct activity activity = run->printed.items[at].activity;

            activity.seen = (struct sighting){.witness = witness, .index = at, .is_printed = true};
            route_add(route, activity);
        }
    }
    free(run->printed.items);
    *run = (struct run){.routes = run->routes};
}
