/*
 * The txn stage: follows transactions and queues through a decoded stream, and sends on each row
 * with its transaction, outcome and time, and each get with the ids of its message. On rows that
 * have been through before, it keeps what it cannot work out again.
 */
#ifndef MQLOG_TXN_TRACKER_H
#define MQLOG_TXN_TRACKER_H

#include "stream/census.h"
#include "txn/outbox.h"

/* Must stay where it is once opened. */
struct tracker {
    struct slots slots;
    struct transactions transactions;
    struct outbox outbox;
    struct log_order order;
    struct census census;
    uint64_t last_size; /* of the last record, where it is large */
    uint64_t highest_pos;
    uint64_t stream_start; /* the first record after the last TOTAL */
    bool lost_a_record;    /* the last one could not be read */
    bool follows_a_stream; /* the last row was a TOTAL */

    /* For the row at hand. */
    struct row closing;
    uint64_t distance; /* from the record before */
    unsigned assumed;
    struct descriptor_text ids;
    struct number_text txn, length;
};

void tracker_open(struct tracker *tracker, struct row_consumer out);

/* False, with a failure reported, if the row cannot belong to this log at this point. */
MUST_CHECK bool tracker_add(struct tracker *tracker, struct row *row);

/* Sends what is left, INFLIGHT rows and TOTAL, and frees the tracker. */
void tracker_finish(struct tracker *tracker, bool input_was_whole);

#endif
