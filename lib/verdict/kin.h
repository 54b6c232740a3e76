/*
 * The kin of a message are the stays that share an id or a business key with it. Sharing proves
 * little by itself, so this sorts each relative by how it stands to the message: the message came
 * of it, it is a copy made along the way, or it was put before or after the message was got. "Came
 * of" means that getting the one led to putting the other. A copy here is no compaction copy.
 *
 * Call kin_start, kin_add for each set of bearers (see verdict/stay_index.h), and kin_sort. Then
 * read `all`.
 */
#ifndef MQLOG_VERDICT_KIN_H
#define MQLOG_VERDICT_KIN_H

#include "verdict/clues.h"

/* How far two machines' clocks are taken to differ. */
#define CLOCK_SKEW MINUTE

enum kinship {
    KIN_UNSORTED,
    KIN_ORIGIN, /* the message itself, an earlier stay of it, or a message that it came of */
    KIN_COPY,   /* a streaming or audit copy, put along with an origin, or what came of a copy */
    KIN_BEFORE, /* neither of those, and earlier than KIN_AFTER */
    KIN_AFTER,  /* committed with or after the message's get; if it has none, after its put */
    KIN_UNSURE  /* in another log or a file, where times cannot tell before from after */
};

struct relative {
    size_t index;
    struct ledger_entry stay; /* without its note */
    const struct stay_clues *clues;
    uint64_t first_try; /* the pos of its first get that rolled back, or 0 */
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
 * Adds the bearers nearest to the message, except other members of its group on its queue. False if
 * it left out further bearers that may matter. Those do not matter if all the nearest are of its
 * group, since the member at the edge of the group will see them when that is judged.
 */
bool kin_add(struct kin *kin, struct bearers bearers);
void kin_sort(struct kin *kin);
void kin_free(struct kin *kin);

/* Whether the two are different members of one group, or segments of one message. */
bool are_of_one_group(const struct stay_clues *a, const struct stay_clues *b);

/* Whether the two have one MsgId and one payload. */
bool are_twins(const struct relative *a, const struct relative *b);

/*
 * Whether `other` is on the message's queue or, for a dead letter, on the queue that it was meant
 * for. For a transmission message, `other` must also be bound for the same queue.
 */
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
