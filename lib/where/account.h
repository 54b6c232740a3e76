/*
 * The verdict on each stay that a query selects, and the account of them: with -X or -T each is
 * kept, excluded, moved on or in doubt, and only what is shown to be none of the last three is
 * kept.
 *
 * Call account_add for each selected stay, then account_finish and account_report.
 */
#ifndef MQLOG_WHERE_ACCOUNT_H
#define MQLOG_WHERE_ACCOUNT_H

#include "where/query.h"

/* All zeros is empty. */
struct account {
    size_t reached; /* before narrowing */
    size_t chosen;  /* to be printed */
    size_t kept, excluded, moved_on, in_doubt[HOLD_COUNT];

    struct message_groups groups; /* of those kept */
    ARRAY(size_t) members;
};

/* The judge's verdict, if the query has one, with the doubts about what the query means. */
hold_set query_verdict(struct query *query, size_t index, const struct ledger_entry *stay);

/* Counts the stay under one heading, and returns whether to print it. */
bool account_add(struct account *account, struct query *query, size_t index,
                 const struct ledger_entry *stay);

/* Puts in doubt those kept without the rest of their group. */
void account_finish(struct account *account, struct query *query);

/* Gives the sum, if the query has -X or -T. */
void account_report(const struct account *account, const struct query *query);

#endif
