/* Judges a distributed queue manager: are the extents for restart and media recovery all there? */
#ifndef MQLOG_RECOVERY_LINEAR_H
#define MQLOG_RECOVERY_LINEAR_H

#include "recovery/finding.h"
#include "recovery/inventory.h"
#include "recovery/qmgr.h"

/* Adds a `restart` and a `media` row for each queue manager. */
void linear_judge(const struct map *qmgrs, const struct inventory *inventory,
                  finding_list *findings);

#endif
