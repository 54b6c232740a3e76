/*
 * Where records have no time, mqlog-txn takes it from the puts around them. At the start of a dump
 * it has no earlier put, or only a compaction copy with an old time. The log before knows better:
 * its last time is a floor, until the dump's own times have caught up with it.
 */
#ifndef MQLOG_LOG_FLOOR_H
#define MQLOG_LOG_FLOOR_H

#include "log/facts.h"

struct time_floor {
    moment time; /* NO_MOMENT once it is no longer needed */
    unsigned lagging;
};

/* Which record is to get a new time. One that lags only a little is wrong only if it is a copy. */
enum retime { RETIME_NONE, RETIME_A_COPY, RETIME_ANY };

/* Call it for each record in order. Sets `*window`, and for RETIME_ANY the record's time too. */
enum retime floor_raise(struct time_floor *floor, struct row_facts *facts, struct window *window);

#endif
