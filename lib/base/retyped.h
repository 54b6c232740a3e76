/*
 * Undoes what mail, web pages and word processors do to the blanks and punctuation of a line. It is
 * for every reader of text that MQ printed or a person typed, and not for text that holds a
 * message's own bytes, as the stream and an unload file do.
 */
#ifndef MQLOG_BASE_RETYPED_H
#define MQLOG_BASE_RETYPED_H

#include "base/buf.h"

/* Gives the line, or a copy with plain blanks, quotes, dashes and dots. */
struct span retyped_undo(struct buf *copy, struct span line);

#endif
