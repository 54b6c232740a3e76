/*
 * Follows a message's story from stay to stay: the same MsgId, a reply and its request, and a
 * transmission message and its original. A shared CorrelId is no link, nor is an id of zeros.
 */
#ifndef MQLOG_WHERE_STORY_H
#define MQLOG_WHERE_STORY_H

#include "where/ledger.h"

/* All zeros is empty. */
struct story {
    struct map by_id;
    ARRAY(struct stay *) frontier;
};

void story_index(struct story *story, const struct ledger *ledger);

/* Chooses `start` and every stay that it leads to, and sets `via` on those newly chosen. */
void story_follow(struct story *story, struct stay *start);
void story_free(struct story *story);

#endif
