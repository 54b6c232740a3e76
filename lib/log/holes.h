/*
 * Finds holes, which are stretches of log that the input lacks. A record's pos and size say where
 * the next record should start, so room for a record between the two is a hole.
 *
 * There is one exception. The log is kept in files called extents, and MQ may leave the end of one
 * unused and go on in the next. That is a jump, and is no hole unless a later record shows that
 * something was written there.
 *
 * Rows that release 1.0.0 wrote have no sizes, so among them only a very long step shows a hole.
 */
#ifndef MQLOG_LOG_HOLES_H
#define MQLOG_LOG_HOLES_H

#include "base/lsn.h"
#include "log/facts.h"

/* The unused end of an extent, which the log passed over. */
struct jump {
    uint64_t from, to;
};

enum { JUMPS_KEPT = 16 };

/* What is known so far of how a log's records are spaced. All zeros is the start of a log. */
struct spacing {
    /* The record before. */
    struct {
        uint64_t pos, size, slack;
        uint32_t stream;
        bool is_there;             /* false before the first record */
        bool is_measured, is_last; /* as in its facts */
        bool is_unreadable;        /* damage has taken its slot, or more */
        bool is_from_selection;    /* its stream has lost rows since mqlog-txn wrote it */
    } last;
    struct page_overhead paging;
    uint64_t records, holes, smallest_record;
    bool has_gets, has_commits;
    struct jump jumps[JUMPS_KEPT]; /* the latest, the newest first; unused ones are zero */
};

/* What lies between a record and the one before. */
struct gap {
    uint64_t distance; /* between their starts; 0 before the first record */
    uint64_t missing;  /* bytes that may have held records; LSN_OVERLAP if the two overlap */
    enum why why;      /* WHY_FILTERED if those were removed after mqlog-txn; WHY_NONE for no gap */
    bool is_unsure;    /* the sizes are not exact enough to show a small hole */
};

/* Takes the next record, and returns what lies before it. */
struct gap spacing_add(struct spacing *spacing, const struct row_facts *facts);

/*
 * A jump is a hole after all if a record is shown to have been in it. To take a jump is to count it
 * as a hole, forget it and return its size. This takes the newest jump if that ends after `pos`,
 * and otherwise returns 0.
 */
uint64_t spacing_take_jump_after(struct spacing *spacing, uint64_t pos);

/* Takes the jump over each LSN that the record names: its PrevLSN, and those of a checkpoint. */
uint64_t spacing_take_jumps_named(struct spacing *spacing, const struct row_facts *facts);

/* Whether records may be missing though no gap shows where, so that the log's end is in doubt. */
bool spacing_doubts_the_end(const struct spacing *spacing);

/* Whether the last record shows that the dump ended with it. Rows without sizes cannot say. */
static inline bool spacing_saw_the_end(const struct spacing *spacing)
{
    return spacing->last.is_last || !spacing->last.is_measured;
}

#endif
