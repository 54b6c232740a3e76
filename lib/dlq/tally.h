/* Dead letters counted by destination and reason, or by the rule that would take them. */
#ifndef MQLOG_DLQ_TALLY_H
#define MQLOG_DLQ_TALLY_H

#include "base/map.h"
#include "dlq/rules.h"
#include "stream/table.h"

#define REASON_COLUMNS "destq destqm reason count oldest newest repeated advice | noroute"
#define RULE_COLUMNS "rule action count oldest newest repeated"

/* Set `rules`, to NULL for none, zero the rest, and call tally_open. */
struct tally {
    const struct rules *rules;
    struct map groups;
    struct buf key;
};

/* It takes indexed rows. */
struct row_consumer tally_open(struct tally *tally);

/* `times_dead` is `repeats` of ledger/dead_letters.h. Frees the tally. */
void tally_print(struct tally *tally, const struct map *times_dead, struct table *table);

#endif
