/*
 * Reads XML 1.0 a leaf at a time: a leaf is an element that has no element inside it. Attributes,
 * comments, declarations and text outside all elements are passed over.
 *
 * Call xml_start, then xml_next_leaf until it fails, and then look at `is_flawed`.
 */
#ifndef MQLOG_BASE_XML_READER_H
#define MQLOG_BASE_XML_READER_H

#include "base/buf.h"

/* All zeros is ready for xml_start. */
struct xml_reader {
    struct buf path; /* the leaf and the elements around it, outermost first, each after a NUL */
    struct buf text;
    bool has_unknown_entity; /* `text` has a reference such as &name; still in it */
    bool is_flawed;          /* the document broke off or broke the grammar */
    struct span rest;        /* at the end, the text after the last tag */

    size_t leaf_len; /* of the part of `path` that the next call drops */
};

void xml_start(struct xml_reader *reader, struct span text);
bool xml_next_leaf(struct xml_reader *reader);
void xml_reader_free(struct xml_reader *reader);

#endif
