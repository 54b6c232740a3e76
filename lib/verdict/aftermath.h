/*
 * The aftermath of a message is what came of it: whether it was answered or passed on, and whether
 * it was sent more than once. A message has moved on only where a committed put shows that. It has
 * come to nothing only where the input could not hide such a put. Anything between is in doubt, and
 * each doubt is a hold; see verdict/holds.h.
 */
#ifndef MQLOG_VERDICT_AFTERMATH_H
#define MQLOG_VERDICT_AFTERMATH_H

#include "verdict/arrival.h"
#include "verdict/kin.h"

/* What shows that a message moved on. Where several do, the first here is reported. */
enum onward {
    ONWARD_NONE,
    ONWARD_MSGID, /* the same message was put again */
    ONWARD_XQH,   /* it was sent down a channel, and another log has its arrival */
    ONWARD_REPLY, /* it was answered */
    ONWARD_TXN,   /* the unit of work that got it made the put */
    ONWARD_KEY,   /* later puts have all its business keys */
    ONWARD_COUNT
};

struct aftermath {
    hold_set holds;
    enum onward onward;
    size_t onward_index; /* of the stay that shows it */
    struct window reply; /* when its first reply was put */
};

/* The doubts that leave open whether a message has moved on. */
#define HOLDS_OF_AFTERMATH                                                                         \
    (HOLD_BIT(HOLD_PENDING) | HOLD_BIT(HOLD_SPLIT) | HOLD_BIT(HOLD_UNIT) |                         \
     HOLD_BIT(HOLD_RETRIED) | HOLD_BIT(HOLD_NAMESAKE) | HOLD_BIT(HOLD_UNSEEN))

/* `stay` is the ledger's entry at `index`, and its note stays good. `kin` is room to work in. */
struct aftermath aftermath_find(struct clues *clues, struct kin *kin, bool has_keys, size_t index,
                                const struct ledger_entry *stay);

/* Why it is not known what came of the message; HOLD_NONE if it is. */
enum hold aftermath_doubt(const struct aftermath *aftermath);

/* For a stay that is SENT. */
struct sent_arrival aftermath_arrival(const struct clues *clues, const struct ledger_entry *stay,
                                      const struct aftermath *aftermath);

/* As the column `next` has it. */
struct span aftermath_word(const struct aftermath *aftermath);

#endif
