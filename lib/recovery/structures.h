/* Judges each CF structure: by its state, by the age of its backup, and by the logs it needs. */
#ifndef MQLOG_RECOVERY_STRUCTURES_H
#define MQLOG_RECOVERY_STRUCTURES_H

#include "recovery/finding.h"
#include "recovery/group.h"

struct criteria {
    struct log_time now;
    bool now_is_behind; /* the input has later times, so ages come out too small */
    int64_t max_age;
    int64_t zone; /* as for coverage_judge */
    bool has_inventory;
};

void structures_judge(const struct sharing_group *group, const struct criteria *criteria,
                      finding_list *findings);

#endif
