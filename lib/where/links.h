/*
 * Follows a message's story from stay to stay: the same MsgId, a reply and its request, and a
 * transmission message and its original. A shared CorrelId is no link, nor is an id of zeros.
 * If asked, it also goes between what a unit of work got and what it put.
 */
#ifndef MQLOG_WHERE_LINKS_H
#define MQLOG_WHERE_LINKS_H

#include "verdict/stay_index.h"

/* The link that led to a stay. */
enum via { VIA_NONE, VIA_MSGID, VIA_REPLY, VIA_REQUEST, VIA_XQH, VIA_TXN, VIA_COUNT };

extern const char *const via_names[VIA_COUNT];

/* What a query has made of one stay. There is one for each entry of the ledger. */
struct choice {
    bool is_chosen : 1, is_repeat : 1;
    uint8_t via; /* an enum via */
    union {
        uint8_t match; /* while where/query.c selects */
        uint8_t doubt; /* after that, an enum stay_doubt */
    };
};

/* Set the first three members, and zero the rest. */
struct story_links {
    struct ledger *ledger;
    struct choice *choices;
    bool follows_transactions;

    bool is_indexed;
    struct stay_index index;
    ARRAY(uint32_t) frontier;
};

void story_index(struct story_links *links);

/* Chooses `start` and every stay that it leads to, and sets `via` on those newly chosen. */
void story_follow(struct story_links *links, size_t start);
void story_free(struct story_links *links);

#endif
