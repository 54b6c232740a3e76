/*
 * Gives a time to each record that has none of its own. No other code estimates times.
 *
 * Each put offers a reading: the time at which its message arrived, or failing that its PutTime. A
 * reading can be wrong, since PutTime comes from the sender and a compaction copy repeats an old
 * time. The readings that fit those around them become anchors, as does the time of every record
 * that has its own. Any other record gets a window, from the anchor before it to the anchor after
 * it.
 *
 * Give every record of a log to clock_add, in order. Where clock_is_needed is true of a record,
 * clock_next gives its time, in the same order, once the anchor after it is known. For the other
 * records, call timing_of.
 */
#ifndef MQLOG_LOG_CLOCK_H
#define MQLOG_LOG_CLOCK_H

#include "base/spool.h"
#include "log/facts.h"

/* When a record was written. */
struct timing {
    struct window window;
    bool is_estimated; /* otherwise the time is exact, and both ends are equal */
    unsigned assumed;  /* those of CLOCK_ASSUMPTIONS that hold */
};

#define CLOCK_ASSUMPTIONS ((unsigned)(ASSUMED_PUTTIME | ASSUMED_COMPACTION))

/* How far a reading is believed, the least first. A record's own time is certain. */
enum trust { TRUST_NONE, TRUST_PUTTIME, TRUST_ARRIVAL, TRUST_CERTAIN };

struct clock_reading {
    uint64_t serial; /* of the record, counting from 1 */
    moment time;
    enum trust trust; /* TRUST_NONE stands for no reading */
    bool is_puttime;  /* the time is a PutTime, even if mqlog-txn has made it certain */
    bool may_be_copy; /* the put may be a compaction copy, with an old arrival time */
};

/* How many later readings may vote on one that leaps ahead. */
enum { CLOCK_WITNESSES = 4 };

/* All zeros is the start. */
struct clock {
    uint64_t records;
    struct clock_reading latest; /* the latest anchor */
    bool latest_is_spooled;      /* it is in `anchors` */
    bool is_anchor_wanted;       /* the last record needs the clock, so new anchors must be kept */
    struct clock_reading undecided[1 + CLOCK_WITNESSES]; /* a reading, and then its witnesses */
    size_t undecided_count;
    unsigned lagging;      /* how many readings since the latest anchor have been well behind it */
    uint64_t *recent_puts; /* hashes, by which a put that is logged again is known */
    bool is_finished;

    /* What clock_add leaves for clock_next, and how far that has read. */
    struct spool anchors, requests;
    uint64_t next_anchor, next_request;
    struct clock_reading passed; /* the latest anchor that clock_next has gone past */
};

/* False for a record that has its own time, or an exact and trusted time from mqlog-txn. */
static inline bool clock_is_needed(const struct row_facts *facts)
{
    return op_is_log_record(facts->op) && !facts->has_own_time &&
           !(facts->earlier.is_trusted && !facts->is_estimated && facts->time.from != NO_MOMENT);
}

/* The time that the row itself has. */
struct timing timing_of(const struct row_facts *facts);

/* For a log that goes on from one whose last time was this. Call it before the first record. */
void clock_resume(struct clock *clock, moment time);
void clock_add(struct clock *clock, const struct row_facts *facts);
void clock_finish(struct clock *clock);

/* False if more records must come first, or if none is waiting. */
bool clock_next(struct clock *clock, struct timing *timing);
void clock_free(struct clock *clock);

#endif
