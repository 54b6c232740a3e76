/*
 * The transactions of one log: which one a record belongs to, given that TranNums are used again
 * and records can be missing, and how each ends.
 */
#ifndef MQLOG_TXN_TRANSACTIONS_H
#define MQLOG_TXN_TRANSACTIONS_H

#include "base/spool.h"
#include "txn/slots.h"

struct hold {
    struct queued *message;
    bool is_get;
};

struct transaction {
    uint64_t id, last_pos;
    uint64_t serial;      /* counts transactions, from 0 */
    enum outcome outcome; /* OUTCOME_NONE while it is open */
    bool is_prepared, has_undone, has_work;
    bool has_skipped; /* its PrevLSN chain names a record that is not in the stream */
    bool was_damaged; /* its last row has error= */
    uint32_t gaps;    /* how many the log had had at its last record */
    uint64_t puts, gets;
    ARRAY(struct hold) holds;
    struct link link;

    /* What an earlier run of this stage said of its last row. */
    uint64_t earlier_id;
    enum outcome earlier_outcome;
};

/* Set `slots`, and zero the rest. */
struct transactions {
    struct slots *slots;
    uint32_t gaps;        /* the caller counts them */
    uint64_t last_joined; /* and notes the last row that took the place of pieces */
    bool has_own_records; /* the stream has had a record that only transactions write */

    struct map by_xid;
    struct list open;  /* oldest first */
    struct list ended; /* kept for a while, for their Undo and End records */
    size_t ended_count;
    struct spool outcomes; /* a byte for each, by serial */
};

/*
 * The transaction of a row in syncpoint, begun if need be and ended if the row ends it. Sets
 * `*skips` if records of it seem to be missing just before the row.
 */
struct transaction *transactions_enter(struct transactions *all, const struct row *row,
                                       bool *skips);

/* The message stays, or leaves its queue, as the transaction ends. */
void transaction_hold(struct transaction *txn, struct queued *message, bool is_get);

/* A checkpoint's table can show that a transaction came through a gap. */
void transactions_read_table(struct transactions *all, const struct row *row);

/* Takes the counts from an INFLIGHT row of an earlier run, which may have seen more rows. */
void transactions_recall(struct transactions *all, const struct row *row);

/* At the end of the input: ends those still open, which stay in `open` for the caller to list. */
void transactions_finish(struct transactions *all);

enum outcome transactions_outcome(struct transactions *all, uint64_t serial, bool *has_skipped);
uint64_t transactions_oldest_open(const struct transactions *all);

/* No outcome before `serial` will be asked for again. */
void transactions_forget(struct transactions *all, uint64_t serial);
void transactions_free(struct transactions *all);

static inline struct span transaction_xid(const struct transaction *txn)
{
    return map_key(txn);
}

static inline bool outcome_is_final(enum outcome outcome)
{
    return outcome == OUTCOME_COMMITTED || outcome == OUTCOME_ROLLEDBACK ||
           outcome == OUTCOME_COMPACTION;
}

/* What an earlier run found stands, unless this one knows more. */
enum outcome outcome_merge(enum outcome earlier, enum outcome now);

/* An entry of a TXNTABLE row's `open` list. */
struct table_entry {
    struct span xid;
    uint64_t first_pos, last_pos;
};

bool table_entry_take(struct span *list, struct table_entry *entry);

#endif
