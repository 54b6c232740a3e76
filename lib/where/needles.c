/*
 * A few bytes of the text are sampled at steps so short that no needle fits between two samples.
 * A table says where in a needle such a sample can be. Only then are the needles themselves
 * compared, by bisection, so a prefix that they all share costs little.
 */
#include "where/needles.h"

enum { HASH_BITS = 16, LONGEST_STRIDE = 8 };

/* Up to this many are found sooner one by one. */
enum { FEW = 6 };

static const struct {
    size_t shortest, width;
} group_sizes[NEEDLE_GROUPS] = {{1, 1}, {2, 2}, {4, 4}, {8, 4}};

void needles_add(struct needles *needles, struct span needle)
{
    size_t group = NEEDLE_GROUPS - 1;

    if (needle.len == 0)
        return;
    while (needle.len < group_sizes[group].shortest)
        group--;
    *ARRAY_PUSH(needles->groups[group].sorted) = map_intern(&needles->all, needle);
}

static inline size_t sample_hash(const char *bytes, size_t width)
{
    uint16_t pair;
    uint32_t four;

    if (width == sizeof pair) {
        memcpy(&pair, bytes, sizeof pair);
        return pair;
    }
    if (width == sizeof four) {
        memcpy(&four, bytes, sizeof four);
        return (uint32_t)(four * 0x9E3779B1U) >> (32 - HASH_BITS);
    }
    return (uint8_t)bytes[0];
}

static int by_bytes(const void *a, const void *b)
{
    const struct span *x = a, *y = b;
    const int order = memcmp(x->ptr, y->ptr, smaller(x->len, y->len));

    return order ? order : ORDER_OF(x->len, y->len);
}

/* A needle that starts with another can find nothing more than that one does. */
static void sort_and_thin(struct needle_group *group)
{
    struct span *sorted = group->sorted.items;
    size_t kept = 0;

    ARRAY_SORT(group->sorted, by_bytes);
    for (size_t i = 0; i < group->sorted.count; i++)
        if (kept == 0 || !span_starts(sorted[i], sorted[kept - 1]))
            sorted[kept++] = sorted[i];
    group->sorted.count = kept;
}

static void prepare(struct needle_group *group, size_t width)
{
    sort_and_thin(group);
    if (group->sorted.count <= FEW)
        return;
    group->width = width;
    group->stride = LONGEST_STRIDE;
    for (size_t i = 0; i < group->sorted.count; i++)
        group->stride = smaller(group->stride, group->sorted.items[i].len - width + 1);
    group->places = memory_zeroed((size_t)1 << HASH_BITS, 1);
    for (size_t i = 0; i < group->sorted.count; i++)
        for (size_t at = 0; at < group->stride; at++)
            group->places[sample_hash(group->sorted.items[i].ptr + at, width)] |=
                (uint8_t)(1U << at);
}

static bool starts_with_needle(const struct needle_group *group, struct span text)
{
    if (text.len < group->stride - 1 + group->width)
        return false;
    /* From the end, where needles with one prefix differ. */
    for (size_t at = group->stride; at-- > 0;)
        if (!(group->places[sample_hash(text.ptr + at, group->width)] >> at & 1))
            return false;
    for (size_t from = 0, to = group->sorted.count; from < to;) {
        const size_t middle = from + (to - from) / 2;
        const struct span needle = group->sorted.items[middle];
        const int order = memcmp(text.ptr, needle.ptr, smaller(text.len, needle.len));

        if (order == 0 && needle.len <= text.len)
            return true;
        if (order > 0)
            from = middle + 1;
        else
            to = middle;
    }
    return false;
}

/* Inline, so that there is a loop for each width. */
static inline bool samples_find(const struct needle_group *group, struct span text, size_t width)
{
    const uint8_t *places = group->places;
    const size_t stride = group->stride;

    for (size_t at = stride - 1; at + width <= text.len; at += stride) {
        /* Most samples are in no needle, and are passed four at a time. */
        for (const char *p = text.ptr + at; at + 4 * stride + width <= text.len;
             p += 4 * stride, at += 4 * stride)
            if (places[sample_hash(p, width)] | places[sample_hash(p + stride, width)] |
                places[sample_hash(p + 2 * stride, width)] |
                places[sample_hash(p + 3 * stride, width)])
                break;
        unsigned offsets = places[sample_hash(text.ptr + at, width)];

        for (size_t back = 0; offsets; back++, offsets >>= 1)
            if ((offsets & 1) && starts_with_needle(group, span_from(text, at - back)))
                return true;
    }
    return false;
}

static bool group_occurs_in(const struct needle_group *group, struct span text)
{
    if (group->places)
        return group->width == 4   ? samples_find(group, text, 4)
               : group->width == 2 ? samples_find(group, text, 2)
                                   : samples_find(group, text, 1);
    for (size_t i = 0; i < group->sorted.count; i++)
        if (span_find(text, group->sorted.items[i]) != NOT_FOUND)
            return true;
    return false;
}

bool needles_occur_in(struct needles *needles, struct span text)
{
    if (!needles->is_prepared) {
        for (size_t i = 0; i < NEEDLE_GROUPS; i++)
            prepare(&needles->groups[i], group_sizes[i].width);
        needles->is_prepared = true;
    }
    for (size_t i = 0; i < NEEDLE_GROUPS; i++)
        if (needles->groups[i].sorted.count && group_occurs_in(&needles->groups[i], text))
            return true;
    return false;
}

void needles_free(struct needles *needles)
{
    for (size_t i = 0; i < NEEDLE_GROUPS; i++) {
        free(needles->groups[i].sorted.items);
        free(needles->groups[i].places);
    }
    map_free(&needles->all);
}
