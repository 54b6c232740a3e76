/*
 * Which queues hold dead letters. Many messages on such a queue have no MQDLH, since JMS and
 * applications move failed messages there as they are, so the queue itself has to be known.
 *
 * Call dead_queues_survey for every message in the ledger, and then ask.
 */
#ifndef MQLOG_LEDGER_DEAD_QUEUES_H
#define MQLOG_LEDGER_DEAD_QUEUES_H

#include "ledger/ledger.h"

#define DEFAULT_DEAD_QUEUE "SYSTEM.DEAD.LETTER.QUEUE"

/* Set the first two members, and zero the rest. */
struct dead_queues {
    const struct map *named; /* a queue set, from the user; NULL or empty for none */
    bool needs_a_sign; /* a file of one queue is not taken for dead letters just for being given */

    struct map seen; /* what the messages of each queue show */
    struct buf key;
    bool saw_log;
};

static inline bool letter_is_gone(const struct ledger_entry *entry)
{
    return entry->is_gone || entry_was_taken(entry);
}

void dead_queues_survey(struct dead_queues *queues, const struct ledger_entry *entry,
                        const struct row *row);

/* Whether every message on the entry's queue is a dead letter. */
bool dead_queues_have(struct dead_queues *queues, const struct ledger_entry *entry);

/* Names the other queues whose waiting messages the user may have expected to see. */
void dead_queues_report(const struct dead_queues *queues);
void dead_queues_free(struct dead_queues *queues);

#endif
