/* Does to a dead letter's row what a handler would do to the message: tries rules, and unwraps. */
#ifndef MQLOG_DLQ_HANDLER_H
#define MQLOG_DLQ_HANDLER_H

#include "dlq/dryrun.h"
#include "mq/content.h"
#include "mq/dead_letter.h"

/* Set the first four members, and zero the rest. */
struct handler {
    struct row_consumer out;   /* its rows are indexed */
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
    uint64_t sent, ignored, discarded, unrouted[NO_ROUTE_COUNT];
};

/* Both take rows from ledger/dead_letters.h. */
void handler_take(struct handler *handler, struct row *row);

/* Whether unwrapping would send the letter on. The row is not changed. */
bool handler_would_send(struct handler *handler, const struct row *row);

/* Says how many rows were dropped, and frees the handler. */
void handler_finish(struct handler *handler);

#endif
