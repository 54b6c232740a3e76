/* Finds the puts that repeat another's key or payload on their queue. */
#ifndef MQLOG_VERDICT_REPEATS_H
#define MQLOG_VERDICT_REPEATS_H

#include "ledger/ledger.h"

/* The two are indexes in the ledger. A stay with several keys may be told of more than once. */
typedef void repeat_found(void *context, size_t earlier, size_t later);

/* Puts that are not known to have committed are left out, as are payloads that are not whole. */
struct unweighed_puts {
    size_t unsettled, unread;
};

struct unweighed_puts repeats_find(struct ledger *ledger, bool by_key, repeat_found *found,
                                   void *context);

#endif
