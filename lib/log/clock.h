/*
 * The log's clock, for dumps whose records have no time. Puts offer times, and those that fit
 * become anchors; every other row lies between two anchors. A time that leaps ahead is believed
 * only if the puts after it agree, and one that lags is passed over.
 *
 * Rows are known by a rising serial number. Call clock_offer or clock_want as each arrives, and
 * later clock_read, in the same order, for those that are not TRUST_CERTAIN.
 */
#ifndef MQLOG_LOG_CLOCK_H
#define MQLOG_LOG_CLOCK_H

#include "base/moment.h"
#include "base/spool.h"

enum trust { TRUST_NONE, TRUST_PUTTIME, TRUST_ARRIVAL, TRUST_CERTAIN };

struct clock_reading {
    uint64_t serial;
    moment time;
    enum trust trust; /* TRUST_NONE stands for no reading */
    bool is_puttime;  /* also when it is certain, because an earlier run accepted it */
    bool may_be_copy; /* a compaction copy keeps an old arrival time */
};

enum { CLOCK_WITNESSES = 4 };

/* All zeros is the start. */
struct clock {
    struct clock_reading now; /* the latest anchor */
    bool now_is_queued;
    bool is_wanted; /* a row since then will need the next one */
    struct clock_reading undecided[1 + CLOCK_WITNESSES];
    size_t undecided_count;
    unsigned lagging; /* how many readings in a row have been behind */
    bool is_finished;

    struct spool anchors;
    uint64_t front;
    struct clock_reading passed; /* the latest anchor that clock_read has gone past */
};

void clock_offer(struct clock *clock, const struct clock_reading *reading);

/* The row has no time to offer. */
void clock_want(struct clock *clock);
void clock_finish(struct clock *clock);

/*
 * Gives the anchors on either side of a row; `after` is the row's own if it is one. False if more
 * rows must come first.
 */
bool clock_read(struct clock *clock, uint64_t serial, struct clock_reading *before,
                struct clock_reading *after);
void clock_free(struct clock *clock);

/* Threads log their puts a little out of order. */
#define CLOCK_JITTER SECOND

#endif
