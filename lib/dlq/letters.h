/*
 * Chooses among the dead letters of the input, and sends each on with `live` saying whether it is
 * still waiting, and `verdict` whether it may be replayed. Which messages are dead letters is known
 * only at the end, so all wait in TMPDIR.
 */
#ifndef MQLOG_DLQ_LETTERS_H
#define MQLOG_DLQ_LETTERS_H

#include "dlq/handler.h"
#include "ledger/dead_letters.h"
#include "mq/business_key.h"
#include "stream/period.h"
#include "verdict/judge.h"

/* Set the options, the handler and `out`, and zero the rest. */
struct letters {
    bool takes_all;
    bool passes_unchosen;      /* -v */
    bool is_for_tally;         /* -s */
    struct map backout_queues; /* a queue set, whose messages count even without an MQDLH */
    struct period window;
    ARRAY(struct span) patterns;
    ARRAY(int32_t) reasons;
    struct key_finder keys;
    hold_set accepted;
    struct handler handler; /* it must unwrap for -v too */
    struct row_consumer out;

    uint64_t waiting, withheld, timeless, sent;
    struct ledger ledger;
    struct dead_letters dead;
    struct judge judge;
    struct buf scratch;
    uint64_t doubted[WHY_COUNT];
    bool needs_whole_stream; /* some log record has not been through this program */
};

void letters_add(struct letters *letters, struct row *row);

/* Sends the rows. False, after a failure has been reported, if the window cannot be used. */
MUST_CHECK bool letters_finish(struct letters *letters);
void letters_free(struct letters *letters);

#endif
