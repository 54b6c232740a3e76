/* Says on standard error what a query did not find, and why that may be. */
#ifndef MQLOG_WHERE_ABSENCE_H
#define MQLOG_WHERE_ABSENCE_H

#include "where/query.h"

/* Counts the gets whose put is not in the input. */
void report_strays(struct query *query);

/* `selected` counts the stays before they were narrowed, and `chosen` after. */
void report_absence(struct query *query, size_t selected, size_t chosen);

#endif
