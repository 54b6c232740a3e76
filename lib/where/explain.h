/* The chosen stays in plain sentences, for a ticket. They claim no more than the log holds. */
#ifndef MQLOG_WHERE_EXPLAIN_H
#define MQLOG_WHERE_EXPLAIN_H

#include "base/sink.h"
#include "where/ledger.h"

/* The ledger must keep these. */
extern const enum attr explained_keys[];

/* All zeros is ready for use. */
struct explainer {
    struct map endings; /* of transactions, by log and id */
    struct buf sentence;
    struct sink *out;
};

/* Call it for every row, after ledger_add. */
void explainer_see_row(struct explainer *explainer, const struct ledger *ledger,
                       const struct row *row);

/* Writes a paragraph for each chosen stay, and frees the explainer. */
void explainer_print(struct explainer *explainer, const struct ledger *ledger, struct sink *out);

#endif
