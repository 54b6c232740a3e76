/*
 * The vector twins of kernels.c, written once for two widths. kernels_ssse3.c and kernels_avx2.c
 * each include this, after defining VECTOR, V(), `vector`, LANES and the functions load, store,
 * load_halves, half and repeated. A half is 16 lanes, and no shuffle crosses from one to
 * another.
 */
#include "base/hex.h"

enum { HALF = 16, HALVES = LANES / HALF, WHOLE_HALF = 0xFFFF };

#define ALL_LANES ((UINT64_C(1) << LANES) - 1)

/* Shuffles, filled once by fill_shuffles. */
static struct {
    char column[3][3][HALF]; /* [n][v]: from part v of a hex line, character n of each triple */
    char widen[256][32];     /* by which of 8 bytes are escaped */
    char narrow[256][8];     /* by which of 8 characters are kept */
} shuffles;

VECTOR static inline vector all(int byte)
{
    return V(set1_epi8)((char)byte);
}

VECTOR static inline vector in_each_half(const char *from)
{
    return repeated(_mm_loadu_si128((const void *)from));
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

VECTOR static inline size_t lowest(uint64_t mask)
{
    return (unsigned)__builtin_ctzll(mask);
}

/* The reverse of bits(). */
VECTOR static inline vector lanes_of(uint64_t mask)
{
    static const char byte_of_lane[] =
        "\0\0\0\0\0\0\0\0\1\1\1\1\1\1\1\1\2\2\2\2\2\2\2\2\3\3\3\3\3\3\3\3";
    const vector bit = V(set1_epi64x)((long long)0x8040201008040201U);

    return V(cmpeq_epi8)(V(shuffle_epi8)(V(set1_epi32)((int)mask), load(byte_of_lane)) & bit, bit);
}

/* The values of hex digits. Any other character gives more than 15. */
VECTOR static inline vector nibbles(vector v)
{
    const vector at_top = V(subs_epu8)(V(add_epi8)(v, all(0xFF - '9')), all(6));
    const vector as_digit = V(sub_epi8)(at_top, all(0xF0));
    const vector as_letter = V(adds_epu8)(V(sub_epi8)(v | all(0x20), all('a')), all(10));

    return V(min_epu8)(as_digit, as_letter);
}

/* The bytes that two digits spell. `wrong` gets a top bit in each lane that has no such two. */
VECTOR static inline vector pairs(vector high, vector low, vector *wrong)
{
    high = nibbles(high);
    low = nibbles(low);
    *wrong = V(adds_epu8)(high | low, all(0x70));
    return V(slli_epi16)(high & all(15), 4) | low;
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
        vector not_hex;
        const vector bytes = pairs(column(parts, 0), column(parts, 1), &not_hex);
        const vector shown = within(bytes | all(0x20), 'a', 'z') | within(bytes, '0', '9');
        const uint64_t wrong =
            bits(not_hex | ~equal(column(parts, 2), ' ') |
                 (~V(cmpeq_epi8)(bytes, gutter) & shown & comparing) | equal(gutter, '\n'));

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

/*
 * `source` has the first character of eight bytes, and then their low digits. All are XORed with
 * "%", so that a lane which the shuffle leaves at 0 comes out as that sign.
 */
VECTOR static inline char *widen_eight(char *to, __m128i source, uint64_t escaped)
{
    const char *order = shuffles.widen[escaped & 255];

    for (size_t at = 0; at < sizeof shuffles.widen[0]; at += LANES)
        store(to + at, V(shuffle_epi8)(repeated(source), load(order + at)) ^ all('%'));
    return to + 8 + 2 * ones(escaped & 255);
}

VECTOR static inline char *widen(char *to, vector v, uint64_t escaped)
{
    const vector digits = in_each_half(HEX_UPPER) ^ all('%'), chosen = lanes_of(escaped);
    const vector high = V(shuffle_epi8)(digits, V(srli_epi16)(v, 4) & all(15));
    const vector low = V(shuffle_epi8)(digits, v & all(15));
    const vector first = (high & chosen) | ((v ^ all('%')) & ~chosen);
    const vector front = V(unpacklo_epi64)(first, low), back = V(unpackhi_epi64)(first, low);

    to = widen_eight(to, half(front, false), escaped);
    to = widen_eight(to, half(back, false), escaped >> 8);
    if (HALVES > 1) {
        to = widen_eight(to, half(front, true), escaped >> 16);
        to = widen_eight(to, half(back, true), escaped >> 24);
    }
    return to;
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

/* Stores the `kept` of eight lanes, after the kept of the `before` lanes ahead of them. */
VECTOR static inline void narrow_eight(char *to, __m128i v, uint64_t kept, unsigned before)
{
    const __m128i order = _mm_loadl_epi64((const void *)shuffles.narrow[kept >> before & 255]);

    _mm_storel_epi64((void *)(to + ones(kept & ((1U << before) - 1))), _mm_shuffle_epi8(v, order));
}

VECTOR static inline void narrow(char *to, vector v, uint64_t kept)
{
    const vector back = V(unpackhi_epi64)(v, v);

    narrow_eight(to, half(v, false), kept, 0);
    narrow_eight(to, half(back, false), kept, 8);
    if (HALVES > 1) {
        narrow_eight(to, half(v, true), kept, 16);
        narrow_eight(to, half(back, true), kept, 24);
    }
}

VECTOR static size_t unescape(char *to, struct span *text, size_t most)
{
    const struct span whole = *text;
    uint64_t digits = 0; /* the characters after a %, which may run on into the next lanes */
    size_t at = 0, done = 0;

    for (; at + LANES + 2 <= whole.len; at += LANES) {
        const char *from = whole.ptr + at;
        const vector v = load(from), percent = equal(v, '%');
        const uint64_t marks = bits(percent), dropped = digits | marks * 0x6,
                       kept = ~dropped & ALL_LANES;

        if (done + ones(kept) > most)
            break;
        if (dropped == 0) {
            store(to + done, v);
        } else {
            vector not_hex;
            const vector bytes = pairs(load(from + 1), load(from + 2), &not_hex);

            if (bits(not_hex) & marks)
                return NOT_FOUND;
            narrow(to + done, (bytes & percent) | (v & ~percent), kept);
        }
        done += ones(kept);
        digits = dropped >> LANES;
    }
    *text = span_from(whole, at + ones(digits));
    const size_t rest = portable_kernels.unescape(to + done, text, most - done);

    return rest == NOT_FOUND ? NOT_FOUND : done + rest;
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

VECTOR static size_t split(struct span text, char separator, struct span *parts, size_t most)
{
    struct span *next = parts, *const last = parts + most - 1;
    const char *start = text.ptr;

    if (text.len < LANES || most == 1)
        return portable_kernels.split(text, separator, parts, most);
    for (size_t at = 0; at < text.len; at += LANES) {
        const char *lanes = text.ptr + at;
        uint64_t matches = at + LANES <= text.len ? bits(equal(load(lanes), separator))
                                                  : last_matches(text, at, separator);

        for (; matches; matches &= matches - 1) {
            const char *found = lanes + lowest(matches);

            *next++ = part_between(start, found);
            start = found + 1;
            if (next == last) {
                *next = part_between(start, text.ptr + text.len);
                return most;
            }
        }
    }
    *next = part_between(start, text.ptr + text.len);
    return (size_t)(next - parts) + 1;
}

static void fill_shuffles(void)
{
    memset(&shuffles, 0x80, sizeof shuffles); /* a lane with its top bit set becomes 0 */
    for (int at = 0; at < HEX_LINE_PAIRS; at++)
        shuffles.column[at % 3][at / HALF][at / 3] = (char)(at % HALF);
    for (int chosen = 0; chosen < 256; chosen++) {
        char *wide = shuffles.widen[chosen], *narrow = shuffles.narrow[chosen];

        for (int i = 0; i < 8; i++) {
            if (chosen >> i & 1) {
                *narrow++ = wide[1] = (char)i;
                wide[2] = (char)(8 + i);
                wide += 3;
            } else {
                *wide++ = (char)i;
            }
        }
    }
}

static const struct kernels these_kernels = {hex_lines, mask_record, escape,
                                             unescape,  count,       split};
