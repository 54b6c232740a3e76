/*
 * Whether the members' listings hold all the log that a recovery would read. The member that took
 * the backup is judged by RBA. RBAs mean nothing to the others, so they are judged by time.
 */
#ifndef MQLOG_RECOVERY_COVERAGE_H
#define MQLOG_RECOVERY_COVERAGE_H

#include "recovery/backup.h"
#include "recovery/finding.h"

/* `zone` is how far the job logs' clock is ahead of the listings', or NO_MOMENT if not known. */
void coverage_judge(const struct structure *structure, const struct backup *backup, int64_t zone,
                    struct finding *finding);

#endif
