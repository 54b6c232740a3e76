/*
 * A row's facts are what the model needs to know of it, parsed into typed values. The model never
 * looks at the row itself. Most members are a column or a key of mqlog(5), and two are everywhere:
 *
 * - `pos` is a record's LSN as one number, so it is an offset in bytes into the log.
 * - `xid` is MQ's id for the record's transaction, and is empty outside syncpoint.
 */
#ifndef MQLOG_LOG_FACTS_H
#define MQLOG_LOG_FACTS_H

#include "base/why.h"
#include "mq/descriptor.h"
#include "stream/window.h"

#define NO_SLOT_NUMBER UINT32_MAX
#define NO_BODY_LENGTH UINT32_MAX

/* The Feedback of the reports that a queue manager makes by itself. */
enum { MQFB_EXPIRATION = 258, MQFB_COA = 259, MQFB_COD = 260 };

struct message_ids {
    char msgid[ID_SIZE], correlid[ID_SIZE], groupid[ID_SIZE];
};

/* What mqlog-txn wrote on the row. model/earlier.c says when that counts. */
struct earlier_run {
    uint64_t txn, put_pos, puts, gets;
    enum outcome outcome; /* OUTCOME_NONE if the row has not been through it */
    enum why why;
    bool is_trusted; /* rows were removed after it ran, so trust it over what we can work out */
};

enum liveness { LIVE_NOT_SAID, LIVE_YES, LIVE_NO, LIVE_UNKNOWN };

struct row_facts {
    enum op op;
    uint32_t stream;    /* the number of the stream that the row is from */
    uint64_t pos, prev; /* `prev` is PrevLSN, or 0 */
    uint64_t first;     /* where the record starts: before `pos` for a message in pieces */
    struct window time;
    bool is_estimated; /* the row has `until` */
    bool has_own_time; /* the dump gives the record's Creation Time */
    unsigned assumed;  /* ASSUMED_ bits: what rests on an inference */
    uint32_t slot;

    /*
     * The row accounts for `size` bytes of log from `pos`, and for `joined` bytes before it, which
     * held the earlier pieces of a long message. `slack` more bytes may follow without a hole.
     */
    uint64_t size, joined, slack;
    uint64_t skipped; /* the unused end of an extent, just before all that */
    uint64_t logged;  /* its own bytes, with those of its pieces; 0 if that is not known */
    bool is_measured; /* `size` is its lrecsize; release 1.0.0 gives only a large one */
    bool is_last;     /* the dump ended properly with it */
    bool has_gap_key, has_joins_key; /* an earlier run wrote `gap` or `joins` on the row */

    bool is_damaged, is_unknown_type;
    bool lacks_slot;    /* damage has taken its slot */
    bool lacks_more;    /* damage has taken more than that: its op, its xid or its queue */
    bool may_have_slot; /* its type is unknown, and a label that is not known could be one */
    bool lacks_pieces;  /* the message is damaged only in that some of its pieces are not there */
    bool lacks_data;    /* the dump was made without it */
    bool omits_qid;     /* the row is of a kind that has none, so no damage has taken it */

    /* Of a put. A get has `ids` and `length` once it has been matched. */
    struct message_ids ids;
    char xqh_msgid[ID_SIZE];
    moment put_time, arrival;
    uint64_t digest; /* of the bytes; 0 if they are not all there */
    uint32_t length;
    enum liveness live;
    uint32_t expiry; /* in tenths of a second; 0 if it has none */
    bool has_xqh, has_body;
    bool asks_for_expiry_report, passes_correlid; /* its report options */

    struct earlier_run earlier;
    struct place place;

    /* For the program that passed the row to log/streams.h. */
    uint64_t kept; /* where the row itself is kept, plus one */
    struct span note;

    /* Escaped. Only MSG has `qmgr`, and `queue` is empty where the row has only the Qid. */
    struct span qmgr, queue, qid, xid;
    struct span type;              /* of an OTHER */
    struct span open_transactions; /* of a TXNTABLE */
    struct span checkpoint;        /* the `attrs` of a CHECKPOINT */
    struct span expired_id;        /* the id by which an expiry report names a message */
};

/* The spans point into the row, so they last only until it is changed. */
void row_facts_read(struct row_facts *facts, const struct row *row);

static inline bool op_is_log_record(enum op op)
{
    return op != OP_HEADER && op != OP_INFLIGHT && op != OP_TOTAL && op != OP_MSG;
}

static inline bool outcome_is_final(enum outcome outcome)
{
    return outcome == OUTCOME_COMMITTED || outcome == OUTCOME_ROLLEDBACK ||
           outcome == OUTCOME_COMPACTION;
}

static inline bool outcome_is_pending(enum outcome outcome)
{
    return outcome == OUTCOME_INFLIGHT || outcome == OUTCOME_INDOUBT;
}

#endif
