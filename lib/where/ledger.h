/*
 * The stays of messages on queues, and the fate of each, from the output of mqlog-txn. It takes
 * the streams of several queue managers, one after another, and holds no bodies.
 *
 * A message is said to be still there only if its stream is whole and has no gap after it.
 */
#ifndef MQLOG_WHERE_LEDGER_H
#define MQLOG_WHERE_LEDGER_H

#include "base/map.h"
#include "base/memory.h"
#include "mq/descriptor.h"
#include "stream/census.h"
#include "stream/window.h"

enum fate {
    FATE_CONSUMED,
    FATE_SENT,
    FATE_ON_QUEUE,
    FATE_GET_PENDING,
    FATE_PUT_PENDING,
    FATE_PUT_ROLLEDBACK,
    FATE_PURGED,
    FATE_UNKNOWN,
    FATE_COUNT
};

extern const char *const fate_names[FATE_COUNT];

/* Why a fate is UNKNOWN. */
enum why {
    WHY_NONE,
    WHY_OUTCOME,
    WHY_FILTERED,
    WHY_GAP,
    WHY_DISPLACED,
    WHY_LATER_STREAM,
    WHY_BROKEN_FILE
};

/* A put, a get or a purge. */
struct event {
    uint64_t pos, txn; /* `pos` is 0 if there was none */
    struct window time;
    enum outcome outcome;
    uint8_t assumed;
    bool in_syncpoint;
};

typedef ARRAY(struct event) event_list;

enum { BACKOUTS_KEPT = 3 };

struct backouts {
    uint64_t count;
    struct event first[BACKOUTS_KEPT], last;
};

/* The rows up to one TOTAL. */
struct log {
    size_t number;
    struct span qmgr;
    uint64_t first_pos, last_pos;
    moment first_time, last_time;
    bool is_whole, is_disordered;
    event_list gaps;   /* the row after each */
    struct map purges; /* by queue */
};

struct stay {
    struct log *log;
    struct span qmgr, queue; /* escaped */
    struct span details;     /* those of the put's `attrs` that the ledger was asked to keep */
    char msgid[ID_SIZE], correlid[ID_SIZE], groupid[ID_SIZE], xqh_msgid[ID_SIZE];
    struct event put, get; /* the last get that did not roll back, or else the purge */
    struct backouts *backouts;
    uint32_t slot;
    uint64_t last_seen; /* the last pos at which it was surely there */
    enum fate fate;
    enum why doubt;
    bool has_put_row, is_from_file, is_damaged, is_displaced, was_compacted;
    bool has_xqh;

    /* For the caller. */
    bool matches_text, is_chosen;
    const char *via;
};

/* Set the first two members, and zero the rest. */
struct ledger {
    const enum attr *details;
    bool needs_put_row; /* a get makes no stay of its own */

    ARRAY(struct stay *) stays; /* in order of arrival, after ledger_finish */
    ARRAY(struct log *) logs;
    struct log *log; /* the one being read */
    struct census census;
    struct map by_put, strings;
    struct map stray_gets; /* the last get without a put, by queue manager, queue and slot */
    struct buf key;
};

/* Returns the stay that the row belongs to, if any. With `ignores_put`, a put starts none. */
struct stay *ledger_add(struct ledger *ledger, const struct row *row, bool ignores_put);

/* Decides each fate. */
void ledger_finish(struct ledger *ledger);

/* Warns of each stream that was filtered or reordered. */
void ledger_warn(const struct ledger *ledger);
void ledger_free(struct ledger *ledger);

struct event event_of(const struct row *row);

static inline uint64_t stay_backouts(const struct stay *stay)
{
    return stay->backouts ? stay->backouts->count : 0;
}

static inline bool stay_has_get(const struct stay *stay)
{
    return stay->get.pos != 0 && stay->fate != FATE_PURGED;
}

#endif
