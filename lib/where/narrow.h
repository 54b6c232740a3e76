/*
 * Narrows the stays that a query has selected, and accounts for each: with -X or -T it is kept,
 * excluded, moved on or in doubt, and only what is shown to be none of the last three is kept.
 */
#ifndef MQLOG_WHERE_NARROW_H
#define MQLOG_WHERE_NARROW_H

#include "where/query.h"

struct account {
    size_t reached; /* before narrowing */
    size_t chosen;  /* to be printed */
    size_t kept, excluded, moved_on, in_doubt[IN_DOUBT_COUNT];
};

/* Clears `is_chosen` on the stays that are not to be printed, and says what it could not decide. */
void narrow_choices(struct query *query, struct account *account);

/* Gives the sum, if the query has -X or -T. */
void account_report(const struct query *query, const struct account *account);

#endif
