/*
 * The queues of one log. A record can give a queue's name, its Qid (MQ's own id for it, a hash and
 * a counter), or both. The Qid tells queues apart wherever the dump gives one, since a name can be
 * missing, or can pass to a new queue.
 */
#ifndef MQLOG_MODEL_QUEUES_H
#define MQLOG_MODEL_QUEUES_H

#include "base/map.h"
#include "log/streams.h"

/*
 * A running total of unseen log, which is log that was missing or not understood. Compare the
 * totals at two moments to learn how much could have happened between them without being seen.
 */
struct unseen {
    uint64_t bytes;
    uint64_t puts; /* how many of the stretches had room for a put */
};

/*
 * A blind spot is one stretch of unseen log. This has their total, and the latest's pos and cause.
 */
struct blind_spots {
    struct unseen total;
    uint64_t last_pos;
    enum why why;
};

/*
 * A record that has lost its Qid can leave one queue known only by its name (qidless), beside
 * others known only by their Qids (unnamed). Two of those may really be one queue, split in two. So
 * a record on a queue of either kind counts as unseen log for all queues of the other kind.
 */
struct split_queues {
    struct blind_spots for_unnamed, for_qidless;
    const struct queue *unnamed; /* the latest to have had a record while it had only a Qid */
};

/* A record type that we do not know. Its records name a queue but no slot, so they may clear it. */
struct unknown_type {
    bool clears_nothing;   /* a message has been seen to outlive such a record */
    bool has_ended_a_stay; /* such a record put a stay in doubt before the log's end */
};

/* A record of such a type. */
struct suspect_record {
    struct unknown_type *type;
    uint64_t pos;
};

struct queue_name {
    struct queue *queue; /* the latest to bear it */
    bool is_shared;      /* two queues bear it at once, so it may only mean "not known" */
};

struct queue {
    struct queue_name *name; /* NULL if it has none */
    struct span qid_label;   /* "qid:HASH.COUNTER"; empty if it has no Qid */
    struct list stays;
    struct blind_spots blind; /* the unseen log that could have touched only this queue */
    ARRAY(struct suspect_record) suspects; /* the latest record of each unknown type */

    /* Signs that gets cannot be matched with puts; see model/joins.c. */
    uint64_t displaced;      /* how many puts found their slot taken */
    uint64_t stray_gets;     /* how many gets found their slot empty */
    bool has_impossible_get; /* a stray get was of a slot that an earlier get had emptied */
    bool has_broken_joins;   /* an earlier run found that its gets cannot be matched */
    struct buf emptied;      /* a bit for each slot that a committed get has emptied */
    uint64_t emptied_since;  /* the total of unseen puts when `emptied` was last cleared */

    uint64_t readable, unreadable; /* messages in its slots, by whether their headers were read */
    uint64_t possible_copy;        /* the pos of the latest put that may copy an unreadable one */
    bool is_deleted;               /* or only cleared: both are a PURGE row */
    void *view;                    /* for the watcher's own use */
    struct link link, in_without_qid;
};

/* All zeros is empty. */
struct queues {
    struct list all, without_qid;
    struct map by_qid, by_name;
    struct buf key;
};

/* Adds a queue that has no name yet. `qid_label` is as in struct queue. */
struct queue *queues_add(struct queues *queues, struct span qid_label);

/* Finds the row's queue, or adds it. NULL if the row has none. */
struct queue *queues_find(struct queues *queues, const struct row_facts *facts);

/* Makes the names in a log known before the records that give them. */
void queues_learn_names(struct queues *queues, const struct log *log);

/*
 * Whether `queues` has the Qid of `queue`, which is of another log, or its name if it has no Qid.
 */
bool queues_have_one_like(const struct queues *queues, const struct queue *queue);
void queue_free(struct queue *queue); /* frees what the queue holds, but not the queue */
void queues_free(struct queues *queues);

/* What a queue is known by in another model: its Qid, or failing that its name. */
static inline struct span queue_key(const struct queue *queue)
{
    return queue->qid_label.len || !queue->name ? queue->qid_label : map_key(queue->name);
}

/* As the `queue` column has it. Empty for NULL. */
static inline struct span queue_label(const struct queue *queue)
{
    return !queue ? NO_SPAN : queue->name ? map_key(queue->name) : queue->qid_label;
}

#endif
