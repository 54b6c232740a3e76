/* Does to a dead letter's row what a handler would do to the message: tries rules, and unwraps. */
#ifndef MQLOG_DLQ_HANDLER_H
#define MQLOG_DLQ_HANDLER_H

#include "dlq/dryrun.h"
#include "mq/content.h"

/* Set the first three members, and zero the rest. */
struct handler {
    struct row_consumer out;   /* its rows are indexed */
    const struct rules *rules; /* NULL for none */
    bool unwraps;

    struct unpacked_row message;
    struct content content;
    struct buf words, queue, qmgr;
    struct descriptor_text descriptor_text;
    struct number_text length_text;
    uint64_t sent, ignored, discarded, without_destination;
};

/* It takes indexed rows. */
struct row_consumer handler_consumer(struct handler *handler);

/* Says how many rows were dropped, and frees the handler. */
void handler_finish(struct handler *handler);

#endif
