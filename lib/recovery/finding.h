/* One row of the report: the verdict on an object, and the reasons for it. */
#ifndef MQLOG_RECOVERY_FINDING_H
#define MQLOG_RECOVERY_FINDING_H

#include "stream/table.h"

#define FINDING_COLUMNS "qmgr kind object status last_backup age from bytes missing note"

/* From best to worst. A row has the worst that applies. */
enum recovery_status {
    VERDICT_OK,
    VERDICT_UNKNOWN,
    VERDICT_STALE,
    VERDICT_NO_BACKUP,
    VERDICT_MISSING,
    VERDICT_FAILED,
    VERDICT_RECOVERING
};

/* What OK requires. Each is false until a check has shown it. */
struct proofs {
    bool time_is_known;
    bool nothing_bad_came_later;
    bool evidence_is_own;
    bool range_is_covered;
};

struct finding {
    struct span qmgr, object;
    const char *kind;
    enum recovery_status verdict;
    moment last_backup; /* or NO_MOMENT */
    int64_t age;        /* or NO_MOMENT */
    struct buf from, bytes, missing, note;
};

typedef ARRAY(struct finding) finding_list;

/* Appends a finding that is UNKNOWN so far. The address is good until the next is added. */
struct finding *finding_add(finding_list *findings, const char *kind);
void findings_free(finding_list *findings);

/* Adds why a proof fails to the note, lowers the verdict if `verdict` is worse, and is false. */
bool finding_deny(struct finding *finding, enum recovery_status verdict, const char *format, ...)
    PRINTF_LIKE(3, 4);
#define finding_doubt(finding, ...) finding_deny(finding, VERDICT_UNKNOWN, __VA_ARGS__)
#define finding_note(finding, ...) ((void)finding_deny(finding, VERDICT_OK, __VA_ARGS__))

/* The only way to OK. */
void finding_conclude(struct finding *finding, struct proofs proofs);

/* Makes the verdict MISSING at best, and returns the buffer to name the hole in. */
struct buf *finding_hole(struct finding *finding);

void finding_put(const struct finding *finding, struct table *table);

#endif
