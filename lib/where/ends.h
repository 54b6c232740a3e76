/*
 * Where the message of a story ended up. It has several ends if it was put more than once, or
 * copied, and an answer that gave only one of them could invite a second payment.
 */
#ifndef MQLOG_WHERE_ENDS_H
#define MQLOG_WHERE_ENDS_H

#include "where/stories.h"

/* Stays are given by their index in the ledger. */
typedef ARRAY(size_t) stay_list;

struct story_ends {
    stay_list own;           /* the last stay of each copy, the subject's first; never empty */
    bool are_of_one_message; /* and not of different payloads that share a MsgId */
    stay_list siblings;      /* the same for the other subscribers' copies of a publication */
    size_t sequel;           /* the same for the reply or other put that came of own.items[0] */
    stay_list others;        /* the same for the story's other messages that need attention */

    /* What happened on the way to the ends in `own`. The stays are NOT_FOUND if there is none. */
    bool was_answered;
    size_t undone_put;    /* a put that was rolled back, where another was not */
    size_t consumed_once; /* a stay that was consumed, though the message was then sent again */
    size_t last_tried;    /* the latest stay with a get that rolled back */
    uint64_t rollbacks;   /* of all the stays on that stay's queue */
};

void story_ends_find(struct story_ends *ends, const struct stories *stories);
void story_ends_free(struct story_ends *ends);

#endif
