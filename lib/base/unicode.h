/* UTF-8 and UTF-16. */
#ifndef MQLOG_BASE_UNICODE_H
#define MQLOG_BASE_UNICODE_H

#include "base/buf.h"
#include "base/bytes.h"

#define UNICODE_REPLACEMENT 0xFFFDU

static inline bool utf8_is_continuation(char c)
{
    return ((uint8_t)c & 0xC0) == 0x80;
}

/* The length of the well-formed character that starts `text`, or 0 if none does. */
size_t utf8_read(struct span text, uint32_t *code);
bool utf8_is_valid(struct span text);
/* Whether a character could act on a terminal. */
static inline bool unicode_is_control(uint32_t code)
{
    return code < ' ' || (code >= 0x7F && code < 0xA0);
}

/* A control character, or one that would break a line or turn the text around it. */
static inline bool acts_on_display(uint32_t code)
{
    return unicode_is_control(code) || code == 0x061C || code == 0x200E || code == 0x200F ||
           (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
}

void utf8_add(struct buf *out, uint32_t code);

/*
 * Converts whole characters, and leaves in `text` what could be the start of another. A lone
 * surrogate becomes U+FFFD, and the result is then false.
 */
bool utf16_take(struct span *text, enum byte_order order, struct buf *utf8);
void utf16_add(struct buf *out, uint32_t code, enum byte_order order);

/* The order that a leading byte-order mark gives, if there is one. */
enum byte_order utf16_mark(struct span text);

#endif
