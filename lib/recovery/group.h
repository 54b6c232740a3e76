/*
 * Sorts a history by member and by CF structure. Messages carry a command prefix, displays a queue
 * manager name and listings only data set names: this is where the three are matched.
 */
#ifndef MQLOG_RECOVERY_GROUP_H
#define MQLOG_RECOVERY_GROUP_H

#include "recovery/history.h"
#include "recovery/logmap.h"

/* Far above MQ's 32 members and 64 structures to a group. */
enum { MEMBER_LIMIT = 512, STRUCTURE_LIMIT = 2048 };

struct member {
    struct span name;              /* empty for messages that do not say whose they are */
    struct span group;             /* empty if not known */
    event_list events;             /* all that are about it, those of structures too */
    uint64_t latest_rba;           /* 0 if none was seen */
    ARRAY(struct data_set) listed; /* the usable ones, by RBA */
    const struct log_map *newest_map;
    uint64_t newest_reach;
    bool listing_damaged;
    bool has_stopped_log;
};

struct structure {
    struct span name, group;
    event_list events;
    ARRAY(struct member *) users; /* those whose logs a recovery reads */
    size_t later_events;          /* left out, as after the time asked for */
};

struct sharing_group {
    struct map members;    /* by name */
    struct map structures; /* by name, and by group where the input has several */
    event_list nameless_damage;
    bool overflowed; /* a limit was passed, so it is not whole */
    size_t later_events;
};

/* Leaves out messages after `until`. The history and the maps must outlive the group. */
void group_build(struct sharing_group *group, struct history *history, const struct log_maps *maps,
                 moment until);
void group_free(struct sharing_group *group);

#endif
