/* Takes a line of a dump apart into its labelled fields, however its dots and blanks were saved. */
#ifndef MQLOG_INPUT_FIELDS_H
#define MQLOG_INPUT_FIELDS_H

#include "base/map.h"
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

/*
 * The fast path. Records of one type differ only in their digits, so a record's text with the
 * digits masked is its shape, and all of one shape have their fields in the same places.
 */
enum { SHAPE_FIELDS = 16, SHAPE_LONGEST = 1536 };

/* Where a field's value stands in a text. */
struct field_place {
    enum label label;
    uint32_t at, len;
};

struct shape {
    size_t lines;
    bool ends_at_slot;
    size_t count; /* of the fields; 0 if the lines must be read one by one */
    struct field_place fields[SHAPE_FIELDS];
};

/* The shapes met so far. All zeros is empty. */
struct shapes {
    struct map by_text;
    struct shape *last_of_length[SHAPE_LONGEST + 1]; /* mostly the right one, which saves a hash */
};

/*
 * `text` starts just after a LOG RECORD line. Gives the shape and the length of all that stands
 * before the hex lines or the next record. NULL if there is no usable one.
 */
const struct shape *shape_find(struct shapes *shapes, const struct vocabulary *vocabulary,
                               struct span text, size_t *len);

void shapes_free(struct shapes *shapes);

#endif
