/*
 * reload.sh: what one folder holds, written between the fixed parts in extract/script_text.h.
 *
 * Call script_add_file for each unload file, script_add_message or script_count_held for each
 * message, and script_write once every file has its sum.
 */
#ifndef MQLOG_EXTRACT_SCRIPT_H
#define MQLOG_EXTRACT_SCRIPT_H

#include "base/cksum.h"
#include "base/map.h"
#include "base/outfile.h"
#include "verdict/permit.h"

struct script_file {
    struct buf name, queue;
    struct buf qmgr; /* the only one that it may be loaded on; empty if that is not known */
    uint64_t messages;
    struct cksum sum;
    struct buf digests; /* the lines by which the journal knows its messages */
};

/* All zeros is ready for use. The caller begins and commits `out`. */
struct reload_script {
    struct outfile out;
    ARRAY(struct script_file *) files;
    struct map held;    /* how many, by reason */
    struct map digests; /* those listed so far, each with its queue manager */
    struct buf key;
};

/* The caller fills in the three names, and later the sum. */
struct script_file *script_add_file(struct reload_script *script);
void script_add_message(struct reload_script *script, struct script_file *file,
                        const struct replay_candidate *candidate, bool is_for_journal);
void script_count_held(struct reload_script *script, struct span reason);

/* If `only_qmgr` is not empty, the script refuses any other. */
void script_write(struct reload_script *script, struct span only_qmgr);
void script_free(struct reload_script *script);

#endif
