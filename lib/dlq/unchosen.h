/*
 * For -v: passes on, unchanged, the dead letters that a replay would leave behind. A chosen letter
 * is tried as -x and mqlog-extract -u would try it, so that none falls between the two outputs.
 */
#ifndef MQLOG_DLQ_UNCHOSEN_H
#define MQLOG_DLQ_UNCHOSEN_H

#include "dlq/handler.h"
#include "stream/backlog.h"
#include "verdict/permit.h"

/* Set the first four members, zero the rest, and call unchosen_open. */
struct unchosen {
    struct row_consumer out;
    struct handler *handler; /* one that unwraps */
    hold_set accepted;
    bool keeps_routes; /* `forq`, `forqm` and `noroute` stay on the rows */

    uint64_t passed;
    struct row trial;
    struct buf cells;
    struct replay_candidate candidate;
    struct permit permit;
    struct message_groups groups;
    struct backlog members; /* of groups: they are replayed only if all of the group is */
};

void unchosen_open(struct unchosen *unchosen);
void unchosen_pass(struct unchosen *unchosen, struct row *row);

/* Passes a letter that the options chose, unless it would be replayed. */
void unchosen_try(struct unchosen *unchosen, struct row *row, hold_set verdict);

/* Passes the members of groups that are not whole, and frees everything. */
void unchosen_finish(struct unchosen *unchosen);

#endif
