/*
 * A run of bytes that someone else owns, and the ways to take one apart. A span is not ended by a
 * NUL and may hold any byte. Nothing here depends on the locale.
 *
 * The span_take functions consume from the front of a span, and leave it alone when they fail.
 */
#ifndef MQLOG_BASE_SPAN_H
#define MQLOG_BASE_SPAN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "base/compiler.h"

struct span {
    const char *ptr;
    size_t len;
};

#define SPAN(literal) ((struct span){"" literal, sizeof(literal) - 1})
#define SPAN_INIT(literal)                                                                         \
    {                                                                                              \
        "" literal, sizeof(literal) - 1                                                            \
    }
#define NO_SPAN ((struct span){NULL, 0})
#define NOT_FOUND SIZE_MAX

/* The two arguments of "%.*s". */
#define SPAN_ARG(span) (int)(span).len, ((span).ptr ? (span).ptr : "")

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool is_upper(char c)
{
    return c >= 'A' && c <= 'Z';
}

static inline bool is_lower(char c)
{
    return c >= 'a' && c <= 'z';
}

static inline bool is_alnum(char c)
{
    return is_digit(c) || is_upper(c) || is_lower(c);
}

static inline bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static inline bool is_asterisk(char c)
{
    return c == '*';
}

static inline bool is_one_of(char c, const char *set)
{
    return c != '\0' && strchr(set, c) != NULL;
}

static inline char to_upper(char c)
{
    return (char)(is_lower(c) ? c - 'a' + 'A' : c);
}

static inline char to_lower(char c)
{
    return (char)(is_upper(c) ? c - 'A' + 'a' : c);
}

static inline size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline struct span span_at(const void *ptr, size_t len)
{
    return (struct span){ptr, len};
}

static inline struct span span_of(const char *string)
{
    return span_at(string, string ? strlen(string) : 0);
}

static inline uint8_t span_byte(struct span s, size_t at)
{
    return (uint8_t)s.ptr[at];
}

/* Parts of a span. An offset or length past its end is cut to fit. */
static inline struct span span_first(struct span s, size_t len)
{
    return span_at(s.ptr, smaller(len, s.len));
}

static inline struct span span_from(struct span s, size_t at)
{
    at = smaller(at, s.len);
    return at ? span_at(s.ptr + at, s.len - at) : s;
}

static inline struct span span_part(struct span s, size_t at, size_t len)
{
    return span_first(span_from(s, at), len);
}

/* Most names and keys are so short that a call of memcmp would cost more than comparing them. */
static ALWAYS_INLINE bool same_bytes(const char *a, const char *b, size_t len)
{
    if (len > 16)
        return memcmp(a, b, len) == 0;
    if (len >= 8)
        return memcmp(a, b, 8) == 0 && memcmp(a + len - 8, b + len - 8, 8) == 0;
    if (len >= 4)
        return memcmp(a, b, 4) == 0 && memcmp(a + len - 4, b + len - 4, 4) == 0;
    return len == 0 || (a[0] == b[0] && a[len / 2] == b[len / 2] && a[len - 1] == b[len - 1]);
}

static ALWAYS_INLINE bool span_starts(struct span s, struct span prefix)
{
    return s.len >= prefix.len && same_bytes(s.ptr, prefix.ptr, prefix.len);
}

static ALWAYS_INLINE bool span_equal(struct span a, struct span b)
{
    return a.len == b.len && same_bytes(a.ptr, b.ptr, b.len);
}

/* As memcpy, and returns the end. It spares short fields the call in the same way. */
static ALWAYS_INLINE char *span_copy(char *to, struct span s)
{
    if (s.len > 32) {
        memcpy(to, s.ptr, s.len);
    } else if (s.len >= 16) {
        memcpy(to, s.ptr, 16);
        memcpy(to + s.len - 16, s.ptr + s.len - 16, 16);
    } else if (s.len >= 8) {
        memcpy(to, s.ptr, 8);
        memcpy(to + s.len - 8, s.ptr + s.len - 8, 8);
    } else if (s.len >= 4) {
        memcpy(to, s.ptr, 4);
        memcpy(to + s.len - 4, s.ptr + s.len - 4, 4);
    } else if (s.len > 0) {
        to[0] = s.ptr[0];
        to[s.len / 2] = s.ptr[s.len / 2];
        to[s.len - 1] = s.ptr[s.len - 1];
    }
    return to + s.len;
}

static inline bool span_is(struct span s, const char *string)
{
    return span_equal(s, span_of(string));
}

static inline size_t span_index(struct span s, char c)
{
    const char *found = s.len ? memchr(s.ptr, c, s.len) : NULL;

    return found ? (size_t)(found - s.ptr) : NOT_FOUND;
}

static inline struct span span_skip_blanks(struct span s)
{
    size_t at = 0;

    while (at < s.len && is_blank(s.ptr[at]))
        at++;
    return span_from(s, at);
}

static inline struct span span_trim_end(struct span s)
{
    while (s.len && is_blank(s.ptr[s.len - 1]))
        s.len--;
    return s;
}

static inline struct span span_trim(struct span s)
{
    return span_trim_end(span_skip_blanks(s));
}

static ALWAYS_INLINE bool span_take(struct span *s, struct span prefix)
{
    if (!span_starts(*s, prefix))
        return false;
    *s = span_from(*s, prefix.len);
    return true;
}

/* Takes what stands before the first `separator`, and the separator. Without one, takes all. */
static inline struct span span_take_until(struct span *s, char separator)
{
    const struct span taken = span_first(*s, span_index(*s, separator));

    *s = span_from(*s, taken.len + 1);
    return taken;
}

/* Whether a run of digits stands for at most UINT64_MAX. */
bool digits_fit_u64(struct span digits);

/* Fails where there is no digit, or the number does not fit. */
static ALWAYS_INLINE bool span_take_u64(struct span *s, uint64_t *value)
{
    enum { DIGITS_THAT_ALWAYS_FIT = 19 };
    uint64_t sum = 0;
    size_t at = 0;

    for (uint64_t digit; at < s->len && (digit = (uint64_t)span_byte(*s, at) - '0') <= 9; at++)
        sum = sum * 10 + digit;
    if (at == 0 || (at > DIGITS_THAT_ALWAYS_FIT && !digits_fit_u64(span_at(s->ptr, at))))
        return false;
    *value = sum;
    *s = span_at(s->ptr + at, s->len - at);
    return true;
}

/* Takes blanks, then all up to the next blank. */
struct span span_take_word(struct span *s);

/* The whole span must be the number. */
static inline bool span_to_u64(struct span s, uint64_t *value)
{
    uint64_t number;

    if (!span_take_u64(&s, &number) || s.len)
        return false;
    *value = number;
    return true;
}

bool span_to_i32(struct span s, int32_t *value);

static inline uint64_t span_u64_or(struct span s, uint64_t otherwise)
{
    uint64_t value;

    return span_to_u64(s, &value) ? value : otherwise;
}

static inline bool span_all(struct span s, bool (*test)(char))
{
    for (size_t i = 0; i < s.len; i++)
        if (!test(s.ptr[i]))
            return false;
    return true;
}

static inline bool span_any(struct span s, bool (*test)(char))
{
    for (size_t i = 0; i < s.len; i++)
        if (test(s.ptr[i]))
            return true;
    return false;
}
bool span_ends(struct span s, struct span suffix);
bool span_is_nocase(struct span s, const char *string);
int span_compare(struct span a, struct span b);

/* The offset of the first match, or NOT_FOUND. */
size_t span_find(struct span s, struct span needle);
size_t span_find_nocase(struct span s, const char *needle);

static inline bool span_has(struct span s, const char *needle)
{
    return span_find(s, span_of(needle)) != NOT_FOUND;
}

struct span span_without_trailing_spaces(struct span field);

/* A fixed-width MQ text field without its padding: it ends at a NUL or at trailing blanks. */
struct span span_unpadded(struct span field);

/* Copies into a C string of `size` bytes, cutting what does not fit. */
void span_store(char *string, size_t size, struct span s);

#endif
