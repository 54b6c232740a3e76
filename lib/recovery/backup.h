/* Finds the backup that a recovery of a CF structure would start from. */
#ifndef MQLOG_RECOVERY_BACKUP_H
#define MQLOG_RECOVERY_BACKUP_H

#include "recovery/group.h"

struct backup {
    const struct cf_event *end; /* NULL if there is no backup */
    uint64_t first, last;       /* RBAs, or NO_ADDRESS */
    struct log_time started;    /* the end's time, if the start was not seen */
};

struct backup last_backup(const struct structure *structure);

#endif
