/*
 * Judges, with the whole input before it, whether a message may be replayed. It may if it is gone,
 * nothing came of it, it is the only one, and it is whole. The verdict is the set of reasons
 * against, from verdict/holds.h, and travels to mqlog-extract as the key `verdict` on the row.
 *
 * A program uses it in four steps:
 *   1. For every PUT and MSG row, not only those that it will print, call judge_note and give the
 *      note to streams_add. The ledger must have `keeps_backouts`, and not `only_kept_puts`.
 *      If the user has said where keys are, set `has_keys` and add them to the note with
 *      stay_note_key.
 *   2. After ledger_build, call judge_open.
 *   3. For a row to be printed, ledger_read its stay, and then call
 *          row_set_verdict(row, judge_stay(judge, index, &stay).holds, accepted);
 *      where `accepted` is from -A, or 0. Messages from files need no verdict.
 *   4. Call judge_free.
 *
 * A row that already has a verdict keeps its holds, since the rows that showed them may be gone.
 */
#ifndef MQLOG_VERDICT_JUDGE_H
#define MQLOG_VERDICT_JUDGE_H

#include "verdict/aftermath.h"

/* Set the options, and zero the rest. */
struct judge {
    bool has_keys;
    bool takes_waiting; /* the messages asked about are dead letters, which need not be gone */

    bool has_unjudged_put;
    struct clues clues;
    struct kin kin;
    struct message_groups groups;
};

/* Adds to the note of a PUT or MSG row. */
void judge_note(struct judge *judge, struct buf *note, const struct row *row);
void judge_open(struct judge *judge, struct ledger *ledger);

/* For a dead letter whose MQDLH does not say where it was going. `queue` is escaped. */
void judge_tell_destination(struct judge *judge, size_t index, struct span queue);

/* `stay` is the ledger's entry at `index`, with its note, which stays good. */
struct aftermath judge_stay(struct judge *judge, size_t index, const struct ledger_entry *stay);

/*
 * For a stay that is SENT. A program that asks nothing else saves memory if it sets
 * `clues.has_only_msgids` first.
 */
struct sent_arrival judge_arrival(struct judge *judge, size_t index,
                                  const struct ledger_entry *stay);

/* The holds that doubt the stay's own records. This needs no open judge. */
hold_set stay_flaws(const struct ledger_entry *stay);
void judge_free(struct judge *judge);

#endif
