/* The chosen stays as a table, or as the stream rows that tell their story. */
#ifndef MQLOG_WHERE_REPORT_H
#define MQLOG_WHERE_REPORT_H

#include "model/stay_table.h"
#include "where/links.h"

#define WHERE_COLUMNS STAY_COLUMNS " | why"

void stays_print(struct ledger *ledger, const struct choice *choices, struct table *table);

/* The ledger must have kept them. */
void story_rows_print(struct ledger *ledger, const struct choice *choices, struct table *table);

#endif
