#include "recovery/extent.h"

enum { DIGITS = 7, NAME_SIZE = 12 };

extent extent_parse(struct span name)
{
    uint64_t number;

    if (name.len != NAME_SIZE || to_upper(name.ptr[0]) != 'S' ||
        !span_to_u64(span_part(name, 1, DIGITS), &number) ||
        !span_is_nocase(span_from(name, 1 + DIGITS), ".LOG"))
        return NO_EXTENT;
    return (extent)number;
}

extent extent_find(struct span text)
{
    extent found = NO_EXTENT;

    for (size_t at = 0; at < text.len; at++)
        found = later_of(found, extent_parse(span_part(text, at, NAME_SIZE)));
    return found;
}
