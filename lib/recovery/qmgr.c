#include "recovery/distributed.h"

struct qmgr *qmgr_obtain(struct map *qmgrs, struct span name)
{
    return map_obtain(qmgrs, span_first(name, QMGR_NAME_SIZE - 1), sizeof(struct qmgr));
}

void qmgr_add(struct qmgr *qmgr, struct log_fact fact)
{
    fact.text = map_intern(&qmgr->texts, fact.text);
    *ARRAY_PUSH(qmgr->facts) = fact;
}

static void release(struct qmgr *qmgr)
{
    map_free(&qmgr->texts);
    free(qmgr->facts.items);
}

void qmgrs_free(struct map *qmgrs)
{
    MAP_EACH (qmgr, qmgrs, struct qmgr)
        release(qmgr);
    map_free(qmgrs);
}

void qmgrs_settle(struct map *qmgrs)
{
    struct qmgr *nameless = map_find(qmgrs, NO_SPAN), *first = map_first(qmgrs);

    if (!nameless || map_count(qmgrs) != 2)
        return;
    for (size_t i = 0; i < nameless->facts.count; i++)
        qmgr_add(first == nameless ? map_next(first) : first, nameless->facts.items[i]);
    release(nameless);
    map_remove(qmgrs, nameless);
}
