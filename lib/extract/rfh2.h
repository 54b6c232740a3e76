/* Turns stored properties into an MQRFH2, which is the only way an unload file can carry them. */
#ifndef MQLOG_EXTRACT_RFH2_H
#define MQLOG_EXTRACT_RFH2_H

#include "mq/properties.h"
#include "mq/unpacked_row.h"

/* All zeros is ready for use. */
struct rfh2_builder {
    struct buf front; /* the headers before the new one, then the new one */
    struct property_reader reader;
    struct buf folders, folder; /* the XML so far, and the name of the folder that is open */
    size_t folder_start;
    enum byte_order order;
    bool is_complete;
};

/*
 * The message becomes `builder->front` followed by `*rest`, and its descriptor is changed to suit.
 * False if any property had to be left out.
 */
bool rfh2_insert(struct rfh2_builder *builder, struct unpacked_row *message, struct span *rest);
void rfh2_builder_free(struct rfh2_builder *builder);

#endif
