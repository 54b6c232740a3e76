/* Hexadecimal text. Either case is read. */
#ifndef MQLOG_BASE_HEX_H
#define MQLOG_BASE_HEX_H

#include "base/buf.h"

#define HEX_UPPER "0123456789ABCDEF"
#define HEX_LOWER "0123456789abcdef"

/* For each character: its value as a hex digit plus 1, or 0 if it is not a digit. */
extern const uint8_t hex_digit_table[256];

/* 0 to 15, or over 255 for a character that is no digit. */
static inline unsigned hex_value(char c)
{
    return (hex_digit_table[(uint8_t)c] - 1U) & 0xFFF;
}

/* 0 to 255, or over 255 unless both characters are digits. */
static inline unsigned hex_pair(const char *digits)
{
    return hex_value(digits[0]) << 4 | hex_value(digits[1]);
}

static inline bool is_hex(char c)
{
    return hex_digit_table[(uint8_t)c] != 0;
}

/* `alphabet` is HEX_UPPER or HEX_LOWER. */
void hex_write(char *to, struct span bytes, const char *alphabet);
void hex_add(struct buf *out, struct span bytes, const char *alphabet);

/* Fills the first digits.len / 2 bytes of `to`. Fails on an odd count or another character. */
bool hex_read(void *to, struct span digits);

/* Takes all the leading digits, which may be none. */
struct span hex_take(struct span *text);

bool hex_to_u64(struct span digits, uint64_t *value);

#endif
