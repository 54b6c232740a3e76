/*
 * A folder of unload files, one for each queue, and the script that loads them. Sending a payment
 * twice is the worst result, so whatever might be a repeat is skipped and counted.
 */
#ifndef MQLOG_EXTRACT_REPLAY_H
#define MQLOG_EXTRACT_REPLAY_H

#include "base/map.h"
#include "base/memory.h"
#include "base/outfile.h"
#include "extract/rfh2.h"

enum skip {
    SKIP_NONE,
    /* These are never written. */
    SKIP_DAMAGED,
    SKIP_NO_DATA,
    SKIP_UNNAMED,
    SKIP_BAD_NAME,
    /* These are written with `takes_all`. */
    SKIP_COMPACTION,
    SKIP_VERSION,
    SKIP_LAYOUT,
    SKIP_UNCOMMITTED,
    SKIP_DOUBTED,
    SKIP_NOT_LIVE,
    SKIP_NOT_KNOWN_LIVE,
    SKIP_TRANSMISSION,
    SKIP_SYSTEM,
    SKIP_REPEAT,
    SKIP_COUNT
};

/* Set the options, zero the rest, and call replay_open. */
struct replay {
    const char *folder;
    struct span local_qmgr; /* empty if the user gave none */
    bool replace, takes_all;

    struct unpacked_row message;
    struct rfh2_builder rfh2;
    struct buf queue, qmgr, stem, subfolder;
    struct map destinations, msgids;
    ARRAY(struct replay_file *) files;
    struct replay_file *active; /* the one whose descriptor is open */
    struct outfile script;
    uint64_t written, skipped[SKIP_COUNT], with_reports, with_expiry;
};

void replay_open(struct replay *replay);

/* Returns the name of the file that the row went to, within the folder, or an empty span. */
struct span replay_add(struct replay *replay, const struct row *row);

/* Gives the files their names, says what was skipped, and frees the rest. */
void replay_finish(struct replay *replay);

#endif
