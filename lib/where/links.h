/*
 * Follows a message's story from stay to stay: the same MsgId, a reply and its request, and a
 * transmission message and its original. A shared CorrelId is no link, nor is an id of zeros.
 */
#ifndef MQLOG_WHERE_LINKS_H
#define MQLOG_WHERE_LINKS_H

#include "where/ledger.h"

/* All zeros is empty. */
struct links {
    struct map by_id;
    ARRAY(struct stay *) frontier;
};

void links_index(struct links *links, const struct ledger *ledger);

/* Chooses `start` and every stay that it leads to, and sets `via` on those newly chosen. */
void links_follow(struct links *links, struct stay *start);
void links_free(struct links *links);

#endif
