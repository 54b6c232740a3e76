/* Takes a line of a dump apart into its labelled fields, however its dots and blanks were saved. */
#ifndef MQLOG_INPUT_FIELDS_H
#define MQLOG_INPUT_FIELDS_H

#include "input/vocabulary.h"

struct dump_field {
    enum label label;
    struct span name, value; /* the name is empty if the line has no label */
};

/* Takes the next field from a trimmed line, which must not be empty. */
struct dump_field field_take(const struct vocabulary *vocabulary, struct span *line);

/* Whether a trimmed line is empty, or only underlines a heading. */
static inline bool line_is_decoration(struct span line)
{
    return span_all(line, is_asterisk);
}

#endif
