/*
 * Accounts for the log between one row and the next, so that it does not look like a hole: pieces
 * that were joined into another row, and the unused end of an extent.
 */
#ifndef MQLOG_DECODE_PASSED_OVER_H
#define MQLOG_DECODE_PASSED_OVER_H

#include "base/lsn.h"
#include "stream/row.h"

struct record_place {
    uint64_t pos, size, slack; /* `pos` is 0 for none */
};

/* Where the extents of a log start, by its file header. `size` is 0 if that is not known. */
struct extents {
    uint64_t base, size;
};

/* All zeros is the start. */
struct passed_over {
    struct extents extents;
    struct record_place last; /* the last record read, if the dump went on after it */
    struct page_overhead learnt;

    /* Since the last row sent. */
    uint64_t joined, skipped;
    struct record_place dropped; /* the last piece, whose end is not known yet */
};

/* For each row as it is read. A record that the log jumped to gets `skipped`. */
void passed_over_read(struct passed_over *passed, struct row *row);

/* For each record as it leaves: a piece with `len` bytes of data, or a row, which gets `joined`. */
void passed_over_drop(struct passed_over *passed, const struct row *piece, uint64_t len);
void passed_over_send(struct passed_over *passed, struct row *row);

#endif
