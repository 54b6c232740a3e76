/*
 * The third stage, for a program that passes rows on. A row takes one of two ways:
 *
 * - Tracked. Records that have no outcome yet go through txn/tracker.h as they come.
 * - Gathered. Rows that may be parts of one log in any order wait in the ledger, in TMPDIR, until
 *   the input has ended. They then come out as if the log had been read in one pass.
 *
 * With TXN_JOIN, what the tracker sends is gathered too.
 *
 * Set the first two members, and zero the rest. Call txn_stage_add for each row, and then finish.
 */
#ifndef MQLOG_TXN_STAGE_H
#define MQLOG_TXN_STAGE_H

#include "ledger/ledger.h"
#include "txn/tracker.h"

enum txn_job {
    TXN_AS_THEY_COME, /* one log; a row is sent as soon as it is final, unless it has an outcome */
    TXN_ONE_LOG,      /* one log, in parts that may come in any order */
    TXN_JOIN,         /* any logs; a stream that has no other part is sent as it came */
};

struct txn_stage {
    enum txn_job job;
    struct row_consumer out;

    struct tracker tracker;
    bool is_tracking, has_gathered_records;
    struct backlog header; /* a HEADER row, until the next row shows which way it goes */
    struct ledger ledger;
};

/*
 * `needs_outcome` is false for a decoded row that is to be passed on without one. Returns false,
 * with a failure reported, if the row cannot be part of the one log; then only finish.
 */
MUST_CHECK bool txn_stage_add(struct txn_stage *stage, struct row *row, bool needs_outcome);

/* Returns how many damaged rows were left out for a whole copy, and frees the stage. */
uint64_t txn_stage_finish(struct txn_stage *stage, bool input_was_whole);

#endif
