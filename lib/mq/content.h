/*
 * What a message holds besides its descriptor, put into words for a row: the headers and the
 * properties as `attrs`, and the payload as `text`. Nothing here can make a message unusable: what
 * is not understood becomes a warning.
 */
#ifndef MQLOG_MQ_CONTENT_H
#define MQLOG_MQ_CONTENT_H

#include "base/memory.h"
#include "mq/properties.h"

struct key_use {
    uint64_t hash;
    unsigned count;
};

/* All zeros is ready for use, for one message after another. */
struct content {
    bool may_be_cut;    /* the caller sets it, to get the fields of a header that ends early */
    bool is_cut;        /* such a header was met, and `warning` names it */
    struct buf text;    /* UTF-8; empty where the bytes need no translation */
    struct buf warning; /* the first thing that was not understood */

    struct buf *attrs;
    size_t attrs_start;
    ARRAY(struct key_use) keys;
    struct buf key, value;
    struct property_reader properties;
};

/* False if content_describe would make no use of the body, so that it can stay escaped. */
bool content_needs_body(const struct labels *labels);

/* Adds to `attrs`, and replaces `text` and `warning`. `properties` is the stored block. */
void content_describe(struct content *content, struct buf *attrs, const struct labels *labels,
                      struct span properties, struct span body, bool with_text);

/* For properties that come from elsewhere: starts a message, and then adds each to `attrs`. */
void content_start(struct content *content, struct buf *attrs);
void content_add_property(struct content *content, const struct property *property);

/* Whether content_describe writes this key. */
bool content_owns_key(struct span key);

/* Whether a header's field or a property can have this key. */
bool content_may_have_key(struct span key);

void content_free(struct content *content);

#endif
