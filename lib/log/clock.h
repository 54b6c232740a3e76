/*
 * The one clock, for records that have no time of their own. Puts offer the times of their
 * messages, and those that fit become anchors; every other record lies between two anchors. A time
 * that leaps ahead is believed only if the puts after it agree, and one that lags is passed over.
 *
 * Give each record of a log to clock_add. For those that clock_is_needed by, clock_next gives the
 * times in the same order; for the others, timing_of does.
 */
#ifndef MQLOG_LOG_CLOCK_H
#define MQLOG_LOG_CLOCK_H

#include "base/spool.h"
#include "log/facts.h"

/* When a record was written. */
struct timing {
    struct window window;
    bool is_estimated; /* otherwise both ends are the time that the row came with */
    unsigned assumed;  /* those of CLOCK_ASSUMPTIONS that hold */
};

#define CLOCK_ASSUMPTIONS ((unsigned)(ASSUMED_PUTTIME | ASSUMED_COMPACTION))

enum trust { TRUST_NONE, TRUST_PUTTIME, TRUST_ARRIVAL, TRUST_CERTAIN };

struct clock_reading {
    uint64_t serial; /* of the record, counting from 1 */
    moment time;
    enum trust trust; /* TRUST_NONE stands for no reading */
    bool is_puttime;  /* also when it is certain, because mqlog-txn accepted it */
    bool may_be_copy; /* a compaction copy keeps an old arrival time */
};

enum { CLOCK_WITNESSES = 4 };

/* All zeros is the start. */
struct clock {
    uint64_t records;
    struct clock_reading now; /* the latest anchor */
    bool now_is_queued;
    bool is_wanted; /* a record since then will need the next anchor */
    struct clock_reading undecided[1 + CLOCK_WITNESSES];
    size_t undecided_count;
    unsigned lagging;      /* how many readings in a row have been behind */
    uint64_t *recent_puts; /* hashes, by which a put that is logged again is known */
    bool is_finished;

    struct spool anchors, requests;
    uint64_t next_anchor, next_request;
    struct clock_reading passed; /* the latest anchor that clock_next has gone past */
};

static inline bool clock_is_needed(const struct row_facts *facts)
{
    return op_is_log_record(facts->op) && !facts->has_own_time &&
           !(facts->earlier.is_trusted && !facts->is_estimated && facts->time.from != NO_MOMENT);
}

struct timing timing_of(const struct row_facts *facts);

/* For a log that goes on from one whose last time was this. It comes before the first record. */
void clock_resume(struct clock *clock, moment time);
void clock_add(struct clock *clock, const struct row_facts *facts);
void clock_finish(struct clock *clock);

/* False if more records must come first, or if none is waiting. */
bool clock_next(struct clock *clock, struct timing *timing);
void clock_free(struct clock *clock);

#endif
