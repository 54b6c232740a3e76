/*
 * The stream's one escape, %XX. The rule for a field's first character is not applied here but by
 * stream/table.h, as the field is written.
 */
#ifndef MQLOG_STREAM_ESCAPE_H
#define MQLOG_STREAM_ESCAPE_H

#include "base/buf.h"
#include "base/sink.h"

void escape_add(struct buf *out, struct span bytes);

/* For a value in `attrs`, where a space is escaped too. */
void escape_add_word(struct buf *out, struct span bytes);

/* A block at a time, so that a large body is never in memory twice. */
void escape_write(struct sink *sink, struct span bytes);

/* Adds nothing, and fails, where a % lacks its two digits. */
bool unescape_add(struct buf *out, struct span text);

/* The same for the first `most` bytes, whose text it takes. */
bool unescape_take(struct buf *out, struct span *text, size_t most);

/* Replaces the buffer's content with the bytes of `text`, or with `text` if it is malformed. */
struct span unescape_into(struct buf *out, struct span text);

/* How many bytes the text stands for. */
size_t unescaped_length(struct span text);

#endif
