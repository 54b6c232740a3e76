/*
 * An audit trail is a folder to which each run of mqlog-audit adds the next stretch of one log.
 * This is that folder, and what its state file says of the trail as a whole.
 *
 * A run makes its files in a staging folder. The run takes effect at the moment when its `state`
 * replaces the old one. The other files then move into place, and if that is interrupted the next
 * run finishes it. Every failure here is a fault.
 */
#ifndef MQLOG_AUDIT_TRAIL_H
#define MQLOG_AUDIT_TRAIL_H

#include "audit/landmarks.h"
#include "base/outfile.h"
#include "ledger/ledger.h"

/* A run's files, in the order in which they move into place. */
enum run_file { RUN_STATE, RUN_OPEN, RUN_STREAM, RUN_STAYS, RUN_SUMS, RUN_FILE_COUNT };

#define OPEN_STAYS "open.stays"
#define SUMS_SUFFIX ".sum"

/* Set `folder`, and zero the rest. */
struct audit_trail {
    const char *folder;

    uint64_t runs;                 /* 0 if there is no trail yet */
    struct buf name;               /* of the last run */
    struct buf sums_sum, open_sum; /* the SHA-256 of its NAME.sum, and of open.stays */
    struct buf qmgr, key_spec;     /* escaped; a NUL stands between the values of -k */
    bool omits_bodies;
    uint64_t first_pos;
    uint64_t next;   /* where the next dump should start */
    uint64_t needed; /* the first piece of a message that is yet to be added; 0 if there is none */
    moment last_time;
    struct landmarks landmarks;

    struct outfile files[RUN_FILE_COUNT];
    struct buf staging, path, file_name;
    int lock;
    bool is_locked;
};

/* Reads the state, if there is one. With a `ledger`, what is open is loaded into that. */
void trail_read(struct audit_trail *trail, struct ledger *ledger);

/* The same, from a state that is already open. */
void trail_load(struct audit_trail *trail, struct ledger *ledger, struct source *state);

/* Makes the folder if need be, and waits until no other run is at work in it. */
void trail_lock(struct audit_trail *trail);

/* The same for a reader, which changes nothing. */
void trail_lock_to_read(struct audit_trail *trail);

/* Whether the last run's files are not all in place. */
bool trail_is_unfinished(struct audit_trail *trail);

/* Puts those files in place, and removes what was left by a run that never took effect. */
void trail_recover(struct audit_trail *trail);

/* Names the run, and begins its `files`. */
void trail_begin_run(struct audit_trail *trail);

/*
 * Writes what is open in the ledger to the state, and returns what snapshot_save does. Then the
 * stream and both tables are to be written, before trail_commit.
 */
bool *trail_save(struct audit_trail *trail, struct ledger *ledger, struct state_file *state);
void trail_commit(struct audit_trail *trail, struct state_file *state);
void trail_free(struct audit_trail *trail);

/* Good until the next call. */
const char *trail_path(struct audit_trail *trail, struct span name);

#endif
