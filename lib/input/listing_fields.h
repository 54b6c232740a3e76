/* The labelled lines of an amqsbcg listing: a descriptor, a dead-letter header, and properties. */
#ifndef MQLOG_INPUT_LISTING_FIELDS_H
#define MQLOG_INPUT_LISTING_FIELDS_H

#include "mq/content.h"

/* Takes the next "Name :" from a line. False if there is none. */
bool listing_take_label(struct span *line, struct span *name);

/* Takes a value in quotes or a word. `size` is that of a text field, or 0. False if it is cut. */
bool listing_take_value(struct span *line, size_t size, struct span *value);

/* NULL if the descriptor has no such field. */
const struct descriptor_field *listing_descriptor_field(struct span name);

/* Takes the field's value from the line. False if it is not understood. */
bool listing_read_field(struct descriptor *md, const struct descriptor_field *field,
                        struct span *line);

/* Since MQ 9.3.4 an MQDLH is printed as fields, and left out of the hex. All zeros is empty. */
struct listed_header {
    char bytes[DLH_SIZE];
    unsigned seen; /* a bit for each field */
};

/* Takes the named field's value. False if it is unknown, given twice or not understood. */
bool listed_header_read(struct listed_header *header, struct span name, struct span *line);

/*
 * Adds the header's bytes, and returns false if a field is missing. Such a field gets LOST_BYTE if
 * `has_data` follows, and otherwise ends the header.
 */
bool listed_header_add(struct buf *out, const struct listed_header *header, enum byte_order order,
                       bool has_data);

/* Gives a property that is listed apart its key. `value` is as printed. */
void listed_property_add(struct content *content, struct span name, struct span value);

#endif
