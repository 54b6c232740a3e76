/*
 * The vector twins of kernels.c, written once for two widths. kernels_ssse3.c and kernels_avx2.c
 * each include this, after defining VECTOR, V(), `vector`, LANES and the functions load, store,
 * load_halves, half and in_each_half. A half is 16 lanes, and no shuffle crosses from one to
 * another.
 */
#include "base/hex.h"

enum { HALF = 16, HALVES = LANES / HALF, WHOLE_HALF = 0xFFFF };

/* Shuffles, filled once by fill_shuffles. */
static struct {
    char column[3][3][HALF]; /* [n][v]: from part v of a hex line, character n of each triple */
    char widen[16][HALF];    /* by which of 4 bytes are escaped */
    char narrow[256][8];     /* by which of 8 characters are dropped */
} shuffles;

VECTOR static inline vector all(int byte)
{
    return V(set1_epi8)((char)byte);
}

VECTOR static inline vector equal(vector v, int byte)
{
    return V(cmpeq_epi8)(v, all(byte));
}

VECTOR static inline vector within(vector v, int low, int high)
{
    return V(cmpgt_epi8)(all(high - low - 127), V(add_epi8)(v, all(128 - low)));
}

/* A bit for each lane, with room above for those that run on into the next vector. */
VECTOR static inline uint64_t bits(vector v)
{
    return (uint32_t)V(movemask_epi8)(v);
}

VECTOR static inline size_t ones(uint64_t mask)
{
    return (size_t)__builtin_popcount((uint32_t)mask);
}

VECTOR static inline uint32_t lowest(uint64_t mask)
{
    return (uint32_t)__builtin_ctz((uint32_t)mask);
}

/* The values of hex digits. Lanes that hold none are cleared in `valid`. */
VECTOR static inline vector nibbles(vector v, vector *valid)
{
    const vector letter = within(v | all(0x20), 'a', 'f');

    *valid &= letter | within(v, '0', '9');
    return V(add_epi8)(v & all(15), letter & all(9));
}

VECTOR static inline vector pairs(vector high, vector low, vector *valid)
{
    return V(slli_epi16)(nibbles(high, valid), 4) | nibbles(low, valid);
}

VECTOR static inline vector column(const vector parts[3], size_t n)
{
    return V(shuffle_epi8)(parts[0], in_each_half(shuffles.column[n][0])) |
           V(shuffle_epi8)(parts[1], in_each_half(shuffles.column[n][1])) |
           V(shuffle_epi8)(parts[2], in_each_half(shuffles.column[n][2]));
}

VECTOR static inline bool has_margin(const char *line)
{
    return memcmp(line + HEX_LINE_PAIRS - 1, "    ", 4) == 0;
}

/* Each half takes a line. A last line that has no partner is taken twice. */
VECTOR static size_t hex_lines(char *to, const char *from, size_t stride, size_t count,
                               bool compare)
{
    const vector comparing = all(compare ? 0xFF : 0);

    for (size_t done = 0; done < count; done += HALVES, to += LANES) {
        const char *line = from + done * stride,
                   *next = HALVES > 1 && done + 1 < count ? line + stride : line;
        const vector parts[] = {load_halves(line, next), load_halves(line + 16, next + 16),
                                load_halves(line + 32, next + 32)};
        const vector gutter = load_halves(line + HEX_LINE_GUTTER, next + HEX_LINE_GUTTER);
        vector valid = equal(column(parts, 2), ' ');
        const vector bytes = pairs(column(parts, 0), column(parts, 1), &valid);
        const vector shown = within(bytes | all(0x20), 'a', 'z') | within(bytes, '0', '9');
        const uint64_t wrong = bits(~valid | (~V(cmpeq_epi8)(bytes, gutter) & shown & comparing) |
                                    equal(gutter, '\n'));

        store(to, bytes);
        if (wrong || !has_margin(line) || !has_margin(next))
            return done + (!(wrong & WHOLE_HALF) && has_margin(line));
    }
    return count;
}

VECTOR static size_t mask_record(char *to, struct span text)
{
    size_t at = 0;

    for (; at + LANES + 2 <= text.len; at += LANES) {
        const char *from = text.ptr + at;
        const vector v = load(from), next = load(from + 1);
        const vector digits = within(v, '0', '9') | within(v, 'A', 'F');
        const uint64_t ends =
            bits(equal(v, '\n') &
                 (within(next, '0', '9') | (equal(next, 'L') & equal(load(from + 2), 'O'))));

        store(to + at, (v & ~digits) | (all('0') & digits));
        if (ends)
            return at + lowest(ends) + 1;
    }
    const size_t rest = portable_kernels.mask_record(to + at, span_from(text, at));

    return rest == NOT_FOUND ? NOT_FOUND : at + rest;
}

/* One bit for each byte of the printable non-ASCII characters that start in these lanes. */
VECTOR static inline uint64_t utf8_bytes(const char *from)
{
    const vector lead = load(from), second = load(from + 1);
    const vector has2 = within(second, 0x80, 0xBF);

    if (!bits(has2 & within(lead, 0xC2, 0xF4)))
        return 0;
    const vector low = within(second, 0x80, 0x9F), very_low = within(second, 0x80, 0x8F);
    const vector has3 = has2 & within(load(from + 2), 0x80, 0xBF);
    const vector has4 = has3 & within(load(from + 3), 0x80, 0xBF);
    const uint64_t two = bits(has2 & within(lead, 0xC2, 0xDF) & ~(equal(lead, 0xC2) & low));
    const uint64_t three = bits(has3 & within(lead, 0xE0, 0xEF) & ~(equal(lead, 0xE0) & low) &
                                ~(equal(lead, 0xED) & ~low));
    const uint64_t four = bits(has4 & within(lead, 0xF0, 0xF4) & ~(equal(lead, 0xF0) & very_low) &
                               ~(equal(lead, 0xF4) & ~very_low));

    return two * 0x3 | three * 0x7 | four * 0xF;
}

/* `quad` holds four bytes, their high digits, their low digits, and percent signs. */
VECTOR static inline char *widen_quad(char *to, __m128i quad, uint64_t escaped)
{
    const __m128i order = _mm_loadu_si128((const void *)shuffles.widen[escaped & 15]);

    _mm_storeu_si128((void *)to, _mm_shuffle_epi8(quad, order));
    return to + 4 + 2 * ones(escaped & 15);
}

VECTOR static inline char *widen_half(char *to, const vector quads[4], bool is_second,
                                      uint64_t escaped)
{
    to = widen_quad(to, half(quads[0], is_second), escaped);
    to = widen_quad(to, half(quads[1], is_second), escaped >> 4);
    to = widen_quad(to, half(quads[2], is_second), escaped >> 8);
    return widen_quad(to, half(quads[3], is_second), escaped >> 12);
}

VECTOR static inline char *widen(char *to, vector v, uint64_t escaped)
{
    const vector high = V(shuffle_epi8)(in_each_half(HEX_UPPER), V(srli_epi16)(v, 4) & all(15));
    const vector low = V(shuffle_epi8)(in_each_half(HEX_UPPER), v & all(15));
    const vector a = V(unpacklo_epi32)(v, high), b = V(unpacklo_epi32)(low, all('%'));
    const vector c = V(unpackhi_epi32)(v, high), d = V(unpackhi_epi32)(low, all('%'));
    const vector quads[] = {V(unpacklo_epi64)(a, b), V(unpackhi_epi64)(a, b),
                            V(unpacklo_epi64)(c, d), V(unpackhi_epi64)(c, d)};

    to = widen_half(to, quads, false, escaped);
    return HALVES > 1 ? widen_half(to, quads, true, escaped >> HALF) : to;
}

VECTOR static size_t escape(char *to, struct span bytes)
{
    const char *const start = to;
    uint64_t kept = 0; /* the bytes of UTF-8 characters, which may run on into the next lanes */
    size_t at = 0;

    for (; at + LANES + 3 <= bytes.len; at += LANES, kept >>= LANES) {
        const vector v = load(bytes.ptr + at);
        const uint64_t odd = bits(~within(v, ' ', '~') | equal(v, '%') | equal(v, '\\'));

        if (odd == 0) {
            store(to, v);
            to += LANES;
            continue;
        }
        if (bits(v))
            kept |= utf8_bytes(bytes.ptr + at);
        to = widen(to, v, odd & ~kept);
    }
    for (; kept; kept >>= 1)
        *to++ = bytes.ptr[at++];
    return (size_t)(to - start) + portable_kernels.escape(to, span_from(bytes, at));
}

VECTOR static inline char *narrow_eight(char *to, __m128i v, uint64_t dropped)
{
    const __m128i order = _mm_loadl_epi64((const void *)shuffles.narrow[dropped & 255]);

    _mm_storel_epi64((void *)to, _mm_shuffle_epi8(v, order));
    return to + 8 - ones(dropped & 255);
}

VECTOR static inline char *narrow_half(char *to, __m128i v, uint64_t dropped)
{
    return narrow_eight(narrow_eight(to, v, dropped), _mm_srli_si128(v, 8), dropped >> 8);
}

VECTOR static size_t unescape(char *to, struct span text)
{
    const char *const start = to;
    uint64_t digits = 0; /* the characters after a %, which may run on into the next lanes */
    size_t at = 0;

    for (; at + LANES + 2 <= text.len; at += LANES, digits >>= LANES) {
        const char *from = text.ptr + at;
        const vector v = load(from), percent = equal(v, '%');
        const uint64_t marks = bits(percent);

        if ((marks | digits) == 0) {
            store(to, v);
            to += LANES;
            continue;
        }
        vector valid = percent;
        const vector bytes =
            (pairs(load(from + 1), load(from + 2), &valid) & percent) | (v & ~percent);

        if (bits(valid) != marks)
            return NOT_FOUND;
        digits |= marks * 0x6;
        to = narrow_half(to, half(bytes, false), digits);
        if (HALVES > 1)
            to = narrow_half(to, half(bytes, true), digits >> HALF);
    }
    const size_t rest = portable_kernels.unescape(to, span_from(text, at + ones(digits)));

    return rest == NOT_FOUND ? NOT_FOUND : (size_t)(to - start) + rest;
}

/* The matches after `at`, where less than a vector is left of a text that is longer than one. */
VECTOR static inline uint64_t last_matches(struct span text, size_t at, char c)
{
    return bits(equal(load(text.ptr + text.len - LANES), c)) >> (LANES - (text.len - at));
}

VECTOR static size_t count(struct span text, char c)
{
    size_t found = 0, at = 0;

    if (text.len < LANES)
        return portable_kernels.count(text, c);
    for (; at + LANES <= text.len; at += LANES)
        found += ones(bits(equal(load(text.ptr + at), c)));
    return found + ones(last_matches(text, at, c));
}

VECTOR static size_t locate(struct span text, char c, uint32_t *offsets, size_t most)
{
    uint32_t *next = offsets, *const end = offsets + most;

    if (text.len < LANES || most == 0)
        return portable_kernels.locate(text, c, offsets, most);
    for (size_t at = 0; at < text.len; at += LANES) {
        uint64_t matches = at + LANES <= text.len ? bits(equal(load(text.ptr + at), c))
                                                  : last_matches(text, at, c);

        for (; matches; matches &= matches - 1) {
            *next++ = (uint32_t)at + lowest(matches);
            if (next == end)
                return most;
        }
    }
    return (size_t)(next - offsets);
}

static void fill_shuffles(void)
{
    memset(&shuffles, 0x80, sizeof shuffles); /* a lane with its top bit set becomes 0 */
    for (int at = 0; at < HEX_LINE_PAIRS; at++)
        shuffles.column[at % 3][at / HALF][at / 3] = (char)(at % HALF);
    for (int escaped = 0; escaped < 16; escaped++) {
        char *lane = shuffles.widen[escaped];

        for (int i = 0; i < 4; i++) {
            if (escaped >> i & 1) {
                *lane++ = 12;
                *lane++ = (char)(4 + i);
                *lane++ = (char)(8 + i);
            } else {
                *lane++ = (char)i;
            }
        }
    }
    for (int dropped = 0; dropped < 256; dropped++) {
        char *lane = shuffles.narrow[dropped];

        for (int i = 0; i < 8; i++)
            if (!(dropped >> i & 1))
                *lane++ = (char)i;
    }
}

static const struct kernels these_kernels = {hex_lines, mask_record, escape,
                                             unescape,  count,       locate};
