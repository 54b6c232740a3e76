/* The table of units of work, made from the rows of one log. */
#ifndef MQLOG_TXN_UNITS_H
#define MQLOG_TXN_UNITS_H

#include "stream/period.h"
#include "stream/table.h"
#include "txn/unit_watch.h"

#define FIRST_UNITS_COLUMNS                                                                        \
    "txn outcome xid format gtrid bqual appl user first_lsn last_lsn seconds log_bytes puts gets " \
    "bytes queues note"
#define UNITS_COLUMNS FIRST_UNITS_COLUMNS " | start_time end_time written why"
#define TIMED_UNITS_COLUMNS FIRST_UNITS_COLUMNS " start_time end_time | written why"

/* Set the first four members, and zero the rest. */
struct units {
    struct table *table;
    bool lists_all;    /* a put or get outside syncpoint is listed as a unit of its own */
    struct map queues; /* a queue set */
    struct period window;

    uint64_t listed, mended;
    struct streams streams;
    struct model model;
    struct unit_watch watch;
    struct buf note;
};

struct row_consumer units_consumer(struct units *units);

/* Prints a row for each unit, in the order in which they end, and frees what `units` holds. */
void units_finish(struct units *units);

#endif
