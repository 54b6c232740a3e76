/*
 * Finds the dead letters in a ledger, and where each was going. A dead letter is a message with an
 * MQDLH, or any message on a queue that ledger/dead_queues.h knows. mq/dead_letter.h reads its row.
 *
 * The ledger must have kept the row of every message. Build it, call dead_letters_open, and then
 * dead_letters_next until that is false. Both step through the ledger's rows from the first.
 *
 * A program that only counts letters need keep no rows. It calls dead_letters_note for each
 * message, and sets `reads_notes`. A letter's `row` then has only what mq/dead_letter.h reads.
 */
#ifndef MQLOG_LEDGER_DEAD_LETTERS_H
#define MQLOG_LEDGER_DEAD_LETTERS_H

#include "ledger/dead_queues.h"

/* Set `reads_notes` and `queues.named`, and zero the rest. */
struct dead_letters {
    bool reads_notes;
    struct dead_queues queues;

    /* The letter that dead_letters_next found. */
    struct row row;
    struct ledger_entry entry;
    size_t index; /* in the ledger */

    struct window span; /* from the first time of any message to the last */

    /* By the `msgid` column, a uint64_t: how often it was dead-lettered, if more than once. */
    struct map repeats;

    struct ledger *ledger;
    size_t next_index;
    char msgid[2 * ID_SIZE];
    struct map msgids;    /* of the letters */
    struct map histories; /* of the messages that have those MsgIds */
    struct map saved;     /* how often files hold each letter, by MsgId, payload and queue */
    struct map names;
    struct buf body, scratch;
};

/*
 * Adds to the note of a message, which must also have the digest of its payload. True if the
 * message may be a dead letter whatever the name of its queue.
 */
bool dead_letters_note(struct buf *note, const struct row *row);

void dead_letters_open(struct dead_letters *letters, struct ledger *ledger);

/*
 * Gives the next letter, whether or not it is still waiting. Where no MQDLH names its destination,
 * its row gains `forq` and `forqm`, or `noroute`. A waiting letter that both a log and a file hold
 * is given once, from the file.
 */
bool dead_letters_next(struct dead_letters *letters);

/* Takes `forq`, `forqm` and `noroute` off the row again. */
void letter_forget_route(struct row *row);
void dead_letters_free(struct dead_letters *letters);

#endif
