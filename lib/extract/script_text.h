/* The parts of reload.sh that are the same in every folder. They use only POSIX sh and tools. */
#ifndef MQLOG_EXTRACT_SCRIPT_TEXT_H
#define MQLOG_EXTRACT_SCRIPT_TEXT_H

#include "base/buf.h"

/* Between these two, the caller defines account, meant_for and each_file. The digests come last. */
void script_text_add_functions(struct buf *out);
void script_text_add_steps(struct buf *out);

#endif
