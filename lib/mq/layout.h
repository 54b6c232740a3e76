/*
 * Where the fields of a stored message's header (AQRH) stand. IBM does not document this and may
 * change it, so a user can print the table, edit it and load it.
 */
#ifndef MQLOG_MQ_LAYOUT_H
#define MQLOG_MQ_LAYOUT_H

#include "base/source.h"
#include "mq/descriptor.h"

enum layout_item {
    LAYOUT_HEADER_SIZE,
    LAYOUT_PART_HEADER_SIZE, /* 0: work it out from the lengths */
    LAYOUT_VERSION,
    LAYOUT_NEXT_MESSAGE,
    LAYOUT_NEXT_PIECE,
    LAYOUT_MAP_INDEX,
    LAYOUT_BLOCKS,
    LAYOUT_HEADER_LENGTH,
    LAYOUT_BODY_LENGTH,
    LAYOUT_ARRIVAL_HIGH,
    LAYOUT_ARRIVAL_LOW,
    LAYOUT_MD_EYECATCHER,
    LAYOUT_PROPERTIES_LENGTH,
    LAYOUT_ITEMS
};

/* An offset of -1 means that the field is not there. */
struct layout {
    int item[LAYOUT_ITEMS];
    int field[DESCRIPTOR_FIELDS];
};

void layout_reset(struct layout *layout);
void layout_print(const struct layout *layout, struct buf *out);

/* Changes the entries that the source names. Reports a failure if the result is unusable. */
MUST_CHECK bool layout_load(struct layout *layout, struct source *source);

#endif
