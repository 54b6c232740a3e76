/* The transactions that -i names, by `txn` or by XID, and the stays that they put or got. */
#ifndef MQLOG_WHERE_WANTED_TXNS_H
#define MQLOG_WHERE_WANTED_TXNS_H

#include "where/ties.h"

/* All zeros wants none. */
struct wanted_txns {
    struct map names; /* as the stream writes them; each value is a bool, set once it is found */
    bool has_txn_id;  /* one of them is no XID */
};

/* False if the text is neither a `txn` nor an XID. */
bool wanted_txns_add(struct wanted_txns *txns, struct span text);

/* Whether the ledger must keep the row for wanted_txns_mark. */
bool wanted_txns_need(const struct wanted_txns *txns, const struct row *row);

/* Sets `is_in_wanted_txn`. A get that rolled back counts too. */
void wanted_txns_mark(struct wanted_txns *txns, struct ledger *ledger, struct choice *choices);

#endif
