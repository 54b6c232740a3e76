/*
 * The one model of a queue manager: its queues, the messages on them, and its transactions. It is
 * given the records of one log in order, and tells a watcher, which is a set of callbacks, what
 * each record means. mqlog-txn and the reports are such watchers.
 *
 * These words are used throughout the model. For facts, pos and xid, see log/facts.h.
 *
 * - A slot is a message's place in its queue, which the log calls MapIndex. A get record names only
 *   a queue and a slot, so the slot is what matches a get with its put. MQ uses slots again.
 * - A stay is the time that one message spends on one queue. Its fate is how the stay ended, or how
 *   it stood at the end of the log.
 * - A compaction copy is a put by which MQ moves a waiting message to another slot. It begins no
 *   new stay. See model/copies.c.
 * - Unseen log is log that is missing, damaged or not understood. A fate or an outcome that unseen
 *   log could have changed is UNKNOWN. See model/unseen.c.
 * - A run is one pass of the model over the log. Hindsight is what a run learns too late for some
 *   of its answers, and is the reason for a second run.
 * - A view is a pointer that the watcher may hang on a queue, a stay or a transaction, to find its
 *   own data again.
 *
 * Zero the model and set `watcher`. Call model_add for each record, then model_finish and
 * model_free.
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

/*
 * The links by which a queue's list and the indexes lead to a stay. When model/parking.c moves a
 * stay out to TMPDIR, a ticket is all that is left of it in memory.
 */
struct ticket {
    struct hash_node by_slot, by_identity;
    struct link in_queue;
    size_t place; /* where the stay is parked, counting from 1; 0 while the stay is in memory */
};

/*
 * A message on a queue. The struct lives until the message has left its slot and no open
 * transaction has put or got it. A stay that no transaction holds may be parked after any row, and
 * then comes back at another address.
 */
struct stay {
    struct ticket ticket;  /* must come first */
    struct link in_memory; /* in the parking's `present` */
    struct queue *queue;
    void *view;

    /* What tells the message from others. A compaction copy has the same values. */
    struct message_ids ids;
    moment put_time, arrival;
    uint64_t digest;
    uint32_t length;
    uint32_t record_size; /* only where `length` is not known */

    uint32_t slot, stream;
    uint32_t open_operations; /* how many puts and gets of it wait for their transactions */
    uint64_t put_pos;
    uint64_t get_pos;          /* of the latest get; 0 if there is none, or it rolled back */
    uint64_t seen_pos;         /* of the last record that showed the message in its slot */
    struct unseen unseen_mark; /* model_unseen when the message was last known to be there */
    enum outcome put, get;     /* OUTCOME_NONE while the transaction is open, or there is no get */
    enum fate fate;            /* set as the stay ends */
    enum why why;              /* the cause of FATE_UNKNOWN; before the end, of any doubt so far */
    bool is_queued;            /* it is in its queue's list */
    bool is_indexed;           /* model/slots.c can find it */
    bool is_from_file;         /* it is from a file of messages, and not from a log */
    bool has_xqh;              /* it has a transmission header, so a get means that it was sent */
    bool has_moved;            /* a compaction copy has given it another slot */
    bool is_purged;            /* its queue was cleared or deleted */
    bool is_displaced;         /* another message was put in its slot */
    bool is_gone;              /* it surely left its queue, even if not in a known way */
    bool is_unsure;      /* it may have left unseen, so later records may be of another message */
    bool was_gotten;     /* a get has found it, which shows that its put committed */
    bool may_be_copied;  /* a put that an earlier run of mqlog-audit saw may be its copy */
    bool has_known_copy; /* a later put has proved to be its copy; see struct hindsight */
    bool is_recalled;    /* model/earlier.c can find it by `put_pos` */
};

/* A put or a get. */
struct operation {
    struct stay *stay; /* NULL for a get whose put is not in the dump */
    struct queue *queue;
    uint64_t pos;
    uint32_t slot;
    bool is_get;
    bool is_marked; /* for the watcher's own use */
};

struct transaction {
    uint64_t id;                  /* the pos of its first record in the dump */
    uint64_t serial;              /* counts the log's transactions, from 0 */
    uint64_t first_pos, last_pos; /* a checkpoint can show that it began before `id` */
    uint64_t puts, gets;
    enum outcome outcome; /* OUTCOME_NONE while it is open */
    enum why why;         /* the cause of OUTCOME_UNKNOWN; while open, why it may have ended */
    bool has_records;     /* otherwise it is known only from a checkpoint */
    bool has_start, is_prepared, has_undone; /* it has a START, a PREPARE, an UNDO record */
    bool has_work;                           /* it has a record that is not OP_OTHER */
    bool has_loose_link;    /* after a put or get, a record with no PrevLSN was taken as its own */
    bool has_unseen_record; /* one of its records is missing or not understood */
    bool has_damage;        /* one of its records is too damaged to read */
    uint64_t unseen_mark;   /* the log's unseen bytes when it was last known to be open */
    uint64_t listed_at;     /* the pos of the last checkpoint table that listed it */
    uint32_t stream;        /* of its last row */
    struct earlier_run earlier; /* what mqlog-txn wrote on its last row */
    ARRAY(struct operation) operations;
    void *view;
    struct link link; /* in the model's `open` or `ended` */
};

/* What one row means. Any pointer but `facts` may be NULL. */
struct step {
    const struct row_facts *facts;
    struct queue *queue;
    struct transaction *txn;
    struct stay *stay;
    struct operation *operation; /* NULL for a compaction copy */
    enum outcome outcome;        /* with `why`, only for a record outside syncpoint */
    enum why why;
    enum why slot_doubt; /* why it is not known what the record did to `queue` */
    struct gap gap;      /* between this record and the one before */
    bool follows_gap;    /* the record shows that earlier log is missing or unreadable */
    bool was_unlisted;   /* its transaction goes on, though a checkpoint did not list that */
    uint64_t displaced;  /* the put_pos of a message that had the slot, and was not seen to go */
};

/* What the model calls as it goes. Any member may be NULL. */
struct model_watcher {
    void (*before_row)(void *context, const struct row_facts *facts);
    void (*after_row)(void *context, const struct row_facts *facts);

    /* Once for each row. If the row ends a transaction or purges a queue, this call comes first. */
    void (*step)(void *context, const struct step *step);

    /* `txn` is NULL outside syncpoint. */
    void (*operation_ends)(void *context, const struct operation *operation, enum outcome outcome,
                           const struct transaction *txn);
    void (*transaction_listed)(void *context, struct transaction *txn); /* by a checkpoint */
    void (*transaction_ends)(void *context, struct transaction *txn);
    void (*stay_leaves)(void *context, struct stay *stay); /* it is off its queue */
    void (*stay_ends)(void *context, struct stay *stay);   /* it has its fate, and will be freed */
    void *context;

    /* If not 0, each stay's `view` is an allocation of this size, and is parked with the stay. */
    size_t view_size;
};

/* Where the stays are kept; see model/parking.c. */
struct parking {
    bool is_eager;       /* for tests: parks stays however few there are */
    struct list present; /* the stays in memory, the oldest first */
    size_t present_count, parked_count;
    struct spool spool;
    ARRAY(size_t) vacant; /* places in the spool that can be used again */
    struct buf record;
};

/* What a run finds out too late for some of its answers. A second run knows it from the start. */
struct hindsight {
    struct map types;  /* a struct unknown_type for each name */
    struct map copies; /* the pos of each put that has been shown to be a compaction copy */
    struct map broken; /* the queue_key of each queue whose gets cannot be matched with puts */
    struct page_overhead paging; /* the true overhead of a page, if a hole was mistaken for it */
    struct spool outcomes;       /* the model's `outcomes`, as the first run left them */
    bool matters;                /* a second run would give better answers */
};

struct model {
    struct model_watcher watcher;
    bool is_quiet;               /* does not warn of holes and the like */
    bool has_broken_joins;       /* mqlog-txn said so, from rows that have been removed since */
    const struct row_facts *now; /* the row at hand; NULL between rows and after the last */

    struct spacing spacing;
    uint64_t pieces_from, pieces_to; /* where the earlier pieces of the latest long message lay */
    struct blind_spots blind;        /* the unseen log that could have touched anything */
    struct split_queues split;
    struct hindsight hindsight;

    struct queues queues;
    struct queue no_queue;                  /* for messages whose row names none */
    struct hash_index by_slot, by_identity; /* see model/slots.c */
    struct parking parking;
    struct map by_put;      /* see model/earlier.c */
    struct map look_alikes; /* see model/copies.c */
    uint64_t gets;          /* how many have named a queue and a slot */
    uint64_t contradicted;  /* how many queues show that MapIndex is read wrongly */

    struct map by_xid; /* the latest transaction to have had each xid */
    struct list open;  /* transactions, the oldest first */
    struct list ended; /* kept for a while, for their Undo and End records */
    size_t ended_count;
    struct spool outcomes;        /* a byte for each transaction, by serial */
    bool has_transaction_records; /* there has been a START, PREPARE, COMMIT, ROLLBACK or END */
    bool log_chains;              /* PrevLSN has been seen to link the records of a transaction */
    uint64_t checkpoint_pos;      /* of the latest CHECKPOINT record */
    uint64_t listed_since;        /* where the latest checkpoint with an undamaged table began */
};

/* Takes log records, in rising order of `pos`, and any other rows but TOTAL between them. */
void model_add(struct model *model, const struct row_facts *facts);

/*
 * Ends every stay and transaction. Transactions that were still open get their outcomes, but remain
 * in `open`. `why` says why the input may have ended before the dump did, and is WHY_NONE only if
 * it is known not to have.
 */
void model_finish(struct model *model, enum why why);
void model_free(struct model *model);

/* Makes the model as new, but for its watcher and its hindsight, to run the same log again. */
void model_start_again(struct model *model);

/*
 * In place of model_add, these take all of a log that log/streams.h has gathered. model_replay also
 * calls model_finish.
 */
void model_add_log(struct model *model, struct streams *streams, struct log *log);
void model_replay(struct model *model, struct streams *streams, struct log *log);

/* The total of unseen log that could have touched a queue, and the latest stretch's cause. */
struct unseen model_unseen(const struct model *model, const struct queue *queue);
enum why model_blind_cause(const struct model *model, const struct queue *queue);

/*
 * Whether gets on the queue, or with NULL on every queue, cannot be matched with their puts; see
 * model/joins.c. This can come to light after a stay has ended, so ask before trusting a fate.
 */
bool model_joins_fail(const struct model *model, const struct queue *queue);

/* Whether every unknown record type that made a fate UNKNOWN has since proved to clear no queue. */
bool model_types_are_harmless(const struct model *model);

void model_warn_of_joins(const struct model *model);

/* The outcome of the transaction with this serial. OUTCOME_NONE while it is open. */
enum outcome model_outcome(struct model *model, uint64_t serial, enum why *why);

/* The outcome that an open transaction will have. OUTCOME_NONE except on a second run. */
enum outcome model_foresee(struct model *model, const struct transaction *txn);

static inline struct span transaction_xid(const struct transaction *txn)
{
    return map_key(txn);
}

#endif
