/* The queues of one log. A queue is its Qid where the dump gives one, and its name is a label. */
#ifndef MQLOG_MODEL_QUEUES_H
#define MQLOG_MODEL_QUEUES_H

#include "base/map.h"
#include "log/facts.h"

/*
 * A running total of the log that was missing or not understood. The difference between two
 * readings is what could have happened between them without being seen.
 */
struct unseen {
    uint64_t bytes;
    uint64_t puts; /* how many of the stretches had room for a put */
};

/* The same, with the latest stretch's place and cause. */
struct blind_spots {
    struct unseen total;
    uint64_t last_pos;
    enum why why;
};

struct queue_name {
    struct queue *queue; /* the latest to bear it */
    bool is_shared;      /* two queues bear it at once, so it is no real name */
};

struct queue {
    struct queue_name *name; /* NULL if it has none */
    struct span unnamed;     /* "qid:HASH.COUNTER"; empty if it has no Qid */
    struct list stays;
    struct blind_spots blind;
    uint64_t displaced, stray_gets; /* puts that found their slot taken, and gets an empty one */
    uint64_t unreadable;            /* messages in its slots whose headers could not be read */
    uint64_t possible_copy;         /* the latest put that may be a compaction copy of such a one */
    bool is_deleted;                /* or only cleared: both are a PURGE row */
    void *view;                     /* for the model's user */
    struct link link, in_without_qid;
};

/* All zeros is empty. */
struct queues {
    struct list all, without_qid;
    struct map by_qid, by_name;
    struct buf key;
};

/* Adds a queue that has no name yet. `unnamed` is as in struct queue. */
struct queue *queues_add(struct queues *queues, struct span unnamed);

/* Finds the row's queue, or adds it. NULL if the row has none. */
struct queue *queues_find(struct queues *queues, const struct row_facts *facts);

/* Whether one of them has the Qid of a queue of another log or, if that has none, its name. */
bool queues_have_one_like(const struct queues *queues, const struct queue *queue);
void queues_free(struct queues *queues);

/* As the `queue` column has it. Empty for NULL. */
static inline struct span queue_label(const struct queue *queue)
{
    return !queue ? NO_SPAN : queue->name ? map_key(queue->name) : queue->unnamed;
}

#endif
