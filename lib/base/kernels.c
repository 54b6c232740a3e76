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

/* Eight pairs, each with a blank after it. */
static inline bool read_half_line(char *to, const char *from, const uint16_t *table)
{
    static const char blanks[] = "\0\0\377\0\0\377\0\0\377\0\0\377\0\0\377\0\0\377\0\0\377\0\0\377";
    const unsigned valid =
        read_pair(to, from, table) & read_pair(to + 1, from + 3, table) &
        read_pair(to + 2, from + 6, table) & read_pair(to + 3, from + 9, table) &
        read_pair(to + 4, from + 12, table) & read_pair(to + 5, from + 15, table) &
        read_pair(to + 6, from + 18, table) & read_pair(to + 7, from + 21, table);
    const uint64_t wrong = ((load(from) ^ EACH(' ')) & load(blanks)) |
                           ((load(from + 8) ^ EACH(' ')) & load(blanks + 8)) |
                           ((load(from + 16) ^ EACH(' ')) & load(blanks + 16));

    return valid >= 256 && wrong == 0;
}

/* Marks the characters of half a gutter that end the line or, with `compare`, belie the bytes. */
static inline uint64_t gutter_faults(const char *bytes_at, const char *gutter, bool compare)
{
    const uint64_t bytes = load(bytes_at), shown = load(gutter);

    if (!compare || bytes == shown)
        return equal(shown, '\n');
    return equal(shown, '\n') | (nonzero(bytes ^ shown) &
                                 (within(bytes | EACH(0x20), 'a', 'z') | within(bytes, '0', '9')));
}

/* The gutters come second: to load a word just after storing its bytes would stall the processor.
 */
static size_t hex_lines(char *to, const char *from, size_t stride, size_t count, bool compare)
{
    const uint16_t *table = pair_table();
    const char *line = from;
    size_t read = 0, done = 0;

    for (char *at = to; read < count; read++, line += stride, at += HEX_LINE_BYTES)
        if (!read_half_line(at, line, table) ||
            !read_half_line(at + WORD, line + HEX_LINE_PAIRS / 2, table) ||
            memcmp(line + HEX_LINE_PAIRS - 1, "    ", 4) != 0)
            break;
    for (line = from + HEX_LINE_GUTTER; done < read; done++, line += stride, to += HEX_LINE_BYTES)
        if (gutter_faults(to, line, compare) | gutter_faults(to + WORD, line + WORD, compare))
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

/* What is written for each byte that is no part of a UTF-8 character. */
struct escaped_byte {
    char text[3];
    uint8_t len;
};

static const struct escaped_byte *escape_table(void)
{
    static struct escaped_byte table[256];

    for (unsigned byte = 0; !table[255].len; byte++) {
        const bool is_plain = byte >= ' ' && byte <= '~' && byte != '%' && byte != '\\';

        table[byte] = (struct escaped_byte){
            {(char)(is_plain ? byte : '%'), HEX_UPPER[byte >> 4], HEX_UPPER[byte & 15]},
            is_plain ? 1 : 3};
    }
    return table;
}

/* The length of the printable character of several bytes that starts at `at`, or 0. */
static size_t wide_character_at(struct span bytes, size_t at)
{
    uint32_t code;
    const size_t size = utf8_read(span_from(bytes, at), &code);

    return size && !unicode_is_control(code) ? size : 0;
}

static size_t escape(char *to, struct span bytes)
{
    const struct escaped_byte *table = escape_table();
    const char *const start = to;

    for (size_t at = 0; at < bytes.len;) {
        const size_t end = smaller(at + WORD, bytes.len);
        const uint64_t word = end - at == WORD ? load(bytes.ptr + at) : 1;

        if ((within(word, ' ', '~') & nonzero(word ^ EACH('%')) & nonzero(word ^ EACH('\\'))) ==
            EACH(0x80)) {
            memcpy(to, &word, WORD);
            to += WORD;
            at = end;
        } else if (word == 0) { /* a message header is mostly zeros */
            to = span_copy(to, SPAN("%00%00%00%00%00%00%00%00"));
            at = end;
        }
        while (at < end) {
            const uint8_t byte = span_byte(bytes, at);
            /* One test rather than two, since in binary data neither half can be foreseen. */
            const bool may_be_wide =
                (byte >= 0xC2) & utf8_is_continuation(bytes.ptr[at + (at + 1 < bytes.len)]);
            const size_t size = may_be_wide ? wide_character_at(bytes, at) : 0;

            if (size) {
                to = span_copy(to, span_part(bytes, at, size));
                at += size;
            } else {
                memcpy(to, &table[byte], sizeof table[byte]);
                to += table[byte].len;
                at++;
            }
        }
    }
    return (size_t)(to - start);
}

static size_t unescape(char *to, struct span *text, size_t most)
{
    const uint16_t *table = pair_table();
    const struct span from = *text;
    size_t len = 0, at = 0;

    while (at < from.len && len < most) {
        if (from.ptr[at] == '%') {
            if (from.len - at < 3 || !read_pair(to + len++, from.ptr + at + 1, table))
                return NOT_FOUND;
            at += 3;
        } else if (from.len - at >= WORD && most - len >= WORD &&
                   !equal(load(from.ptr + at), '%')) {
            memcpy(to + len, from.ptr + at, WORD);
            len += WORD;
            at += WORD;
        } else {
            to[len++] = from.ptr[at++];
        }
    }
    *text = span_from(from, at);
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

static size_t split(struct span text, char separator, struct span *parts, size_t most)
{
    const char *start = text.ptr, *const end = start + text.len;
    size_t count = 0;

    while (count + 1 < most) {
        const bool is_near = end - start > 1 && start[0] != separator && start[1] == separator;
        const char *found = is_near ? start + 1 : memchr(start, separator, (size_t)(end - start));

        if (!found)
            break;
        parts[count++] = part_between(start, found);
        start = found + 1;
    }
    parts[count] = part_between(start, end);
    return count + 1;
}

const struct kernels portable_kernels = {hex_lines, mask_record, escape, unescape, count, split};

const struct kernels *kernels(void)
{
    static const struct kernels *chosen;

    if (chosen)
        return chosen;
    if (!span_is(span_of(getenv("MQLOG_PORTABLE")), "1") && !(chosen = avx2_kernels()))
        chosen = ssse3_kernels();
    if (!chosen)
        chosen = &portable_kernels;
    return chosen;
}
