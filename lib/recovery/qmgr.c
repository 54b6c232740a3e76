#include "recovery/qmgr.h"

struct qmgr *qmgr_obtain(struct map *qmgrs, struct span name)
{
    struct qmgr *qmgr = map_find(qmgrs, name);

    if (!qmgr) {
        qmgr = map_add(qmgrs, name, sizeof *qmgr);
        qmgr->name = map_key(qmgr);
        for (size_t i = 0; i < MARK_COUNT; i++)
            qmgr->marks[i] = (struct extent_mention){NO_EXTENT, NO_MOMENT};
    }
    return qmgr;
}

static void release(struct qmgr *qmgr)
{
    map_free(&qmgr->queues);
    free(qmgr->troubles.items);
}

void qmgrs_free(struct map *qmgrs)
{
    MAP_EACH (qmgr, qmgrs, struct qmgr)
        release(qmgr);
    map_free(qmgrs);
}

/* Times come first, since a queue manager that is made again starts its numbers again. */
static bool is_newer(struct extent_mention a, struct extent_mention b)
{
    if (a.number == NO_EXTENT || b.number == NO_EXTENT)
        return a.number != NO_EXTENT;
    if (a.when != NO_MOMENT && b.when != NO_MOMENT && a.when != b.when)
        return a.when > b.when;
    return extent_is_older(b.number, a.number);
}

void qmgr_mark(struct qmgr *qmgr, enum log_mark mark, struct extent_mention sighting)
{
    if (is_newer(sighting, qmgr->marks[mark])) {
        qmgr->marks[mark] = sighting;
        qmgr->megabytes[mark] = 0;
    }
}

void qmgr_add_queue(struct qmgr *qmgr, struct span queue, extent needs)
{
    extent *known = map_find(&qmgr->queues, queue);

    if (!known)
        *(extent *)map_add(&qmgr->queues, queue, sizeof needs) = needs;
    else if (extent_is_older(*known, needs))
        *known = needs;
}

static void merge(struct qmgr *into, const struct qmgr *from)
{
    for (enum log_mark mark = 0; mark < MARK_COUNT; mark++)
        qmgr_mark(into, mark, from->marks[mark]);
    if (!into->extent_kilobytes)
        into->extent_kilobytes = from->extent_kilobytes;
    if (!into->damaged_line)
        into->damaged_line = from->damaged_line;
    into->circular = into->circular || from->circular;
    MAP_EACH (needs, &from->queues, const extent)
        qmgr_add_queue(into, map_key(needs), *needs);
    for (size_t i = 0; i < from->troubles.count; i++)
        *ARRAY_PUSH(into->troubles) = from->troubles.items[i];
}

void qmgrs_settle(struct map *qmgrs)
{
    struct qmgr *nameless = map_find(qmgrs, NO_SPAN), *first = map_first(qmgrs);

    if (!nameless || map_count(qmgrs) != 2)
        return;
    merge(first == nameless ? map_next(first) : first, nameless);
    release(nameless);
    map_remove(qmgrs, nameless);
}
