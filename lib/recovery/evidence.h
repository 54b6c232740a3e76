/*
 * Gathers what job logs, error logs and command output say, in any mix and order, and judges it.
 *
 * Start from zeros. Call evidence_read for each file, then evidence_judge once.
 */
#ifndef MQLOG_RECOVERY_EVIDENCE_H
#define MQLOG_RECOVERY_EVIDENCE_H

#include "recovery/finding.h"
#include "recovery/group.h"
#include "recovery/inventory.h"

enum now_source {
    NOW_MACHINE, /* which may be in another zone than the log */
    NOW_GIVEN,   /* later messages are left out */
    NOW_END      /* the last time in the input */
};

struct question {
    enum now_source now_source;
    moment now; /* unless NOW_END */
    int64_t max_age;
    int64_t zone; /* how far the job logs' clock is ahead of the listings', or NO_MOMENT */
};

struct evidence {
    struct history history;
    struct map qmgrs;
    struct inventory inventory;
    struct sharing_group group;
    finding_list findings;
};

void evidence_read(struct evidence *evidence, struct source *source);

/* Fills `findings`, which stays empty if there is nothing to judge. */
void evidence_judge(struct evidence *evidence, const struct question *question);
void evidence_free(struct evidence *evidence);

#endif
