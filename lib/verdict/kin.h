/*
 * Sorts the stays that share an id or a key with one message by how they stand to it: it came of
 * them, they are copies made along the way, or they were put before or after it was got.
 *
 * Call kin_start, kin_add for each set of bearers, and kin_sort. Then read `all`.
 */
#ifndef MQLOG_VERDICT_KIN_H
#define MQLOG_VERDICT_KIN_H

#include "verdict/clues.h"

/* How far two machines' clocks are taken to differ. */
#define CLOCK_SKEW MINUTE

enum kinship {
    KIN_UNSORTED,
    KIN_ORIGIN, /* the message itself, an earlier stay of it, or a message that it came of */
    KIN_COPY, /* put along with an origin, as a streaming or audit copy is, or come of such a one */
    KIN_BEFORE,
    KIN_AFTER, /* committed with or after the message's get; if it has none, after its put */
    KIN_UNSURE /* in another log or a file, whose times cannot settle which */
};

struct relative {
    size_t index;
    struct ledger_entry stay; /* without its note */
    const struct stay_clues *clues;
    uint64_t first_try; /* the place of its first get that rolled back, or 0 */
    enum kinship kinship;
    bool is_followed; /* while sorting: its own links have been looked for */
};

/* How many bearers are looked at, before and after the message. It keeps the work linear. */
enum { KIN_EACH_WAY = 32 };

/* All zeros is ready for one message after another. */
struct kin {
    struct clues *clues;
    ARRAY(struct relative) all; /* the message itself is first */
};

void kin_start(struct kin *kin, struct clues *clues, size_t index, const struct ledger_entry *stay);

/* The bearers that arrived nearest to a stay. */
struct bearers bearers_near(struct bearers all, size_t index);

/*
 * Adds those nearest to the message, but for the rest of its group. False if more may matter. They
 * do not where the nearest are all of its group: a member at the group's edge will see them.
 */
bool kin_add(struct kin *kin, struct bearers bearers);
void kin_sort(struct kin *kin);
void kin_free(struct kin *kin);

/* Whether the two are different members of one group, or segments of one message. */
bool are_of_one_group(const struct stay_clues *a, const struct stay_clues *b);

/* Whether the two have one MsgId and one payload. */
bool are_twins(const struct relative *a, const struct relative *b);

/* Whether `other` is on the message's queue, or on the one that a dead letter was meant for. */
bool is_on_its_queue(const struct relative *message, const struct relative *other);

/* Whether `other` is on a queue that the message came by, and is bound for the same place. */
bool is_on_its_route(const struct kin *kin, const struct relative *other);

/* Whether the unit of work that got the first stay put the second. */
bool unit_led_to(const struct ledger_entry *got, const struct ledger_entry *put);

/* Whether the first stay was got or purged, in the same log, before the second's put committed. */
bool left_before(const struct ledger_entry *first, const struct ledger_entry *second);

/* Whether the stay was put after an earlier stay of the message on its queue had been got. */
bool follows_earlier_stay(const struct kin *kin, const struct relative *other);

/* Whether a get of the first stay that rolled back came before the second's put committed. */
bool was_tried_before(const struct relative *first, const struct relative *second);

#endif
