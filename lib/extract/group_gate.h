/*
 * Lets the segments of a message, and the members of a group, go to a replay all or not at all. A
 * filter can drop one, and verdict/permit.h can hold one back. So from the first member on, rows
 * wait in TMPDIR, and a member that would be written without the rest gets the verdict
 * `incomplete`.
 */
#ifndef MQLOG_EXTRACT_GROUP_GATE_H
#define MQLOG_EXTRACT_GROUP_GATE_H

#include "stream/backlog.h"
#include "verdict/permit.h"

struct group_gate {
    struct row_consumer out;
    struct permit rehearsal; /* is asked about the members as the real one will be */
    struct replay_candidate candidate;
    struct message_groups groups;
    struct backlog waiting;
};

/* `accepted` is as in the replay's permit. Returns where to send the rows. */
struct row_consumer group_gate_open(struct group_gate *gate, hold_set accepted,
                                    struct row_consumer out);

/* Sends on the rows that waited, and frees the rest. */
void group_gate_finish(struct group_gate *gate);

#endif
