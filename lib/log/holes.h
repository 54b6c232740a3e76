/*
 * Finds where log is missing, by whether each record starts where the one before ends. Rows that
 * release 1.0.0 wrote have no sizes, and are judged here by what they do have.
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

/* All zeros is the start of a log. */
struct spacing {
    /* The record before. */
    struct {
        uint64_t pos, size, slack;
        uint32_t stream;
        bool is_there, is_measured, is_last, is_unreadable, is_selected;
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

struct gap spacing_add(struct spacing *spacing, const struct row_facts *facts);

/*
 * A jump is a hole after all if a record is shown to have been in it. These two forget the jump
 * and return its size, or return 0: for one that holds `pos`, and for the newest, if it is later.
 */
uint64_t spacing_take_jump_over(struct spacing *spacing, uint64_t pos);
uint64_t spacing_take_jump_after(struct spacing *spacing, uint64_t pos);

/* The same for every LSN that a record names: its PrevLSN, and those of a checkpoint. */
uint64_t spacing_take_jumps_named(struct spacing *spacing, const struct row_facts *facts);

/* Whether what the log has shown as a whole says that records are missing at or before its end. */
bool spacing_doubts_the_end(const struct spacing *spacing);

/* Whether the last record shows that the dump ended with it. Rows without sizes cannot say. */
static inline bool spacing_saw_the_end(const struct spacing *spacing)
{
    return spacing->last.is_last || !spacing->last.is_measured;
}

#endif
