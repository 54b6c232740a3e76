/*
 * Follows a message's story from stay to stay: the same MsgId, a reply and its request, and a
 * transmission message and its original. A shared CorrelId is no link, nor is an id of zeros.
 */
#ifndef MQLOG_WHERE_LINKS_H
#define MQLOG_WHERE_LINKS_H

#include "model/ledger.h"

/* The link that led to a stay. */
enum via { VIA_NONE, VIA_MSGID, VIA_REPLY, VIA_REQUEST, VIA_XQH, VIA_COUNT };

extern const char *const via_names[VIA_COUNT];

/* What a query has made of one stay. There is one for each entry of the ledger. */
struct choice {
    bool is_chosen;
    uint8_t via;   /* an enum via */
    uint8_t match; /* for where/query.c */
};

/* A stay under one of its ids. The hash is in halves, so that this takes 12 bytes. */
struct id_holder {
    uint32_t high, low, index;
};

/* Set the first two members, and zero the rest. */
struct story_links {
    struct ledger *ledger;
    struct choice *choices;
    ARRAY(struct id_holder) holders; /* sorted */
    ARRAY(uint32_t) frontier;
};

void story_index(struct story_links *links);

/* Chooses `start` and every stay that it leads to, and sets `via` on those newly chosen. */
void story_follow(struct story_links *links, size_t start);
void story_free(struct story_links *links);

#endif
