#include "base/hex.h"

const uint8_t hex_digit_table[256] = {
    ['0'] = 1,  ['1'] = 2,  ['2'] = 3,  ['3'] = 4,  ['4'] = 5,  ['5'] = 6,  ['6'] = 7,  ['7'] = 8,
    ['8'] = 9,  ['9'] = 10, ['A'] = 11, ['B'] = 12, ['C'] = 13, ['D'] = 14, ['E'] = 15, ['F'] = 16,
    ['a'] = 11, ['b'] = 12, ['c'] = 13, ['d'] = 14, ['e'] = 15, ['f'] = 16,
};

void hex_write(char *to, struct span bytes, const char *alphabet)
{
    for (size_t i = 0; i < bytes.len; i++) {
        const uint8_t byte = span_byte(bytes, i);

        to[2 * i] = alphabet[byte >> 4];
        to[2 * i + 1] = alphabet[byte & 15];
    }
}

void hex_add(struct buf *out, struct span bytes, const char *alphabet)
{
    hex_write(buf_room(out, 2 * bytes.len), bytes, alphabet);
    out->len += 2 * bytes.len;
}

bool hex_read(void *to, struct span digits)
{
    uint8_t *bytes = to;
    unsigned seen = 0;

    for (size_t i = 0; i < digits.len / 2; i++) {
        const unsigned pair = hex_pair(digits.ptr + 2 * i);

        bytes[i] = (uint8_t)pair;
        seen |= pair;
    }
    return seen <= 255 && digits.len % 2 == 0;
}

struct span hex_take(struct span *text)
{
    struct span digits = span_first(*text, 0);

    while (digits.len < text->len && is_hex(text->ptr[digits.len]))
        digits.len++;
    *text = span_from(*text, digits.len);
    return digits;
}

bool hex_to_u64(struct span digits, uint64_t *value)
{
    if (digits.len == 0 || digits.len > 16 || !span_all(digits, is_hex))
        return false;
    *value = 0;
    for (size_t i = 0; i < digits.len; i++)
        *value = *value << 4 | hex_value(digits.ptr[i]);
    return true;
}
