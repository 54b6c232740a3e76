/*
 * Runs the decoded rows of one log through the model as they come, and sends on each with its
 * transaction, outcome and time, and each get with the ids of its message.
 */
#ifndef MQLOG_TXN_TRACKER_H
#define MQLOG_TXN_TRACKER_H

#include "txn/waiting.h"

/* Must stay where it is once opened. */
struct tracker {
    struct model model;
    struct waiting_rows waiting;
    struct buf qmgr; /* escaped */
    uint64_t highest_pos;

    /* For the row at hand. */
    struct row *row;
    struct step step;
    struct row_texts texts;
};

void tracker_open(struct tracker *tracker, struct row_consumer out);

/* Whether the record is of another queue manager than those before it. */
bool tracker_has_other_qmgr(const struct tracker *tracker, const struct row *row);

/* Whether the record's pos is at or before that of the last record. */
bool tracker_has_passed(const struct tracker *tracker, const struct row *row);

/* Takes a HEADER, a MSG, or a record with no outcome yet for which both of those are false. */
void tracker_add(struct tracker *tracker, struct row *row);

/*
 * Sends what is left, INFLIGHT rows and TOTAL, and frees the tracker. `why` is WHY_NONE unless the
 * caller knows that the input stopped early.
 */
void tracker_finish(struct tracker *tracker, enum why why);

#endif
