/*
 * Message groups, and logical messages that were put in segments. An application that waits for all
 * of one never gets a part of it, so each that is written is checked for being whole.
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

/* All zeros is empty. */
struct written_groups {
    struct map by_id;
    struct buf key;
};

void written_groups_add(struct written_groups *groups, struct span queue,
                        const struct group_position *position);

/* Warns of each that is not whole, and frees them all. */
void written_groups_finish(struct written_groups *groups);

#endif
