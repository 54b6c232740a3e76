/*
 * A message as the queue manager stores it, in a Put record or a queue file: a header (AQRH), the
 * properties, then the body. A long one goes on in later pieces, which may start with AQPX.
 */
#ifndef MQLOG_MQ_STORED_H
#define MQLOG_MQ_STORED_H

#include "mq/layout.h"

enum { STORED_BLOCK = 512, PART_HEADER_LEAST = 16, PART_HEADER_MOST = 32 };

/* How the properties start. */
#define PROPERTIES_MARK "ZRFP"

struct stored {
    enum byte_order order;
    struct descriptor md;
    size_t header_size, properties_size, body_size;
    moment arrival; /* on this queue; NO_MOMENT if it was not recorded */
    uint64_t next_message;
    uint32_t version, map_index, next_piece, blocks;
};

static inline bool stored_starts(struct span bytes)
{
    return span_starts(bytes, SPAN("AQRH"));
}

static inline size_t stored_size(const struct stored *stored)
{
    return stored->header_size + stored->properties_size + stored->body_size;
}

/* Checks and reads the header. `order` may be unknown. Returns what is wrong, or NULL. */
const char *stored_read(struct stored *stored, struct span bytes, const struct layout *layout,
                        enum byte_order order);

struct part_header {
    uint32_t next_piece, blocks;
};

/* False if the bytes do not start with an AQPX header. */
bool part_header_read(struct part_header *part, struct span bytes);

#endif
