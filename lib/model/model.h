/*
 * The one model of a queue manager: its queues, the stays of messages in their slots, and its
 * transactions. It is given the records of one log in order, and tells a watcher what each means.
 * mqlog-txn, -where, -depth and -dlq are such watchers.
 *
 * Zero it and set `watcher`. Call model_add for each record, then model_finish and model_free.
 */
#ifndef MQLOG_MODEL_MODEL_H
#define MQLOG_MODEL_MODEL_H

#include "base/spool.h"
#include "log/holes.h"
#include "log/streams.h"
#include "model/queues.h"

enum fate {
    FATE_CONSUMED,
    FATE_SENT,
    FATE_ON_QUEUE,
    FATE_GET_PENDING,
    FATE_PUT_PENDING,
    FATE_PUT_ROLLEDBACK,
    FATE_PURGED,
    FATE_EXPIRED, /* only the ledger tells this from CONSUMED and SENT */
    FATE_UNKNOWN,
    FATE_COUNT
};

extern const char *const fate_names[FATE_COUNT];

/* What leads to a stay. It is all that is in memory of one that model/parking.c has put away. */
struct ticket {
    struct hash_node by_slot, by_identity;
    struct link in_queue;
    size_t place; /* where the stay is parked, counting from 1; 0 if this is part of it */
};

/*
 * A message on a queue. It lives until it has left its slot and no transaction holds it. Unless
 * one does, its address may change between rows.
 */
struct stay {
    struct ticket ticket; /* must come first */
    struct link in_memory;
    struct queue *queue;
    void *view; /* for the model's user */

    /* What a compaction copy has in common with it. */
    struct message_ids ids;
    moment put_time, arrival;
    uint64_t digest;
    uint32_t length;
    uint32_t record_size; /* only where `length` is not known */

    uint32_t slot, stream;
    uint32_t open_operations;   /* how many puts and gets of it wait for their transactions */
    uint64_t put_pos, get_pos;  /* of the latest get, unless that rolled back */
    uint64_t seen_pos;          /* of the last record that showed it in its slot */
    struct unseen last_seen;    /* the totals when it was last known to be there */
    enum outcome put, get;      /* OUTCOME_NONE while the transaction is open, or there is no get */
    enum fate fate;             /* set as it ends */
    enum why why;               /* set with FATE_UNKNOWN, and perhaps before */
    bool is_queued, is_indexed; /* it is in its queue's list, and in the index of slots */
    bool is_from_file, has_xqh, has_moved, is_purged, is_displaced;
    bool is_gone;        /* it surely left its queue, even if not in a known way */
    bool is_unsure;      /* it may have left unseen, so later records may be of another message */
    bool was_gotten;     /* which shows that its put committed */
    bool may_be_copied;  /* a put of an earlier night may be its compaction copy */
    bool has_known_copy; /* a later put is shown to be its copy; see struct hindsight */
    bool is_recalled;    /* model/earlier.c can find it by `put_pos` */
};

/* A put or a get. */
struct operation {
    struct stay *stay; /* NULL for a get whose put is not in the dump */
    struct queue *queue;
    uint64_t pos;
    uint32_t slot;
    bool is_get;
    bool is_marked; /* for the model's user */
};

struct transaction {
    uint64_t id;                  /* the pos of its first record in the dump */
    uint64_t serial;              /* counts the log's transactions, from 0 */
    uint64_t first_pos, last_pos; /* a checkpoint can show that it began before `id` */
    uint64_t puts, gets;
    enum outcome outcome; /* OUTCOME_NONE while it is open */
    enum why why;         /* with OUTCOME_UNKNOWN; before that, why it may have ended unseen */
    bool has_records;     /* otherwise it is known only from a checkpoint */
    bool has_start, has_work, is_prepared, has_undone;
    bool has_loose_link;    /* a record was taken to be its own, though PrevLSN did not say so */
    bool has_unseen_record; /* one of its own is missing or not understood */
    bool has_damage;        /* the record that is not understood is a damaged one */
    uint64_t last_seen;     /* the log's unseen bytes when it was last known to be open */
    uint64_t listed_at;     /* the last checkpoint table that had it */
    uint32_t stream;
    struct earlier_run earlier; /* of its last row */
    ARRAY(struct operation) operations;
    void *view; /* for the model's user */
    struct link link;
};

/* What one row means. Any pointer but `facts` may be NULL. */
struct step {
    const struct row_facts *facts;
    struct queue *queue;
    struct transaction *txn;
    struct stay *stay;
    struct operation *operation; /* NULL for a compaction copy */
    enum outcome outcome;        /* where there is no `txn` to wait for */
    enum why why;
    enum why slot_doubt; /* why it is not known what the record did to `queue` */
    struct gap gap;      /* between it and the record before */
    bool follows_gap;    /* it shows that log is missing or unreadable before it */
    bool was_unlisted;   /* its transaction goes on, though a checkpoint did not list that */
    uint64_t displaced;  /* the put whose message had the slot, and was not seen to leave */
};

/* Any member may be NULL. */
struct model_watcher {
    void (*before_row)(void *context, const struct row_facts *facts);
    void (*after_row)(void *context, const struct row_facts *facts);

    /* Once for each row, before the ending of its own transaction or queue. */
    void (*step)(void *context, const struct step *step);

    /* `txn` is NULL outside syncpoint. */
    void (*operation_ends)(void *context, const struct operation *operation, enum outcome outcome,
                           const struct transaction *txn);
    void (*transaction_listed)(void *context, struct transaction *txn); /* by a checkpoint */
    void (*transaction_ends)(void *context, struct transaction *txn);
    void (*stay_leaves)(void *context, struct stay *stay);
    void (*stay_ends)(void *context, struct stay *stay);
    void *context;

    /* If not 0, each stay's `view` is an allocation of this size, and is parked with the stay. */
    size_t view_size;
};

struct parking {
    bool is_eager;       /* for tests: parks stays however few there are */
    struct list present; /* the stays in memory, the oldest first */
    size_t present_count, parked_count;
    struct spool spool;
    ARRAY(size_t) vacant; /* places in it */
    struct buf record;
};

/* What a run finds out too late for some of its answers. A second run knows it from the start. */
struct hindsight {
    struct map types;  /* a struct unknown_type for each name */
    struct map copies; /* the pos of each put that has been shown to be a compaction copy */
    struct map broken; /* the queue_key of each queue whose gets cannot be matched with puts */
    struct page_overhead paging; /* the overhead of a page, if a hole was taken for that at first */
    struct spool outcomes;       /* as the first run left them */
    bool matters;                /* a second run would give better answers */
};

struct model {
    struct model_watcher watcher;
    bool is_quiet;               /* does not warn of holes and the like */
    bool has_broken_joins;       /* mqlog-txn found that, in rows that are gone now */
    const struct row_facts *now; /* the row at hand; NULL once the log has ended */

    struct spacing spacing;
    uint64_t pieces_from, pieces_to; /* the latest stretch of pieces that are part of another row */
    struct blind_spots blind;
    struct split_queues split;
    struct hindsight hindsight;

    struct queues queues;
    struct queue no_queue; /* for messages whose row names none */
    struct hash_index by_slot, by_identity;
    struct parking parking;
    struct map by_put;      /* see model/earlier.c */
    struct map look_alikes; /* see model/copies.c */
    uint64_t gets;
    uint64_t contradicted; /* how many queues show that MapIndex is read wrongly */

    struct map by_xid;
    struct list open;  /* transactions, the oldest first */
    struct list ended; /* kept for a while, for their Undo and End records */
    size_t ended_count;
    struct spool outcomes;   /* a byte for each transaction, by serial */
    bool has_own_records;    /* there has been a record that only a transaction writes */
    bool is_chained;         /* PrevLSN has been seen to link the records of a transaction */
    uint64_t checkpoint_pos; /* of the latest CHECKPOINT record */
    uint64_t listed_since;   /* the latest table has all that were open at this pos and still are */
};

/* Takes log records, in rising order of `pos`, and any other rows but TOTAL between them. */
void model_add(struct model *model, const struct row_facts *facts);

/*
 * Ends every stay and transaction; those that were open stay in `open`. `why` is WHY_NONE only if
 * the input is known to have ended where the dump did.
 */
void model_finish(struct model *model, enum why why);
void model_free(struct model *model);

/* Makes the model as new, but for its watcher and its hindsight, to run the same log again. */
void model_start_again(struct model *model);

/* In place of model_add: takes all of a log that has been gathered. model_replay also finishes. */
void model_add_log(struct model *model, struct streams *streams, struct log *log);
void model_replay(struct model *model, struct streams *streams, struct log *log);

/* The unseen log that could have touched a queue, and the cause of the latest stretch. */
struct unseen model_unseen(const struct model *model, const struct queue *queue);
enum why model_blind_cause(const struct model *model, const struct queue *queue);

/*
 * Whether gets on the queue, or with NULL on any queue, cannot be matched with their puts. This
 * can come to light after a stay has ended, and takes back any fate that rests on a slot.
 */
bool model_joins_fail(const struct model *model, const struct queue *queue);

/* Whether each unknown type that left an ended stay in doubt has proved to clear no queue. */
bool model_types_are_harmless(const struct model *model);

void model_warn_of_joins(const struct model *model);

/* OUTCOME_NONE while the transaction is open. */
enum outcome model_outcome(struct model *model, uint64_t serial, enum why *why);

/* The outcome that an open transaction will have. OUTCOME_NONE except on a second run. */
enum outcome model_foresee(struct model *model, const struct transaction *txn);

static inline struct span transaction_xid(const struct transaction *txn)
{
    return map_key(txn);
}

#endif
