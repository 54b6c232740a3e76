/*
 * Files that appear whole or not at all. Each is written under a hidden name, with mode 0600, and
 * takes its own name when it is complete. Every failure is a fault.
 */
#ifndef MQLOG_BASE_OUTFILE_H
#define MQLOG_BASE_OUTFILE_H

#include "base/list.h"
#include "base/sink.h"

/* Must stay where it is from outfile_begin to outfile_commit. All zeros is ready for use. */
struct outfile {
    struct sink sink;
    struct buf path, hidden;
    bool replace;
    struct link link;
};

/* Makes the folder, and any above it that are missing, with mode 0700. */
void outfile_make_folder(const char *folder);

/* Unless `replace`, a file that is already there is a fault. `name` has no slash. */
void outfile_begin(struct outfile *file, const char *folder, struct span name, bool replace);

/* Waits until what was written is on the disk. */
void outfile_sync(struct outfile *file);

/* Pause closes the file and frees its buffer, so that many can be under way. Resume reopens it. */
void outfile_pause(struct outfile *file);
void outfile_resume(struct outfile *file);

/* The file may be paused. Afterwards it can be begun again. */
void outfile_commit(struct outfile *file);
void outfile_free(struct outfile *file);

/* Removes every file that is not complete. May be called from a signal handler. */
void outfile_discard_all(void);

#endif
