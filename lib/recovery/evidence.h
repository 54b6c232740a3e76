/*
 * Gathers what job logs, error logs and command output say, in any mix and order, and judges it.
 *
 * Start from zeros. Call evidence_read for each file, then evidence_judge once.
 */
#ifndef MQLOG_RECOVERY_EVIDENCE_H
#define MQLOG_RECOVERY_EVIDENCE_H

#include "recovery/distributed.h"
#include "recovery/history.h"

struct evidence {
    struct history history;
    struct log_facts facts;
    struct inventory inventory;
    finding_list findings;
};

void evidence_read(struct evidence *evidence, struct source *source);

/* Fills `findings`, which stays empty if there is nothing to judge. */
void evidence_judge(struct evidence *evidence, struct criteria criteria);
void evidence_free(struct evidence *evidence);

#endif
