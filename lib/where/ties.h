/*
 * Follows a message's story from stay to stay: the same MsgId, a reply and its request, a
 * transmission message and its original, and the copies of a publication. A shared CorrelId is no
 * tie, nor is an id of zeros.
 * If asked, it also goes between what a unit of work got and what it put.
 */
#ifndef MQLOG_WHERE_TIES_H
#define MQLOG_WHERE_TIES_H

#include "verdict/clues.h"

/* The tie that led to a stay. */
enum via {
    VIA_NONE,
    VIA_MSGID,
    VIA_REPLY,
    VIA_REQUEST,
    VIA_XQH,
    VIA_TXN,
    VIA_REPORT,
    VIA_TOPIC,
    VIA_COUNT
};

extern const char *const via_names[VIA_COUNT];

/* What a query has made of one stay. There is one for each entry of the ledger. */
struct choice {
    bool is_chosen : 1, is_repeat : 1;
    bool is_asked_for : 1; /* it matches the query itself, and not only through a tie */
    bool straddles : 1;    /* it may lie outside a window */
    bool is_apart : 1;     /* the rest of its group is not kept */
    bool is_in_wanted_txn : 1;
    uint8_t via; /* an enum via */
    union {
        uint8_t match; /* while where/query.c selects */
        uint8_t doubt; /* after that, an enum hold */
    };
};

/* Set the first four members, and zero the rest. */
struct story_ties {
    struct ledger *ledger;
    struct choice *choices;
    bool follows_transactions;
    bool has_publications; /* publication_note has found one */

    bool is_indexed;
    struct stay_index index;
    ARRAY(uint32_t) frontier;
};

/* Adds to a message's note what ties it to other copies, and returns whether it is a publication.
 */
bool publication_note(struct buf *note, const struct row *row, struct unpacked_row *scratch);

/* The same for each copy, from a stay with that note. NO_HASH if it is no publication. */
uint64_t hash_of_publication(const struct ledger_entry *stay);

void story_index(struct story_ties *ties);

/* Chooses `start` and every stay that it leads to, and sets `via` on those newly chosen. */
void story_follow(struct story_ties *ties, size_t start);
void story_free(struct story_ties *ties);

#endif
