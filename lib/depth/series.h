/* Queue status as tables: a row for each change, a row at each round time, or a row per queue. */
#ifndef MQLOG_DEPTH_SERIES_H
#define MQLOG_DEPTH_SERIES_H

#include "depth/status.h"
#include "stream/table.h"

#define SERIES_COLUMNS "pos lsn time queue curdepth uncom msgage | why"
#define TOTALS_COLUMNS "queue puts gets rollbacks peak final max_age hidden_seconds | why"

struct series {
    const struct depth *depth;
    struct table *table;
    int64_t interval; /* 0 for a row at each change */
    moment next_sample;
    uint64_t rows;
};

struct depth_watcher series_open(struct series *series, const struct depth *depth,
                                 struct table *table, int64_t interval);
void series_finish(struct series *series);

void totals_print(const struct depth *depth, struct table *table);

#endif
