/* Message properties, from the two places that hold them: a stored block (ZRFP) and an MQRFH2. */
#ifndef MQLOG_MQ_PROPERTIES_H
#define MQLOG_MQ_PROPERTIES_H

#include "base/xml_reader.h"
#include "mq/chain.h"

enum property_type { PROPERTY_TEXT, PROPERTY_BYTES, PROPERTY_INTEGER };

struct property {
    struct span folder, name; /* a name inside nested elements has dots */
    enum property_type type;
    struct span value; /* UTF-8, for text */
    int32_t integer;
};

/* Set `visit` and `context`, and zero the rest. */
struct property_reader {
    void (*visit)(void *context, const struct property *property);
    void *context;
    struct buf converted;
    struct xml_reader xml;
};

/* Each visits what it understands, and returns false if that was not all. */
bool properties_read_stored(struct property_reader *reader, struct span block);
bool properties_read_rfh2(struct property_reader *reader, const struct header *rfh2);

void property_reader_free(struct property_reader *reader);

#endif
