/*
 * Judges each CF structure: by its backup (backup.c), by its state (outage.c), by what came after
 * the backup (trouble.c), and by the logs that a recovery would read (coverage.c).
 */
#ifndef MQLOG_RECOVERY_STRUCTURES_H
#define MQLOG_RECOVERY_STRUCTURES_H

#include "recovery/finding.h"
#include "recovery/history.h"

void structures_judge(const struct history *history, const struct criteria *criteria,
                      finding_list *findings);

struct backup {
    const struct cf_event *end; /* NULL if there is no backup */
    uint64_t first, last;       /* RBAs, or NO_ADDRESS */
    struct log_time started;    /* the end's time, if the start was not seen */
    int64_t excluded;           /* its EXCLINT: a recovery reads the log from this long before */
    bool names_its_logs;        /* a display says whose logs a recovery reads */
};

/* A structure, and what it is judged by. A check that is false has said why in the finding. */
struct trial {
    const struct history *history;
    const struct structure *structure;
    const struct criteria *criteria;
    struct backup backup;
    struct finding *finding;
};

struct backup last_backup(const struct history *history, const struct structure *structure);
bool nothing_bad_stands(const struct trial *trial);
bool is_of_one_group(const struct trial *trial);
bool logs_are_listed(const struct trial *trial);

/* Call outage_judge for each structure. outages_finish adds a row for each recovery left over. */
void outage_judge(const struct trial *trial);
void outages_finish(const struct history *history, finding_list *findings);

/* As finding_deny, with a clause such as "backup failed (CSQE106E, reason 00C50D00)". */
bool deny_by_event(struct finding *finding, enum recovery_status status, const char *what,
                   const struct cf_event *event);

#endif
