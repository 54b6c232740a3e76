/*
 * What a stored message shows about whether its header's fields are where the layout has them. A
 * header has no checksum, so this goes by lengths that must agree and by values that MQ refuses.
 */
#ifndef MQLOG_DECODE_HEADER_CHECKS_H
#define MQLOG_DECODE_HEADER_CHECKS_H

#include "mq/stored.h"

struct stored_image {
    const struct layout *layout;
    const struct stored *stored;
    struct span bytes; /* from AQRH on; for misplaced_field it may stop after the properties */
    bool was_joined;   /* from pieces, or from the blocks of a queue file */
};

/* For bytes that are not shorter than the header says: why they cannot be that message, or NULL. */
const char *length_problem(const struct stored_image *image);

/*
 * Whether bytes follow the body that would be the message's own if its length had moved. `record`
 * is how many messages with a body have added up so far, less those that did not.
 */
bool padding_is_suspect(const struct stored_image *image, int64_t record);

/* The layout's name for a field that cannot be right, or NULL. */
const char *misplaced_field(const struct stored_image *image);

#endif
