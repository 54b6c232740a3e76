/*
 * Sorts a history by member and by CF structure. Messages carry a command prefix, displays a queue
 * manager name and listings only data set names: this is where the three are matched.
 */
#ifndef MQLOG_RECOVERY_GROUP_H
#define MQLOG_RECOVERY_GROUP_H

#include "recovery/history.h"
#include "recovery/logmap.h"

struct member {
    struct span name;              /* empty for messages that do not say whose they are */
    const struct member *party;    /* the same for all that are shown to be in one group */
    struct span group;             /* empty if not known */
    event_list events;             /* all that are about it, those of structures too */
    uint64_t latest_rba;           /* 0 if none was seen */
    ARRAY(struct data_set) listed; /* the usable ones, by RBA */
    const struct log_map *newest_map;
    struct list_origin oldest_list;
    bool listing_damaged;
    bool has_stopped_log;
    bool recovery_has_row; /* a structure is taken for the unnamed one that it is recovering */
};

struct structure {
    struct span name, group;
    event_list events;
    ARRAY(struct member *) users; /* those whose logs a recovery reads */
    size_t later_events;          /* left out, as after the time asked for */
};

struct sharing_group {
    struct map members;     /* by name */
    struct map structures;  /* by name, and by group where the input has several */
    event_list unaddressed; /* damage and commands, which may be of any structure */
    bool has_stray_map;     /* a listing is of no member */
    size_t later_events;
};

/* `group` starts as zeros. Leaves out messages after `until`. The rest must outlive it. */
void group_build(struct sharing_group *group, struct history *history, const struct log_maps *maps,
                 moment until);
void group_free(struct sharing_group *group);

bool structure_is_used_by(const struct structure *structure, const struct member *member);

static inline bool may_be_in_group(const struct structure *structure, const struct member *member)
{
    return !member->group.len || !structure->group.len ||
           span_equal(member->group, structure->group);
}

#endif
