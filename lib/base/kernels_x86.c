/* The vector twins of kernels.c, for x86 processors with SSSE3. */
#include "base/kernels.h"

#if defined(__GNUC__) && (defined(__x86_64__) || defined(__i386__))

#include <cpuid.h>
#include <immintrin.h>

#include "base/hex.h"

#define VECTOR __attribute__((target("ssse3,popcnt")))

enum { LANES = 16, ALL_LANES = 0xFFFF };

typedef __m128i vector;

/* Shuffles, filled once by vector_kernels(). */
static struct {
    char column[3][3][LANES]; /* [n][v]: from vector v of a hex line, character n of each triple */
    char widen[16][LANES];    /* by which of 4 bytes are escaped */
    char narrow[256][8];      /* by which of 8 characters are dropped */
} shuffles;

VECTOR static inline vector load(const char *from)
{
    return _mm_loadu_si128((const void *)from);
}

VECTOR static inline void store(char *to, vector v)
{
    _mm_storeu_si128((void *)to, v);
}

VECTOR static inline vector all(int byte)
{
    return _mm_set1_epi8((char)byte);
}

VECTOR static inline vector equal(vector v, int byte)
{
    return _mm_cmpeq_epi8(v, all(byte));
}

VECTOR static inline vector within(vector v, int low, int high)
{
    return _mm_cmpgt_epi8(all(high - low - 127), _mm_add_epi8(v, all(128 - low)));
}

VECTOR static inline unsigned bits(vector v)
{
    return (unsigned)_mm_movemask_epi8(v);
}

VECTOR static inline size_t ones(unsigned mask)
{
    return (size_t)__builtin_popcount(mask);
}

/* The values of hex digits. Lanes that hold none are cleared in `valid`. */
VECTOR static inline vector nibbles(vector v, vector *valid)
{
    const vector letter = within(v | all(0x20), 'a', 'f');

    *valid &= letter | within(v, '0', '9');
    return _mm_add_epi8(v & all(15), letter & all(9));
}

VECTOR static inline vector pairs(vector high, vector low, vector *valid)
{
    return _mm_slli_epi16(nibbles(high, valid), 4) | nibbles(low, valid);
}

VECTOR static inline vector column(const char *line, size_t n)
{
    return _mm_shuffle_epi8(load(line), load(shuffles.column[n][0])) |
           _mm_shuffle_epi8(load(line + 16), load(shuffles.column[n][1])) |
           _mm_shuffle_epi8(load(line + 32), load(shuffles.column[n][2]));
}

VECTOR static size_t hex_lines(char *to, const char *from, size_t stride, size_t count,
                               bool compare)
{
    const vector comparing = all(compare ? 0xFF : 0);
    size_t done = 0;

    for (; done < count; done++, from += stride, to += LANES) {
        const vector gutter = load(from + HEX_LINE_GUTTER);
        vector valid = equal(column(from, 2), ' ');
        const vector bytes = pairs(column(from, 0), column(from, 1), &valid);
        const vector shown = within(bytes | all(0x20), 'a', 'z') | within(bytes, '0', '9');
        const vector wrong =
            (~_mm_cmpeq_epi8(bytes, gutter) & shown & comparing) | equal(gutter, '\n');

        store(to, bytes);
        if (bits(valid & ~wrong) != ALL_LANES || memcmp(from + HEX_LINE_PAIRS - 1, "    ", 4) != 0)
            break;
    }
    return done;
}

VECTOR static size_t mask_record(char *to, struct span text)
{
    size_t at = 0;

    for (; at + LANES + 2 <= text.len; at += LANES) {
        const char *from = text.ptr + at;
        const vector v = load(from), next = load(from + 1);
        const vector digits = within(v, '0', '9') | within(v, 'A', 'F');
        const unsigned ends =
            bits(equal(v, '\n') &
                 (within(next, '0', '9') | (equal(next, 'L') & equal(load(from + 2), 'O'))));

        store(to + at, (v & ~digits) | (all('0') & digits));
        if (ends)
            return at + (size_t)__builtin_ctz(ends) + 1;
    }
    const size_t rest = portable_kernels.mask_record(to + at, span_from(text, at));

    return rest == NOT_FOUND ? NOT_FOUND : at + rest;
}

/* One bit for each byte of the printable non-ASCII characters that start in these lanes. */
VECTOR static inline unsigned utf8_bytes(const char *from)
{
    const vector lead = load(from), second = load(from + 1);
    const vector low = within(second, 0x80, 0x9F), lowest = within(second, 0x80, 0x8F);
    const vector has2 = within(second, 0x80, 0xBF);
    const vector has3 = has2 & within(load(from + 2), 0x80, 0xBF);
    const vector has4 = has3 & within(load(from + 3), 0x80, 0xBF);
    const unsigned two = bits(has2 & within(lead, 0xC2, 0xDF) & ~(equal(lead, 0xC2) & low));
    const unsigned three = bits(has3 & within(lead, 0xE0, 0xEF) & ~(equal(lead, 0xE0) & low) &
                                ~(equal(lead, 0xED) & ~low));
    const unsigned four = bits(has4 & within(lead, 0xF0, 0xF4) & ~(equal(lead, 0xF0) & lowest) &
                               ~(equal(lead, 0xF4) & ~lowest));

    return two * 0x3 | three * 0x7 | four * 0xF;
}

/* `quad` holds four bytes, their high digits, their low digits, and percent signs. */
VECTOR static inline char *widen_quad(char *to, vector quad, unsigned escaped)
{
    store(to, _mm_shuffle_epi8(quad, load(shuffles.widen[escaped & 15])));
    return to + 4 + 2 * ones(escaped & 15);
}

VECTOR static inline char *widen(char *to, vector v, unsigned escaped)
{
    const vector high = _mm_shuffle_epi8(load(HEX_UPPER), _mm_srli_epi16(v, 4) & all(15));
    const vector low = _mm_shuffle_epi8(load(HEX_UPPER), v & all(15));
    const vector a = _mm_unpacklo_epi32(v, high), b = _mm_unpacklo_epi32(low, all('%'));
    const vector c = _mm_unpackhi_epi32(v, high), d = _mm_unpackhi_epi32(low, all('%'));

    to = widen_quad(to, _mm_unpacklo_epi64(a, b), escaped);
    to = widen_quad(to, _mm_unpackhi_epi64(a, b), escaped >> 4);
    to = widen_quad(to, _mm_unpacklo_epi64(c, d), escaped >> 8);
    return widen_quad(to, _mm_unpackhi_epi64(c, d), escaped >> 12);
}

VECTOR static size_t escape(char *to, struct span bytes)
{
    const char *const start = to;
    unsigned kept = 0; /* the bytes of UTF-8 characters, which may run on into the next lanes */
    size_t at = 0;

    for (; at + LANES + 3 <= bytes.len; at += LANES, kept >>= LANES) {
        const vector v = load(bytes.ptr + at);
        const unsigned odd = bits(~within(v, ' ', '~') | equal(v, '%') | equal(v, '\\'));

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

VECTOR static inline char *narrow_half(char *to, vector v, unsigned dropped)
{
    store(to, _mm_shuffle_epi8(v, _mm_loadl_epi64((const void *)shuffles.narrow[dropped & 255])));
    return to + 8 - ones(dropped & 255);
}

VECTOR static size_t unescape(char *to, struct span text)
{
    const char *const start = to;
    unsigned digits = 0; /* the characters after a %, which may run on into the next lanes */
    size_t at = 0;

    for (; at + LANES + 2 <= text.len; at += LANES, digits >>= LANES) {
        const char *from = text.ptr + at;
        const vector v = load(from), percent = equal(v, '%');
        const unsigned marks = bits(percent);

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
        to = narrow_half(to, bytes, digits);
        to = narrow_half(to, _mm_srli_si128(bytes, 8), digits >> 8);
    }
    const size_t rest = portable_kernels.unescape(to, span_from(text, at + ones(digits)));

    return rest == NOT_FOUND ? NOT_FOUND : (size_t)(to - start) + rest;
}

/* The matches after `at`, where less than a vector is left of a text that is longer than one. */
VECTOR static inline unsigned last_matches(struct span text, size_t at, char c)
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
    size_t found = 0;

    if (text.len < LANES)
        return portable_kernels.locate(text, c, offsets, most);
    for (size_t at = 0; at < text.len && found < most; at += LANES) {
        unsigned matches = at + LANES <= text.len ? bits(equal(load(text.ptr + at), c))
                                                  : last_matches(text, at, c);

        for (; matches && found < most; matches &= matches - 1)
            offsets[found++] = (uint32_t)at + (uint32_t)__builtin_ctz(matches);
    }
    return found;
}

static void fill_shuffles(void)
{
    memset(&shuffles, 0x80, sizeof shuffles); /* a lane with its top bit set becomes 0 */
    for (int at = 0; at < HEX_LINE_PAIRS; at++)
        shuffles.column[at % 3][at / LANES][at / 3] = (char)(at % LANES);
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

const struct kernels *vector_kernels(void)
{
    static const struct kernels ssse3 = {"ssse3",  hex_lines, mask_record, escape,
                                         unescape, count,     locate};
    unsigned eax, ebx, ecx, edx;

    if (!__get_cpuid(1, &eax, &ebx, &ecx, &edx) || !(ecx & bit_SSSE3) || !(ecx & bit_POPCNT))
        return NULL;
    fill_shuffles();
    return &ssse3;
}

#else

const struct kernels *vector_kernels(void)
{
    return NULL;
}

#endif
