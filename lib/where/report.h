/* The chosen stays as a table, or as the stream rows that tell their story. */
#ifndef MQLOG_WHERE_REPORT_H
#define MQLOG_WHERE_REPORT_H

#include "ledger/stay_table.h"
#include "where/query.h"

/* The columns of the table, for table_open. */
const char *stays_columns(const struct query *query);

/* Has the query keep what the table's columns need. */
void stays_prepare(struct query *query, const struct table *table);
void stays_print(struct query *query, struct table *table);

/* The query must have kept them. */
void story_rows_print(struct query *query, struct table *table);

#endif
