/*
 * Whether a message may be written for replay. It may only if it passes every test here, and each
 * test lists what it accepts. So a value that this release does not know holds a message back.
 * What became of a message is not in its own row, so a put from a log must bring a verdict.
 */
#ifndef MQLOG_VERDICT_PERMIT_H
#define MQLOG_VERDICT_PERMIT_H

#include "base/sha256.h"
#include "mq/groups.h"
#include "verdict/holds.h"

/* A message that is up for replay. All zeros is ready for use, for one row after another. */
struct replay_candidate {
    struct unpacked_row message;
    enum unpack_result state;
    struct buf queue, qmgr; /* where it is bound */
    bool has_sum;           /* only if the body is all there */
    struct sha256_sum sum;
    struct group_position position;
};

void candidate_read(struct replay_candidate *candidate, const struct row *row);
void candidate_free(struct replay_candidate *candidate);

/* Set the option, and zero the rest. */
struct permit {
    hold_set accepted;

    struct map puts, messages; /* of the messages let through */
    struct buf key;
};

/* HOLD_NONE lets the message through, and from then on a repeat of it is held back. */
enum hold permit_ask(struct permit *permit, const struct replay_candidate *candidate,
                     const struct row *row);
void permit_free(struct permit *permit);

#endif
