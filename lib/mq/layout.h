/*
 * Where the fields of a stored message's header (AQRH) stand. IBM does not document this and may
 * change it, so a user can print the table, edit it and load it.
 */
#ifndef MQLOG_MQ_LAYOUT_H
#define MQLOG_MQ_LAYOUT_H

#include "base/notice.h"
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

enum { LAYOUT_ABSENT = -1, LAYOUT_VERSIONS = 16 };

/* An offset of LAYOUT_ABSENT means that the field is not there. */
struct layout {
    int item[LAYOUT_ITEMS];
    int field[DESCRIPTOR_FIELDS];
    uint32_t accepted[LAYOUT_VERSIONS]; /* header versions, besides the one that has been seen */
    size_t accepted_count;
};

void layout_reset(struct layout *layout);

/* Writes it as a layout file, which input/layout_file.h reads. */
void layout_print(const struct layout *layout, struct buf *out);

bool layout_accepts(const struct layout *layout, uint32_t version);

/* A field that every MQ stores, and without which a replayed message is another; NULL if none is
 * absent. Expiry counts only `for_replay`, since a message is read rightly without it. */
const char *layout_lacks(const struct layout *layout, bool for_replay);

/* For error messages: the line of a file that set each entry, or 0. */
struct layout_lines {
    uint64_t item[LAYOUT_ITEMS], field[DESCRIPTOR_FIELDS];
};

/* Obeys one line of a layout file, or reports a failure. */
MUST_CHECK bool layout_set(struct layout *layout, struct layout_lines *lines, struct span name,
                           struct span value, const struct place *place);

/* Reports a failure if a field lies outside the header. */
MUST_CHECK bool layout_fits(const struct layout *layout, const struct layout_lines *lines,
                            const char *file);

#endif
