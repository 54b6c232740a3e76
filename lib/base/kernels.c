#include "base/kernels.h"

#include <stdlib.h>

#include "base/hex.h"
#include "base/unicode.h"

static bool hex_line(char *to, const char *from, bool compare)
{
    const char *gutter = from + HEX_LINE_GUTTER;
    unsigned seen = 0, blanks = 0;

    for (size_t i = 0; i < HEX_LINE_BYTES; i++) {
        const unsigned pair = hex_pair(from + 3 * i);

        to[i] = (char)pair;
        seen |= pair;
        blanks |= (uint8_t)from[3 * i + 2] ^ (unsigned)' ';
    }
    if (seen > 255 || blanks || memcmp(from + HEX_LINE_PAIRS, "   ", 3) != 0 ||
        memchr(gutter, '\n', HEX_LINE_BYTES))
        return false;
    if (compare && memcmp(to, gutter, HEX_LINE_BYTES) != 0)
        for (size_t i = 0; i < HEX_LINE_BYTES; i++)
            if (to[i] != gutter[i] && is_alnum(to[i]))
                return false;
    return true;
}

static size_t hex_lines(char *to, const char *from, size_t stride, size_t count, bool compare)
{
    size_t done = 0;

    while (done < count && hex_line(to + done * HEX_LINE_BYTES, from + done * stride, compare))
        done++;
    return done;
}

static size_t mask_record(char *to, struct span text)
{
    for (size_t at = 0; at + 2 < text.len; at++) {
        const char c = text.ptr[at], *next = text.ptr + at + 1;

        to[at] = (char)(is_digit(c) || (c >= 'A' && c <= 'F') ? '0' : c);
        if (c == '\n' && (is_digit(next[0]) || (next[0] == 'L' && next[1] == 'O')))
            return at + 1;
    }
    return NOT_FOUND;
}

static size_t escape(char *to, struct span bytes)
{
    size_t len = 0;

    for (size_t at = 0; at < bytes.len;) {
        const uint8_t byte = span_byte(bytes, at);
        uint32_t code;
        size_t size;

        if (byte >= ' ' && byte <= '~' && byte != '%' && byte != '\\') {
            to[len++] = bytes.ptr[at++];
        } else if (byte >= 0xC2 && (size = utf8_read(span_from(bytes, at), &code)) > 0 &&
                   code >= 0xA0) {
            while (size--)
                to[len++] = bytes.ptr[at++];
        } else {
            to[len++] = '%';
            to[len++] = HEX_UPPER[byte >> 4];
            to[len++] = HEX_UPPER[byte & 15];
            at++;
        }
    }
    return len;
}

static size_t unescape(char *to, struct span text)
{
    size_t len = 0;

    for (size_t at = 0; at < text.len; at++) {
        unsigned byte = span_byte(text, at);

        if (byte == '%') {
            if (text.len - at < 3 || (byte = hex_pair(text.ptr + at + 1)) > 255)
                return NOT_FOUND;
            at += 2;
        }
        to[len++] = (char)byte;
    }
    return len;
}

static size_t count(struct span text, char c)
{
    size_t found = 0;

    for (size_t at = 0; at < text.len; at++)
        found += text.ptr[at] == c;
    return found;
}

static size_t locate(struct span text, char c, uint32_t *offsets, size_t most)
{
    size_t found = 0;

    for (size_t at = 0; found < most; at++) {
        const size_t skip = span_index(span_from(text, at), c);

        if (skip == NOT_FOUND)
            break;
        at += skip;
        offsets[found++] = (uint32_t)at;
    }
    return found;
}

const struct kernels portable_kernels = {"portable", hex_lines, mask_record, escape,
                                         unescape,   count,     locate};

const struct kernels *kernels(void)
{
    static const struct kernels *chosen;

    if (!chosen && !span_is(span_of(getenv("MQLOG_PORTABLE")), "1"))
        chosen = vector_kernels();
    if (!chosen)
        chosen = &portable_kernels;
    return chosen;
}
