/* Does to a dead letter's row what a handler would do to the message: tries rules, and unwraps. */
#ifndef MQLOG_DLQ_HANDLER_H
#define MQLOG_DLQ_HANDLER_H

#include "dlq/dryrun.h"
#include "mq/content.h"
#include "mq/dead_letter.h"

/* Set the first three members, and zero the rest. */
struct handler {
    const struct rules *rules; /* NULL for none */
    bool unwraps;
    struct span target; /* -o: a local queue that takes the place of every destination */

    struct unpacked_row message;
    struct content content;
    struct buf words, queue, qmgr;
    struct descriptor_text descriptor_text;
    struct number_text length_text;
    const struct rule *rule; /* the first that matches the letter at hand; NULL if none does */
    struct facts facts;
    uint64_t ignored, discarded, unrouted[NO_ROUTE_COUNT];
};

/*
 * Takes a row from ledger/dead_letters.h, and changes it. It is good until the next call. False if
 * unwrapping drops the letter.
 */
MUST_CHECK bool handler_treat(struct handler *handler, struct row *row);

/* Says how many letters were dropped, and why. */
void handler_report(const struct handler *handler);
void handler_free(struct handler *handler);

#endif
