/* The table of units of work, one row as each ends, made from the rows that the tracker sends. */
#ifndef MQLOG_TXN_UNITS_H
#define MQLOG_TXN_UNITS_H

#include "base/map.h"
#include "stream/table.h"

#define UNITS_COLUMNS                                                                              \
    "txn outcome xid format gtrid bqual appl user first_lsn last_lsn seconds log_bytes puts gets " \
    "bytes queues note"

/* Set `table`, and zero the rest. */
struct units {
    struct table *table;
    struct map open;  /* by xid */
    struct map ended; /* the last pos of those that ended since the last checkpoint record */
    bool in_checkpoint;
    uint64_t first_pos, last_pos;
    moment first_time, last_time;
    bool has_time;
};

struct row_consumer units_consumer(struct units *units);

/* Lists those that have not ended, and frees them. */
void units_finish(struct units *units);

#endif
