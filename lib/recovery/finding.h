/* One row of the report: the status of an object, and the reasons for it. */
#ifndef MQLOG_RECOVERY_FINDING_H
#define MQLOG_RECOVERY_FINDING_H

#include "stream/table.h"

#define FINDING_COLUMNS "qmgr kind object status last_backup age from bytes missing note"

/* From best to worst. A row has the worst that applies. */
enum recovery_status {
    RECOVERY_OK,
    RECOVERY_RECOVER_NO, /* never meant to be recovered, so no failure */
    RECOVERY_UNKNOWN,
    RECOVERY_STALE,
    RECOVERY_NO_BACKUP,
    RECOVERY_MISSING,
    RECOVERY_FAILED,
    RECOVERY_RECOVERING
};

enum now_source {
    NOW_MACHINE, /* which may be in another zone than the log */
    NOW_GIVEN,   /* later messages are left out */
    NOW_END      /* the last time in the input */
};

struct criteria {
    enum now_source now_source;
    moment now, utc_now; /* `now` is on the job logs' clock. Neither is given with NOW_END. */
    int64_t max_age;
    bool has_zone;     /* base/zone.h has that of the job logs' clock */
    bool backups_only; /* a structure needs no listing */
    /* Found from the input. */
    bool now_is_undated, has_inventory;
    const char *doubt; /* why `now` may be too early, or NULL */
};

/* Where a display or a listing came from. */
struct origin {
    const char *file;
    moment saved;      /* NO_MOMENT for a folder or a pipe, which show the present */
    struct span owner; /* as -l gave it, or empty */
};

static inline void keep_oldest(struct origin *oldest, struct origin origin)
{
    if (origin.saved != NO_MOMENT && (!oldest->file || origin.saved < oldest->saved))
        *oldest = origin;
}

struct finding {
    struct span qmgr, object;
    const char *kind;
    enum recovery_status status;
    moment last_backup; /* or NO_MOMENT */
    int64_t age;        /* or NO_MOMENT */
    struct buf from, bytes, missing, note;
};

typedef ARRAY(struct finding) finding_list;

/* Appends a finding that is UNKNOWN so far. The address is good until the next is added. */
struct finding *finding_add(finding_list *findings, struct span qmgr, const char *kind);
void findings_free(finding_list *findings);

/* Adds why a proof fails to the note, lowers the status if `status` is worse, and is false. */
bool finding_deny(struct finding *finding, enum recovery_status status, const char *format, ...)
    PRINTF_LIKE(3, 4);
#define finding_doubt(finding, ...) finding_deny(finding, RECOVERY_UNKNOWN, __VA_ARGS__)
#define finding_note(finding, ...) ((void)finding_deny(finding, RECOVERY_OK, __VA_ARGS__))

/* A display or a listing is as old as its file. False, and STALE, if that is too old. */
bool file_is_recent(struct origin origin, const struct criteria *criteria, struct finding *finding);

/* The only way to OK. `is_proven` says that a check has shown each thing that OK requires. */
void finding_conclude(struct finding *finding, bool is_proven);

/* Makes the status MISSING at best, and returns the buffer to name the hole in. */
struct buf *finding_hole(struct finding *finding);

void finding_put(const struct finding *finding, struct table *table);

#endif
