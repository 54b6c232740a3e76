/* Opens an input, finds out what it is, and reads its lines up to where another input starts. */
#ifndef MQLOG_INPUT_TEXT_H
#define MQLOG_INPUT_TEXT_H

#include "base/source.h"
#include "input/kind.h"

/* The first line of a file that was not understood, kept for a notice. All zeros is none. */
struct stray_line {
    struct place place;
    char text[80];
};

/* Keeps the line that the source last gave, unless it is blank or one is kept already. */
void stray_note(struct stray_line *stray, const struct source *source, struct span line);

/* Warns, and returns true, if the line has a terminal's colour code that is no part of a message.
 */
bool warn_of_colour(const struct place *place, struct span line);

/* As source_open, but a queue's folder stands for the queue file in it. */
MUST_CHECK bool input_open(struct source *source, const char *path);

/* A caller's own test, for lines that are too common to give a kind away to every program. */
typedef enum input_kind line_guesser(struct span line);

/* Skips to the first line that shows the kind, and leaves the source there. `guess` may be NULL. */
enum input_kind text_find_kind(struct source *source, line_guesser *guess,
                               struct stray_line *stray);

/* Reports a failure for the kind just found: its advice, followed by `more`. */
void text_refuse_kind(const struct source *source, enum input_kind kind, const char *more);

/* As source_line, but also false, leaving the line unread, where a file of another kind starts. */
bool text_line(struct source *source, enum input_kind own, struct span *line);

#endif
