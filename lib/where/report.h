/* The chosen stays as a table, or as the stream rows that tell their story. */
#ifndef MQLOG_WHERE_REPORT_H
#define MQLOG_WHERE_REPORT_H

#include "stream/table.h"
#include "where/links.h"

#define STAY_COLUMNS                                                                               \
    "msgid qmgr queue fate put_lsn put_time get_lsn get_time backouts seconds via | why"

void stays_print(struct ledger *ledger, const struct choice *choices, struct table *table);

/* The ledger must have kept them. */
void story_rows_print(struct ledger *ledger, const struct choice *choices, struct table *table);

#endif
