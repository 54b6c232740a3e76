/*
 * A folder of unload files, one for each queue, with a manifest and the script that loads them.
 * Sending a payment twice is the worst result, so verdict/permit.h decides what is written.
 */
#ifndef MQLOG_EXTRACT_REPLAY_H
#define MQLOG_EXTRACT_REPLAY_H

#include "base/memory.h"
#include "extract/manifest.h"
#include "extract/rfh2.h"
#include "extract/script.h"

/* Set the options, zero the rest, and call replay_open. */
struct replay {
    const char *folder;
    struct span local_qmgr; /* empty if the user gave none */
    bool replace;
    struct permit permit;

    struct replay_candidate candidate;
    struct rfh2_builder rfh2;
    struct buf stem, subfolder;
    struct buf first_qmgr;  /* the first that a row names: without -m, it is the local one */
    struct permit put_back; /* for the messages that mqlog-dlq -v returns to their queue */
    struct map destinations, keys;
    struct message_groups groups;
    ARRAY(struct replay_file *) files;
    struct replay_file *active; /* the one whose descriptor is open */
    struct replay_manifest manifest;
    struct reload_script script;
    bool follows_a_load; /* files were loaded from the folder before */
    uint64_t written, loadable, held[HOLD_COUNT];
    uint64_t with_reports, with_expiry, with_assumed_order, with_repeated_key;
    uint64_t still_dead; /* written with an MQDLH, other than by mqlog-dlq -v */
};

void replay_open(struct replay *replay);

/* Returns the name of the file that the row went to, within the folder, or an empty span. */
struct span replay_add(struct replay *replay, const struct row *row);

/* Gives the files their names, says what was skipped, and frees the rest. */
void replay_finish(struct replay *replay);

#endif
