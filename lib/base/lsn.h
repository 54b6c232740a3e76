/* Log sequence numbers: four 16-bit words as MQ prints them, and one number as `pos`. */
#ifndef MQLOG_BASE_LSN_H
#define MQLOG_BASE_LSN_H

#include "base/span.h"

/* Takes "0:0:4610:58542", with or without its angle brackets. */
bool lsn_take(struct span *text, uint64_t *pos);

struct lsn_text {
    char text[24];
};

/* The text is also ended by a NUL. */
struct span lsn_format(struct lsn_text *into, uint64_t pos);

/* Where sizes are not known, a jump of more than this means that some of the log is missing. */
#define LSN_GAP ((uint64_t)1 << 20)

/* The lrecsize of the smallest record seen, and what a page of the log has been seen to add. */
enum { LSN_SMALLEST_RECORD = 212, LSN_PAGE_SIZE = 4096, LSN_PAGE_OVERHEAD = 18 };

/* What each page adds to the LSNs of one log, as its steps show. All zeros is the start. */
struct page_overhead {
    uint64_t overhead;
    uint64_t rival;    /* another overhead, which the last step showed */
    uint64_t unproved; /* bytes that one long step took for overhead, and that may be a record */
    bool is_known;
    bool is_sure; /* two steps have shown it */
};

#define LSN_OVERLAP UINT64_MAX

/*
 * For a record of `size` at `pos`, and the next at `next`: the bytes between them if a record would
 * fit there, LSN_OVERLAP if the next starts inside it, and otherwise 0. `slack` more is let pass.
 */
uint64_t lsn_missing(struct page_overhead *paging, uint64_t pos, uint64_t size, uint64_t slack,
                     uint64_t next);

#endif
