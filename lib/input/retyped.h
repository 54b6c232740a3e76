/* Undoes what mail, web pages and word processors do to the blanks and punctuation of a line. */
#ifndef MQLOG_INPUT_RETYPED_H
#define MQLOG_INPUT_RETYPED_H

#include "base/buf.h"

/*
 * Gives the trimmed line, or a copy, with plain blanks, quotes, dashes and dots, and without the >
 * marks of a quoted reply.
 */
struct span line_as_printed(struct buf *copy, struct span line);

/* The words of a heading such as "**** Message ****", whose asterisks Markdown may have eaten. */
struct span heading_words(struct span line);

#endif
