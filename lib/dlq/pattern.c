#include "dlq/pattern.h"

/* With `is_pattern`, the text's own "*" can be matched only by a "*". */
static bool match(struct span pattern, struct span text, bool is_pattern)
{
    size_t p = 0, t = 0, star = NOT_FOUND, resume = 0;

    pattern = span_without_trailing_spaces(pattern);
    text = span_without_trailing_spaces(text);
    while (t < text.len) {
        if (p < pattern.len && pattern.ptr[p] == '*') {
            star = p++;
            resume = t;
        } else if (p < pattern.len &&
                   (pattern.ptr[p] == text.ptr[t] ||
                    (pattern.ptr[p] == '?' && !(is_pattern && text.ptr[t] == '*')))) {
            p++;
            t++;
        } else if (star != NOT_FOUND) {
            p = star + 1;
            t = ++resume;
        } else {
            return false;
        }
    }
    while (p < pattern.len && (pattern.ptr[p] == '*' || pattern.ptr[p] == ' '))
        p++;
    return p == pattern.len;
}

bool pattern_matches(struct span pattern, struct span field)
{
    return match(pattern, field, false);
}

bool pattern_covers(struct span wider, struct span narrower)
{
    return match(wider, narrower, true);
}

static bool is_wildcard(char c)
{
    return c == '*' || c == '?';
}

static bool clash(char a, char b)
{
    return a != b && a != '?' && b != '?';
}

bool patterns_may_overlap(struct span a, struct span b)
{
    a = span_without_trailing_spaces(a);
    b = span_without_trailing_spaces(b);
    if (!span_any(a, is_wildcard) || !span_any(b, is_wildcard))
        return span_any(a, is_wildcard) ? pattern_matches(a, b) : pattern_matches(b, a);
    for (size_t i = 0; i < a.len && i < b.len && a.ptr[i] != '*' && b.ptr[i] != '*'; i++)
        if (clash(a.ptr[i], b.ptr[i]))
            return false;
    for (size_t i = a.len, j = b.len; i > 0 && j > 0 && a.ptr[i - 1] != '*' && b.ptr[j - 1] != '*';
         i--, j--)
        if (clash(a.ptr[i - 1], b.ptr[j - 1]))
            return false;
    return true;
}
