#include "base/span.h"

struct span span_take_word(struct span *s)
{
    const struct span rest = span_skip_blanks(*s);
    size_t len = 0;

    while (len < rest.len && !is_blank(rest.ptr[len]))
        len++;
    *s = span_from(rest, len);
    return span_first(rest, len);
}

bool digits_fit_u64(struct span digits)
{
    const struct span most = SPAN("18446744073709551615");

    while (digits.len > most.len && digits.ptr[0] == '0')
        digits = span_from(digits, 1);
    return digits.len < most.len || (digits.len == most.len && span_compare(digits, most) <= 0);
}

bool span_to_i32(struct span s, int32_t *value)
{
    const bool negative = span_take(&s, SPAN("-"));
    uint64_t size;

    if (!span_to_u64(s, &size) || size > (uint64_t)INT32_MAX + negative)
        return false;
    *value = (int32_t)(negative ? -(int64_t)size : (int64_t)size);
    return true;
}

bool span_ends(struct span s, struct span suffix)
{
    return s.len >= suffix.len && span_equal(span_from(s, s.len - suffix.len), suffix);
}

bool span_is_nocase(struct span s, const char *string)
{
    for (size_t i = 0; i < s.len; i++)
        if (string[i] == '\0' || to_upper(s.ptr[i]) != to_upper(string[i]))
            return false;
    return string[s.len] == '\0';
}

int span_compare(struct span a, struct span b)
{
    const size_t shared = smaller(a.len, b.len);
    const int order = shared ? memcmp(a.ptr, b.ptr, shared) : 0;

    return order ? order : (a.len > b.len) - (a.len < b.len);
}

/* Where in the needle to aim memchr: a byte that is rare in ordinary text, if it has one. */
static size_t rare_byte_at(struct span needle)
{
    size_t best = 0;

    for (size_t i = 0; i < needle.len; i++) {
        if (span_byte(needle, i) < ' ' || span_byte(needle, i) > '~')
            return i;
        if (is_upper(needle.ptr[i]) && !is_upper(needle.ptr[best]))
            best = i;
    }
    return best;
}

size_t span_find(struct span s, struct span needle)
{
    if (needle.len == 0)
        return 0;
    const size_t aim = rare_byte_at(needle);

    for (size_t at = 0; at + needle.len <= s.len; at++) {
        const size_t skip = span_index(span_from(s, at + aim), needle.ptr[aim]);

        if (skip == NOT_FOUND)
            break;
        at += skip;
        if (span_starts(span_from(s, at), needle))
            return at;
    }
    return NOT_FOUND;
}

size_t span_find_nocase(struct span s, const char *needle)
{
    const size_t len = strlen(needle);

    for (size_t at = 0; at + len <= s.len; at++)
        if (span_is_nocase(span_part(s, at, len), needle))
            return at;
    return NOT_FOUND;
}

struct span span_without_trailing_spaces(struct span field)
{
    while (field.len >= 8 && memcmp(field.ptr + field.len - 8, "        ", 8) == 0)
        field.len -= 8;
    while (field.len && field.ptr[field.len - 1] == ' ')
        field.len--;
    return field;
}

struct span span_unpadded(struct span field)
{
    return span_without_trailing_spaces(span_first(field, span_index(field, '\0')));
}

void span_store(char *string, size_t size, struct span s)
{
    s = span_first(s, size - 1);
    if (s.len)
        memmove(string, s.ptr, s.len);
    string[s.len] = '\0';
}
