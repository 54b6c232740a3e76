/*
 * Rows whose outcome or time depends on rows yet to come. They leave in the order they came, each
 * as soon as it and all before it are final.
 */
#ifndef MQLOG_TXN_WAITING_H
#define MQLOG_TXN_WAITING_H

#include "log/clock.h"
#include "model/model.h"
#include "stream/backlog.h"

/* A put that arrived this long before it was logged may be a compaction copy. */
#define COMPACTION_AGE MINUTE

struct waiting_rows {
    struct row_consumer out;
    struct model *model;
    struct clock clock;
    struct backlog rows;
    uint64_t added;
    uint64_t blocker; /* the serial of the transaction that the first row waits for, if known */
    struct row row;
};

void waiting_open(struct waiting_rows *waiting, struct row_consumer out, struct model *model);

/* The row gets the outcome of `txn`, once that has one. Without `txn` it keeps its own. */
void waiting_add(struct waiting_rows *waiting, struct row *row, const struct row_facts *facts,
                 const struct transaction *txn);

/* Every transaction must have an outcome by now. */
void waiting_finish(struct waiting_rows *waiting);

#endif
