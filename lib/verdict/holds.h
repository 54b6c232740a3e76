/*
 * A hold is a reason for which a message is held back from a replay, and a verdict is the set of
 * holds on one message. The same words serve the key `verdict`, the account of mqlog-where, the
 * manifest, and -A, by which the user accepts a reason. To add a reason, give it a place in the
 * enum, its words in holds.c, and an item under REASONS in mqlog-extract(1).
 */
#ifndef MQLOG_VERDICT_HOLDS_H
#define MQLOG_VERDICT_HOLDS_H

#include "stream/row.h"

/* Where several apply, the first is the one reported. */
enum hold {
    HOLD_NONE,
    /* The message cannot be written, so nothing accepts these. */
    HOLD_DAMAGED,
    HOLD_MASKED,
    HOLD_NO_DATA,
    HOLD_EDITED,
    HOLD_UNNAMED,
    HOLD_BAD_NAME,
    HOLD_SAME_PUT,
    /* Its own row shows these. */
    HOLD_COMPACTION,
    HOLD_VERSION,
    HOLD_LAYOUT,
    HOLD_UNCOMMITTED,
    HOLD_ASSUMED,
    HOLD_NO_DESCRIPTOR,
    HOLD_DOUBTED,
    HOLD_NOT_LIVE,
    HOLD_NOT_KNOWN_LIVE,
    HOLD_TRANSMISSION,
    HOLD_SYSTEM,
    HOLD_UNJUDGED,
    /* It is not gone, or something came of it. */
    HOLD_WAITING,
    HOLD_LOCKED,
    HOLD_ANSWERED,
    HOLD_FORWARDED,
    /* Its sender did not want it processed so late. */
    HOLD_EXPIRED,
    /* The query may not mean it. */
    HOLD_LINKED,
    HOLD_NO_KEY,
    HOLD_LOOKALIKE,
    HOLD_PARTIAL,
    HOLD_FATE,
    HOLD_WINDOW,
    /* It may have been processed, or may be yet. */
    HOLD_DUPLICATE,
    HOLD_PENDING,
    HOLD_SPLIT,
    HOLD_UNIT,
    HOLD_RETRIED,
    HOLD_NAMESAKE,
    HOLD_UNSEEN,
    HOLD_NEXT_LOG,
    /* These depend on which other messages are written. */
    HOLD_INCOMPLETE,
    HOLD_REPEAT,
    HOLD_COUNT
};

/* The explanation and the remedy are clauses, with no capital and no full stop. */
struct hold_name {
    const char *word, *explanation;
    const char *remedy; /* NULL where the explanation says all */
};

extern const struct hold_name hold_names[HOLD_COUNT];

/* A verdict is a set of reasons, and permits a replay if it is empty. */
typedef uint64_t hold_set;

#define HOLD_BIT(hold) ((hold_set)1 << (hold))
#define HOLDS_ACCEPTABLE (HOLD_BIT(HOLD_COUNT) - HOLD_BIT(HOLD_COMPACTION))
#define HOLDS_NOT_GONE (HOLD_BIT(HOLD_WAITING) | HOLD_BIT(HOLD_LOCKED))
#define HOLDS_MOVED_ON (HOLD_BIT(HOLD_ANSWERED) | HOLD_BIT(HOLD_FORWARDED))

/* These leave open whether the query means the message at all. -A accepts them, but -a does not. */
#define HOLDS_OF_QUERY                                                                             \
    (HOLD_BIT(HOLD_NO_KEY) | HOLD_BIT(HOLD_LOOKALIKE) | HOLD_BIT(HOLD_PARTIAL) |                   \
     HOLD_BIT(HOLD_FATE) | HOLD_BIT(HOLD_WINDOW))

static inline hold_set hold_if(bool applies, enum hold hold)
{
    return applies ? HOLD_BIT(hold) : 0;
}

/* HOLD_NONE for an empty set. */
enum hold holds_first(hold_set holds);

/* Adds the words of a value of -A to the set. Reports a failure for any other word. */
MUST_CHECK bool holds_accept(hold_set *accepted, struct span words);

/* The reasons in a row's `verdict`. No verdict, or an unknown word, gives HOLD_UNJUDGED. */
hold_set row_verdict(const struct row *row);

/* The reasons that the user accepted for the row with -A of an earlier program. */
hold_set row_accepted(const struct row *row);

/* Sets `verdict`, and `accepted` if the user's -A bears on this message. */
void row_set_verdict(struct row *row, hold_set verdict, hold_set accepted);

#endif
