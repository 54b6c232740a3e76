#include "route/routes.h"

#include "route/order.h"
#include "stream/queue_set.h"

struct route *routes_add_unnamed(struct routes *routes)
{
    struct route **slot = ARRAY_PUSH(routes->all);

    *slot = memory_zeroed(1, sizeof **slot);
    **slot = (struct route){.totals = NO_COUNTERS, .arrival = routes->all.count};
    return *slot;
}

struct route *routes_obtain(struct routes *routes, struct span id, bool has_times)
{
    id = map_intern(&routes->names, id);
    const uintptr_t key[] = {(uintptr_t)id.ptr, has_times};
    struct route **route = map_obtain(&routes->by_id, KEY_OF(key), sizeof(struct route *));

    if (!*route) {
        *route = routes_add_unnamed(routes);
        (*route)->id = id;
    }
    return *route;
}

uint64_t routes_new_witness(struct routes *routes)
{
    return WITNESS_REPORTS + ++routes->witnesses;
}

void route_add(struct route *route, struct activity activity)
{
    *ARRAY_PUSH(route->activities) = activity;
}

static int compare_sightings(const struct sighting *a, const struct sighting *b)
{
    if (a->witness != b->witness)
        return ORDER_OF(a->witness, b->witness);
    const int order = span_compare(a->report_id, b->report_id);

    return order ? order : ORDER_OF(a->index, b->index);
}

/* Alike activities come together, and among them those without a counter come last. */
static int compare_for_merging(const void *left, const void *right)
{
    const struct activity *a = left, *b = right;
    int order = activity_compare(a, b);

    if (order == 0)
        order = ORDER_OF(b->counters.recorded, a->counters.recorded);
    return order ? order : compare_sightings(&a->seen, &b->seen);
}

static void absorb(struct activity *kept, const struct activity *copy)
{
    kept->is_damaged = kept->is_damaged && copy->is_damaged;
    if (kept->stored_at == NOT_FOUND)
        kept->stored_at = copy->stored_at;
    free(copy->operations.items);
}

/*
 * Moves the distinct ones of `count` alike activities to `kept`, and returns their number. Two from
 * one witness (see struct sighting) happened twice; two from different witnesses are one activity
 * seen twice. `kept` may overlap the front of `alike`.
 */
static size_t merge_alike(struct activity *kept, const struct activity *alike, size_t count)
{
    size_t kept_count = 0, candidates = 0, next = 0, last = 0;
    struct activity before = {0};

    for (size_t i = 0; i < count; i++) {
        const struct activity activity = alike[i];
        const bool same_counter = i > 0 && activity.counters.recorded == before.counters.recorded;

        if (same_counter && compare_sightings(&activity.seen, &before.seen) == 0) {
            absorb(&kept[last], &activity);
            continue;
        }
        if (!same_counter)
            candidates = activity.counters.recorded == NOT_COUNTED ? 0 : kept_count;
        if (!same_counter || activity.seen.witness != before.seen.witness)
            next = candidates;
        while (next < kept_count && kept[next].seen.witness == activity.seen.witness)
            next++;
        last = next++;
        if (last < kept_count)
            absorb(&kept[last], &activity);
        else
            kept[kept_count++] = activity;
        before = activity;
    }
    return kept_count;
}

static void merge_copies(struct route *route)
{
    struct activity *all = route->activities.items;
    size_t kept = 0;

    ARRAY_SORT(route->activities, compare_for_merging);
    for (size_t start = 0, end = 0; start < route->activities.count; start = end) {
        while (end < route->activities.count && activity_compare(&all[start], &all[end]) == 0)
            end++;
        kept += merge_alike(all + kept, all + start, end - start);
    }
    route->activities.count = kept;
}

static moment start_of(const struct route *route)
{
    return operation_time(route->activities.items[0].operations.items);
}

static int compare_routes(const void *left, const void *right)
{
    const struct route *a = *(struct route *const *)left, *b = *(struct route *const *)right;
    int order = ORDER_OF(start_of(a), start_of(b));

    if (order == 0 && start_of(a) != NO_MOMENT)
        order = span_compare(a->id, b->id);
    return order ? order : ORDER_OF(a->arrival, b->arrival);
}

static void free_route(struct route *route)
{
    for (size_t i = 0; i < route->activities.count; i++)
        free(route->activities.items[i].operations.items);
    free(route->activities.items);
    free(route);
}

void routes_finish(struct routes *routes)
{
    size_t kept = 0;

    map_free(&routes->by_id);
    for (size_t i = 0; i < routes->all.count; i++) {
        struct route *route = routes->all.items[i];

        if (route->activities.count == 0) {
            free_route(route);
            continue;
        }
        merge_copies(route);
        order_activities(route->activities.items, route->activities.count);
        routes->all.items[kept++] = route;
    }
    routes->all.count = kept;
    ARRAY_SORT(routes->all, compare_routes);
}

/* Widens `times` by those of the route, and says whether the route names a queue of the set. */
static bool survey_route(const struct route *route, const struct map *queues, struct window *times)
{
    bool has_queue = false;

    for (size_t i = 0; i < route->activities.count; i++) {
        for (size_t k = 0; k < route->activities.items[i].operations.count; k++) {
            const struct route_operation *step = &route->activities.items[i].operations.items[k];
            const struct span names[] = {step->queue, step->resolved_queue, step->remote_queue,
                                         step->xmit_queue};

            window_widen(times, operation_time(step));
            for (size_t n = 0; n < COUNT_OF(names); n++)
                has_queue = has_queue || queue_set_has(queues, names[n]);
        }
    }
    return has_queue;
}

bool routes_select(struct routes *routes, const struct map *queues, struct period *window)
{
    struct window span = NO_WINDOW;
    size_t kept = 0;

    for (size_t i = 0; i < routes->all.count; i++)
        survey_route(routes->all.items[i], queues, &span);
    if (!period_settle(window, span.from, span.until))
        return false;
    for (size_t i = 0; i < routes->all.count; i++) {
        struct route *route = routes->all.items[i];
        struct window times = NO_WINDOW;

        if (survey_route(route, queues, &times) && period_overlap(window, times) != OVERLAP_NONE)
            routes->all.items[kept++] = route;
        else
            free_route(route);
    }
    routes->all.count = kept;
    return true;
}

void routes_free(struct routes *routes)
{
    for (size_t i = 0; i < routes->all.count; i++)
        free_route(routes->all.items[i]);
    free(routes->all.items);
    map_free(&routes->by_id);
    map_free(&routes->names);
}
