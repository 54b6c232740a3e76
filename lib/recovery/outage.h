/*
 * Whether a CF structure has failed, and how far its recovery has come. The progress messages name
 * no structure, so they are matched to one by the member that issues them.
 */
#ifndef MQLOG_RECOVERY_OUTAGE_H
#define MQLOG_RECOVERY_OUTAGE_H

#include "recovery/finding.h"
#include "recovery/group.h"

/* A recovery that is under way, of a structure that no message names. */
struct unnamed_recovery {
    const struct cf_event *latest;
    bool placed; /* some structure's row shows it */
};

struct outages {
    ARRAY(struct unnamed_recovery) unnamed;
};

/* Call outages_start, outage_judge for each structure, then outages_finish. */
void outages_start(struct outages *outages, const struct sharing_group *group);
void outage_judge(struct outages *outages, const struct structure *structure,
                  struct finding *finding);

/* Adds a row for each recovery that no structure accounts for. */
void outages_finish(struct outages *outages, finding_list *findings);

/* Adds a clause such as "backup failed (CSQE106E, reason 00C50D00)". */
void note_event(struct finding *finding, enum recovery_status verdict, const char *what,
                const struct cf_event *event);

#endif
