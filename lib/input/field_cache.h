/*
 * The fast path for a record's fields. Records of one type differ only in their digits, so a
 * record's text with the digits masked is its shape, and all of one shape have their fields in the
 * same places. Those are found once, by input/fields.h, and remembered.
 */
#ifndef MQLOG_INPUT_FIELD_CACHE_H
#define MQLOG_INPUT_FIELD_CACHE_H

#include "base/map.h"
#include "input/fields.h"

enum { SHAPE_FIELDS = 16 };

struct shape {
    size_t lines;
    size_t count; /* of the fields; 0 if the lines must be read one by one */
    struct {
        enum label label;
        uint16_t at, len;
    } fields[SHAPE_FIELDS];
};

/*
 * `text` starts just after a LOG RECORD line. Gives the shape and the length of all that stands
 * before the hex lines or the next record. NULL if there is no usable one.
 */
const struct shape *field_cache_find(struct map *cache, const struct vocabulary *vocabulary,
                                     struct span text, size_t *len);

#endif
