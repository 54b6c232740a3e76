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

/* Whether a record is of another queue manager, and whether it is not past the last record. */
bool tracker_has_other_qmgr(const struct tracker *tracker, const struct row *row);
bool tracker_has_passed(const struct tracker *tracker, const struct row *row);

/* Takes a HEADER, a MSG, or a record that has no outcome yet and fails both those tests. */
void tracker_add(struct tracker *tracker, struct row *row);

/*
 * Sends what is left, INFLIGHT rows and TOTAL, and frees the tracker. `why` is WHY_NONE unless the
 * caller knows that the input stopped early.
 */
void tracker_finish(struct tracker *tracker, enum why why);

#endif
