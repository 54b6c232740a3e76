/*
 * One line for standard error, in the form "program: file:line: LSN: text". It is written in one
 * piece, so that the lines of a pipeline do not mingle. Nothing here allocates, and all but
 * error_line_start may be called from a signal handler.
 */
#ifndef MQLOG_CLI_ERROR_LINE_H
#define MQLOG_CLI_ERROR_LINE_H

#include <stdbool.h>
#include <stddef.h>

#include "base/notice.h"

struct error_line {
    char text[4096]; /* a longer line is cut */
    size_t len;
};

void error_lines_name_program(const char *name);

/* From now on, a line says only that there was a notice, since its text may quote the input. */
void error_lines_withhold(void);

/* `place` may be NULL. */
void error_line_start(struct error_line *line, const struct place *place);

/* Control codes, and bytes that are not UTF-8, become %XX: the text may quote the input. */
void error_line_add(struct error_line *line, const char *text);
void error_line_write(const struct error_line *line);

/* Shows a line that the next one overwrites, or with NULL removes it. For a terminal only. */
void error_line_show_briefly(const char *text);

#endif
