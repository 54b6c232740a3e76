/* The layout file of mqlog-layout(5): what a user has found to differ in their version of MQ. */
#ifndef MQLOG_INPUT_LAYOUT_FILE_H
#define MQLOG_INPUT_LAYOUT_FILE_H

#include "base/source.h"
#include "input/vocabulary.h"
#include "mq/layout.h"

/*
 * Both of these change what the file names, and leave the rest: start with layout_reset and a
 * vocabulary of zeros, and end with vocabulary_free. They report a failure for each bad line.
 */
MUST_CHECK bool layout_file_read(struct layout *layout, struct vocabulary *vocabulary,
                                 struct source *source);

/* With a NULL path, loads the file that MQLOG_LAYOUT names, if it names one. */
MUST_CHECK bool layout_file_load(struct layout *layout, struct vocabulary *vocabulary,
                                 const char *path);

/* As layout_print, followed by the lines that give this vocabulary. */
void layout_file_print(const struct layout *layout, const struct vocabulary *vocabulary,
                       struct buf *out);

#endif
