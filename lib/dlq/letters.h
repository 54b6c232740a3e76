/*
 * Picks the dead letters out of a stream, and sends each on with `live` saying whether it is still
 * waiting. For a log that is known only at the end, so its rows wait in TMPDIR.
 */
#ifndef MQLOG_DLQ_LETTERS_H
#define MQLOG_DLQ_LETTERS_H

#include "ledger/ledger.h"
#include "stream/period.h"

/* Where a dead letter was going. Both are escaped, and may be empty. */
struct destination {
    struct span queue, qmgr;
};

bool row_has_dlh(const struct row *row);

/* From the MQDLH, or without one from the JMS folder. */
struct destination destination_of(const struct row *row);

/* When it became a dead letter, or NO_MOMENT. */
moment time_of_death(const struct row *row);

/* Set the options, zero the rest, and call letters_open. */
struct letters {
    bool takes_all;
    bool counts_repeats;       /* in `times_dead` */
    struct map backout_queues; /* a queue set, whose messages count even without an MQDLH */
    struct period window;
    ARRAY(struct span) patterns;
    ARRAY(int32_t) reasons;

    struct row_consumer out;
    struct map times_dead; /* by MsgId, how often a put of it as a dead letter took effect */
    uint64_t sent, withheld, timeless;
    struct window span; /* of the input's times */
    struct ledger ledger;
    struct row row;
    struct buf scratch;
    uint64_t doubted[WHY_COUNT];
    bool saw_log;
    bool needs_whole_stream; /* some log record has not been through this program */
};

void letters_open(struct letters *letters, struct row_consumer out);
void letters_add(struct letters *letters, struct row *row);
void letters_finish(struct letters *letters);
void letters_free(struct letters *letters);

#endif
