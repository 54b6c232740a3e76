/* The text of reload.sh: call script_begin, script_add_file for each file, then script_end. */
#ifndef MQLOG_EXTRACT_SCRIPT_H
#define MQLOG_EXTRACT_SCRIPT_H

#include "base/buf.h"

/* `qmgr` is the queue manager that the files are meant for, and may be empty. */
void script_begin(struct buf *out, struct span qmgr);

/*
 * The script loads a file that has a queue and no `other_qmgr`, and only mentions the others.
 * Returns whether it loads this one.
 */
bool script_add_file(struct buf *out, struct span file, struct span queue, struct span other_qmgr,
                     uint64_t messages);
void script_end(struct buf *out);

#endif
