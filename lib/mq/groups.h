/*
 * Message groups, and logical messages that were put in segments. An application that waits for all
 * of one never gets a part of it, so each is checked for being whole.
 */
#ifndef MQLOG_MQ_GROUPS_H
#define MQLOG_MQ_GROUPS_H

#include "base/map.h"
#include "mq/unpacked_row.h"

struct group_position {
    bool is_member; /* a segment, or a message in a group */
    char groupid[ID_SIZE];
    int32_t seq_number, offset;
    uint32_t flags;
    int64_t length; /* how far on the next segment starts */
};

/* From the descriptor, or from an MQMDE that stands in for its group fields. */
struct group_position group_position_of(const struct unpacked_row *message);

/* All zeros is empty. Call groups_add for each message, then groups_settle, and then ask. */
struct message_groups {
    struct map by_id;
    struct buf key;
};

void groups_add(struct message_groups *groups, struct span queue,
                const struct group_position *position);

/* With `allows_repeats`, a member may be there more than once. */
void groups_settle(struct message_groups *groups, bool allows_repeats);

/* Whether all of this member's group was added. True for a message that is no member. */
bool groups_have_whole(struct message_groups *groups, struct span queue,
                       const struct group_position *position);

/* Warns of each that is not whole as it was written. */
void groups_warn(struct message_groups *groups);
void groups_free(struct message_groups *groups);

#endif
