/* The chosen stays in plain sentences, for a ticket. They claim no more than the log holds. */
#ifndef MQLOG_WHERE_EXPLAIN_H
#define MQLOG_WHERE_EXPLAIN_H

#include "base/sink.h"
#include "where/ledger.h"

/* The ledger must keep these. */
#define EXPLAINED_KEYS                                                                             \
    (ATTR_BIT(ATTR_USER) | ATTR_BIT(ATTR_APPL) | ATTR_BIT(ATTR_EXPIRY) |                           \
     ATTR_BIT(ATTR_DLH_REASON) | ATTR_BIT(ATTR_DLH_DESTQ) | ATTR_BIT(ATTR_DLH_DESTQM) |            \
     ATTR_BIT(ATTR_DLH_APPL) | ATTR_BIT(ATTR_XQH_DESTQ) | ATTR_BIT(ATTR_XQH_DESTQM))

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
