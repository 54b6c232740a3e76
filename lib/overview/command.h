/*
 * Writes the command that shows a finding's evidence, for any POSIX shell. It is pasted just as it
 * is printed, so it never holds a control character, nor anything that reads as a %XX escape.
 *
 * Start the buffer with the program's name and its fixed options, add the others, and finish.
 */
#ifndef MQLOG_OVERVIEW_COMMAND_H
#define MQLOG_OVERVIEW_COMMAND_H

#include "log/streams.h"

/* A word of the user's command line, and the log that was found in its files. */
struct operand {
    const struct log *log;
    bool has_several_logs;
};

/* All zeros is ready for operands_add_file. */
struct operands {
    struct map words;   /* of struct operand, in the user's order */
    struct map by_path; /* of pointers to those */
};

void operands_add_file(struct operands *operands, const char *path, const char *word);

/* `file` is as in struct place. */
void operands_note_log(struct operands *operands, const char *file, const struct log *log);

/* Whether some of the operands give that log and no other, as mqlog-depth and mqlog-txn need. */
bool operands_have_log_apart(const struct operands *operands, const struct log *log);
void operands_free(struct operands *operands);

void command_add_word(struct buf *command, struct span word);

/* Adds an option that takes a pattern, for a name that is escaped as in the stream. */
void command_add_name(struct buf *command, const char *option, struct span name);

/* Adds an option that takes FROM,TO. An end that is not well inside `span` is left open. */
void command_add_window(struct buf *command, const char *option, struct window time,
                        struct window span);

/* Adds the zone, and the operands that give `log`, or with NULL all of them. */
void command_finish(struct buf *command, const struct operands *operands, const struct log *log);

#endif
