/*
 * Rows whose outcome or time depends on rows yet to come. They leave in the order they came, each
 * as soon as it and all before it are final.
 */
#ifndef MQLOG_TXN_OUTBOX_H
#define MQLOG_TXN_OUTBOX_H

#include "stream/backlog.h"
#include "stream/window.h"
#include "txn/clock.h"
#include "txn/transactions.h"

/* A put that arrived this long before it was logged may be a compaction copy. */
#define COMPACTION_AGE MINUTE

struct outbox {
    struct row_consumer out;
    struct transactions *transactions;
    struct clock clock;
    struct backlog waiting;
    uint64_t added;
    struct row row;
};

void outbox_open(struct outbox *outbox, struct row_consumer out, struct transactions *transactions);

/*
 * `row` still has the index of its original `attrs`. Its outcome is that of `txn`, once that has
 * one, and without `txn` the one it has. `is_fresh` says that it has not been through before.
 */
void outbox_add(struct outbox *outbox, struct row *row, const struct transaction *txn,
                unsigned assumed, bool is_fresh);

/* Every transaction must have an outcome by now. */
void outbox_finish(struct outbox *outbox);

#endif
