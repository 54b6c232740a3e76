/*
 * What came of a message after it was got. Its trail goes on only where a put that committed shows
 * that, and ends only where the input could hide no such put. Anything between is in doubt.
 */
#ifndef MQLOG_WHERE_TRAIL_H
#define MQLOG_WHERE_TRAIL_H

#include "verdict/stay_index.h"

/* The first that applies counts. */
enum onward { ONWARD_NONE, ONWARD_MSGID, ONWARD_XQH, ONWARD_REPLY, ONWARD_TXN, ONWARD_COUNT };

/* Why a stay is neither kept nor ruled out. The last four are about its trail. */
enum stay_doubt {
    IN_NO_DOUBT,
    IN_DOUBT_DAMAGED,
    IN_DOUBT_NO_KEY,
    IN_DOUBT_LOOKALIKE,
    IN_DOUBT_FATE,
    IN_DOUBT_WINDOW,
    IN_DOUBT_PENDING,
    IN_DOUBT_NAMESAKE,
    IN_DOUBT_UNSEEN,
    IN_DOUBT_NEXT_LOG,
    IN_DOUBT_COUNT
};

/* The cause and the remedy are clauses, with no capital and no full stop. */
extern const struct why_text stay_doubt_texts[IN_DOUBT_COUNT];

struct trail {
    enum onward onward;
    size_t onward_index;   /* of the stay that shows it */
    enum stay_doubt doubt; /* only with ONWARD_NONE */
    struct window reply;   /* when its first reply was put */
};

struct trails {
    struct ledger *ledger;
    struct stay_index index;
    uint64_t *unseen_until; /* for each log, the last place where a put could be missing */
};

/* Adds to a message's note the keys that trails need. */
void trail_add_details(struct buf *note, const struct row *row);

void trails_open(struct trails *trails, struct ledger *ledger);

/* `stay` is the ledger's entry at `index`. Its note stays good. */
struct trail trail_of(struct trails *trails, size_t index, const struct ledger_entry *stay);
void trails_free(struct trails *trails);

/* As the column `next` has it. */
struct span trail_word(const struct trail *trail);

#endif
