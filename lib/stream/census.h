/* Checks on a stream as a whole: that it is all there, and that it is one log in order. */
#ifndef MQLOG_STREAM_CENSUS_H
#define MQLOG_STREAM_CENSUS_H

#include "stream/row.h"

/* Counts rows against the TOTAL row that ends each stream. All zeros is the start. */
struct census {
    uint64_t rows;      /* since the last TOTAL */
    bool has_outcomes;  /* some of them have been through mqlog-txn */
    bool has_lost_rows; /* an earlier stream did not match its TOTAL */
};

/* True if the row is a TOTAL that vouches for the rows before it. */
bool census_add(struct census *census, const struct row *row);

/* Whether every row that has been through mqlog-txn is vouched for. */
bool census_is_whole(const struct census *census);

/* The warning for a program that needs the whole stream, and says what it does without. */
void census_warn(const char *consequence);

struct log_order {
    uint64_t last_pos;
    bool has_rows;
    struct buf qmgr; /* escaped */
};

/* Reports a failure for a log record that is out of order, or of a second queue manager. */
MUST_CHECK bool log_order_check(struct log_order *order, const struct row *row);

#endif
