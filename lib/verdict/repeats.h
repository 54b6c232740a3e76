/* Finds the puts that repeat another's key or payload on their queue. */
#ifndef MQLOG_VERDICT_REPEATS_H
#define MQLOG_VERDICT_REPEATS_H

#include "ledger/ledger.h"

/* `earlier` and `later` are indexes in the ledger. A stay with several keys may be given again. */
typedef void repeat_found(void *context, size_t earlier, size_t later);

/* How many puts could not be compared. */
struct unweighed_puts {
    size_t unsettled; /* not known to have committed or rolled back */
    size_t unread;    /* the payload is not all there */
};

struct unweighed_puts repeats_find(struct ledger *ledger, bool by_key, repeat_found *found,
                                   void *context);

#endif
