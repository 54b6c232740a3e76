/* A queue of one log, as the overview counts them: dynamic queues with one stem are one. */
#ifndef MQLOG_OVERVIEW_SITE_H
#define MQLOG_OVERVIEW_SITE_H

#include "ledger/ledger.h"

/* A shorter time without a get is not noted. */
#define SHORTEST_SILENCE MINUTE

struct site {
    size_t number;
    const struct log *log;
    struct span name; /* escaped; a stem ends in * */
    bool is_dynamic, is_system;
    bool is_chosen; /* by -q */
    bool has_dead_letters;
    uint64_t puts;

    moment last_get;               /* its latest possible time; at first, the start of the log */
    ARRAY(struct window) silences; /* the times in which surely nothing was got, in order */
};

/* Set the first member, and zero the rest. */
struct sites {
    const struct map *chosen; /* a queue set */

    struct map all;
    struct buf key;
};

/* Gives the model's queue its site, if it has none yet. NULL stands for a queue without a name. */
struct site *sites_enter(struct sites *sites, const struct log *log, struct queue *queue);
void sites_free(struct sites *sites);

static inline struct site *site_of(const struct queue *queue)
{
    return queue->view;
}

/* Whether it is normal there for messages to expire or be purged. */
static inline bool site_discards_routinely(const struct site *site)
{
    return site->is_system || site->is_dynamic;
}

void site_note_get(struct site *site, struct window time);

/* Adds a queue's name or, for a dynamic queue, its stem and a *. Returns whether it is dynamic. */
bool queue_stem_add(struct buf *out, struct span name);

#endif
