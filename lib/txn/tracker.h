/*
 * The txn stage: runs a decoded stream through the model as it comes, and sends on each row with
 * its transaction, outcome and time, and each get with the ids of its message.
 */
#ifndef MQLOG_TXN_TRACKER_H
#define MQLOG_TXN_TRACKER_H

#include "ledger/annotate.h"
#include "log/streams.h"
#include "txn/waiting.h"

/* Must stay where it is once opened. */
struct tracker {
    struct model model;
    struct waiting_rows waiting;
    struct buf qmgr; /* escaped */
    uint64_t highest_pos;

    /* The input may be streams that have been through before, each with its TOTAL row. */
    uint32_t stream;
    uint64_t rows_in_stream;
    bool stream_has_outcomes, is_filtered;
    enum why ending; /* what the last TOTAL said, if no record has come since */

    struct streams *streams; /* during tracker_add_log */

    /* For the row at hand. */
    struct row *row;
    const struct transaction *txn;
    struct row_texts texts;
};

void tracker_open(struct tracker *tracker, struct row_consumer out);

/* False, with a failure reported, if the row cannot belong to this log at this point. */
MUST_CHECK bool tracker_add(struct tracker *tracker, struct row *row);

/* Instead of single rows: a log that has been gathered from streams whose rows were all kept. */
void tracker_add_log(struct tracker *tracker, struct streams *streams, const struct log *log);

/* Sends what is left, INFLIGHT rows and TOTAL, and frees the tracker. */
void tracker_finish(struct tracker *tracker, bool input_was_whole);

#endif
