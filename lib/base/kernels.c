#include "base/kernels.h"

#include <stdlib.h>

#include "base/hex.h"
#include "base/unicode.h"

/* The portable loops look at eight bytes at a time. A test leaves 0x80 in each byte that passes. */
enum { WORD = sizeof(uint64_t) };

#define EACH(byte) (UINT64_C(0x0101010101010101) * (uint64_t)(byte))

static inline uint64_t load(const char *from)
{
    uint64_t word;

    memcpy(&word, from, WORD);
    return word;
}

/* Marks the bytes that are from `low` to `high`, which is at most 127. */
static inline uint64_t within(uint64_t word, int low, int high)
{
    const uint64_t low_bits = word & EACH(0x7F);

    return (low_bits + EACH(0x80 - low)) & ~(low_bits + EACH(0x7F - high)) & ~word & EACH(0x80);
}

static inline uint64_t nonzero(uint64_t word)
{
    return (((word & EACH(0x7F)) + EACH(0x7F)) | word) & EACH(0x80);
}

static inline uint64_t equal(uint64_t word, char c)
{
    return nonzero(word ^ EACH((uint8_t)c)) ^ EACH(0x80);
}

/* Indexed by two characters read as a uint16_t: 256 + the byte they spell, or 0 if not hex. */
static const uint16_t *pair_table(void)
{
    static const char digits[] = HEX_UPPER "abcdef";
    static uint16_t table[UINT16_MAX + 1];
    static bool is_filled;

    for (const char *high = digits; !is_filled && *high; high++) {
        for (const char *low = digits; *low; low++) {
            const char pair[] = {*high, *low};
            uint16_t index;

            memcpy(&index, pair, sizeof index);
            table[index] = (uint16_t)(256 + hex_pair(pair));
        }
    }
    is_filled = true;
    return table;
}

static inline unsigned read_pair(char *to, const char *from, const uint16_t *table)
{
    uint16_t index;

    memcpy(&index, from, sizeof index);
    const unsigned entry = table[index];

    *to = (char)(entry & 0xFF);
    return entry;
}

/* Eight pairs and their blanks, and the eight characters of the gutter that go with them. */
static inline bool half_line(char *to, const char *from, const char *gutter, const uint16_t *table,
                             bool compare)
{
    static const char blanks[] = "\0\0\377\0\0\377\0\0\377\0\0\377\0\0\377\0\0\377\0\0\377\0\0\377";
    const unsigned valid =
        read_pair(to, from, table) & read_pair(to + 1, from + 3, table) &
        read_pair(to + 2, from + 6, table) & read_pair(to + 3, from + 9, table) &
        read_pair(to + 4, from + 12, table) & read_pair(to + 5, from + 15, table) &
        read_pair(to + 6, from + 18, table) & read_pair(to + 7, from + 21, table);
    const uint64_t shown = load(gutter);
    uint64_t wrong = equal(shown, '\n') | ((load(from) ^ EACH(' ')) & load(blanks)) |
                     ((load(from + 8) ^ EACH(' ')) & load(blanks + 8)) |
                     ((load(from + 16) ^ EACH(' ')) & load(blanks + 16));

    if (compare) {
        const uint64_t bytes = load(to);

        wrong |= nonzero(bytes ^ shown) &
                 (within(bytes | EACH(0x20), 'a', 'z') | within(bytes, '0', '9'));
    }
    return valid >= 256 && wrong == 0;
}

static size_t hex_lines(char *to, const char *from, size_t stride, size_t count, bool compare)
{
    const uint16_t *table = pair_table();
    size_t done = 0;

    for (; done < count; done++, from += stride, to += HEX_LINE_BYTES)
        if (!half_line(to, from, from + HEX_LINE_GUTTER, table, compare) ||
            !half_line(to + WORD, from + HEX_LINE_PAIRS / 2, from + HEX_LINE_GUTTER + WORD, table,
                       compare) ||
            memcmp(from + HEX_LINE_PAIRS - 1, "    ", 4) != 0)
            break;
    return done;
}

static size_t mask_record(char *to, struct span text)
{
    size_t len = 0, at = 0;

    do {
        const size_t line = span_index(span_from(text, len), '\n');

        if (line == NOT_FOUND || (len += line + 1) + 2 > text.len)
            return NOT_FOUND;
    } while (!is_digit(text.ptr[len]) && memcmp(text.ptr + len, "LO", 2) != 0);
    for (; at + WORD <= len; at += WORD) {
        uint64_t word = load(text.ptr + at);
        const uint64_t digits = ((within(word, '0', '9') | within(word, 'A', 'F')) >> 7) * 0xFF;

        word = (word & ~digits) | (EACH('0') & digits);
        memcpy(to + at, &word, WORD);
    }
    for (; at < len; at++)
        to[at] = (char)(is_hex(text.ptr[at]) && !is_lower(text.ptr[at]) ? '0' : text.ptr[at]);
    return len;
}

/* Escapes the character at `*at`, and moves past it. */
static inline char *escape_one(char *to, struct span bytes, size_t *at)
{
    const uint8_t byte = span_byte(bytes, *at);
    const bool is_plain = byte >= ' ' && byte <= '~' && byte != '%' && byte != '\\';
    uint32_t code;
    size_t size;

    if (byte >= 0xC2 && *at + 1 < bytes.len && utf8_is_continuation(bytes.ptr[*at + 1]) &&
        (size = utf8_read(span_from(bytes, *at), &code)) > 0 && !unicode_is_control(code)) {
        to = span_copy(to, span_part(bytes, *at, size));
        *at += size;
        return to;
    }
    to[0] = (char)(is_plain ? byte : '%');
    to[1] = HEX_UPPER[byte >> 4];
    to[2] = HEX_UPPER[byte & 15];
    ++*at;
    return to + (is_plain ? 1 : 3);
}

static size_t escape(char *to, struct span bytes)
{
    const char *const start = to;

    for (size_t at = 0; at < bytes.len;) {
        const size_t end = smaller(at + WORD, bytes.len);
        const uint64_t word = end - at == WORD ? load(bytes.ptr + at) : 0;

        if ((within(word, ' ', '~') & ~equal(word, '%') & ~equal(word, '\\')) == EACH(0x80)) {
            memcpy(to, &word, WORD);
            to += WORD;
            at = end;
        } else if (word == 0 && end - at == WORD) { /* a message header is mostly zeros */
            to = span_copy(to, SPAN("%00%00%00%00%00%00%00%00"));
            at = end;
        }
        while (at < end)
            to = escape_one(to, bytes, &at);
    }
    return (size_t)(to - start);
}

static size_t unescape(char *to, struct span text)
{
    const uint16_t *table = pair_table();
    size_t len = 0;

    for (size_t at = 0; at < text.len;) {
        if (text.ptr[at] == '%') {
            if (text.len - at < 3 || !read_pair(to + len++, text.ptr + at + 1, table))
                return NOT_FOUND;
            at += 3;
        } else if (text.len - at >= WORD && !equal(load(text.ptr + at), '%')) {
            memcpy(to + len, text.ptr + at, WORD);
            len += WORD;
            at += WORD;
        } else {
            to[len++] = text.ptr[at++];
        }
    }
    return len;
}

static size_t count(struct span text, char c)
{
    size_t found = 0, at = 0;

    for (; at + WORD <= text.len; at += WORD)
        found += (size_t)((equal(load(text.ptr + at), c) >> 7) * EACH(1) >> 56);
    for (; at < text.len; at++)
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
