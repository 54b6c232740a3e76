/*
 * Rows whose outcome or time depends on rows yet to come. They leave in the order they came, each
 * as soon as it and all before it are final.
 */
#ifndef MQLOG_TXN_WAITING_H
#define MQLOG_TXN_WAITING_H

#include "ledger/annotate.h"
#include "stream/backlog.h"

struct waiting_rows {
    struct row_consumer out;
    struct model *model;
    struct clock clock;
    struct backlog rows;
    uint64_t added;
    uint64_t blocker; /* the serial of the transaction that the first row waits for, if known */
    struct row row;
    struct row_texts texts;
};

void waiting_open(struct waiting_rows *waiting, struct row_consumer out, struct model *model);

/*
 * Gives the row its time and its outcome: that of `txn`, or without one, `outcome` and `why`. A log
 * record must have been added to `clock` first.
 */
void waiting_add(struct waiting_rows *waiting, struct row *row, const struct row_facts *facts,
                 const struct transaction *txn, enum outcome outcome, enum why why);

/* Every transaction must have an outcome by now. */
void waiting_finish(struct waiting_rows *waiting);

#endif
