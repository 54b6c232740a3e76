/* The queues of one log. A queue is its Qid where the dump gives one, and its name is a label. */
#ifndef MQLOG_MODEL_QUEUES_H
#define MQLOG_MODEL_QUEUES_H

#include "base/map.h"
#include "log/streams.h"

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

/*
 * A record that has lost its Qid can leave a queue known only by its name, beside others known only
 * by their Qids. Two of those may be one queue, so a record of either kind is unseen log for all
 * queues of the other.
 */
struct split_queues {
    struct blind_spots for_unnamed, for_qidless;
    const struct queue *unnamed; /* the latest to have had a record while it had only a Qid */
};

/* An unknown type whose records name a queue but no slot, and so may clear the queue. */
struct unknown_type {
    bool clears_nothing;   /* a message has been seen to outlive such a record */
    bool has_ended_a_stay; /* and before that, a stay ended in doubt because of one */
};

struct suspect_record {
    struct unknown_type *type;
    uint64_t pos;
};

struct queue_name {
    struct queue *queue; /* the latest to bear it */
    bool is_shared;      /* two queues bear it at once, so it is no real name */
};

struct queue {
    struct queue_name *name; /* NULL if it has none */
    struct span qid_label;   /* "qid:HASH.COUNTER"; empty if it has no Qid */
    struct list stays;
    struct blind_spots blind;
    ARRAY(struct suspect_record) suspects; /* the latest of each unknown type that named it */

    /* Signs that gets cannot be matched with puts; see model/joins.c. */
    uint64_t displaced, stray_gets; /* puts that found their slot taken, and gets an empty one */
    bool has_impossible_get;        /* one of those gets was of a slot that a get had emptied */
    bool has_broken_joins;          /* that was found earlier, in rows that are gone now */
    struct buf emptied;             /* a bit for each such slot */
    uint64_t emptied_since;         /* the unseen puts when those bits began */

    uint64_t readable, unreadable; /* messages in its slots, by whether their headers were read */
    uint64_t possible_copy;        /* the latest put that may be a compaction copy of such a one */
    bool is_deleted;               /* or only cleared: both are a PURGE row */
    void *view;                    /* for the model's user */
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

/* Whether one of them has the Qid of a queue of another log or, if that has none, its name. */
bool queues_have_one_like(const struct queues *queues, const struct queue *queue);
void queue_free(struct queue *queue); /* what it holds */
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
