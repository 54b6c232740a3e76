#include "input/field_cache.h"

#include "base/kernels.h"

enum { LONGEST = 1536, MOST_SHAPES = 2048 };

static bool add_line(struct shape *shape, const struct vocabulary *vocabulary, struct span line,
                     const char *start, unsigned *seen)
{
    while (line.len && line.ptr[line.len - 1] == '\r')
        line.len--;
    line = span_trim(line);
    if (line_is_decoration(line))
        return true;
    while (line.len) {
        const struct dump_field field = field_take(vocabulary, &line);

        if (field.label == LABEL_IGNORED)
            continue;
        if (field.label >= LABEL_KEPT || (*seen >> field.label & 1) ||
            shape->count == SHAPE_FIELDS || (field.label == LABEL_HLG && *seen))
            return false;
        *seen |= 1U << field.label;
        shape->fields[shape->count].label = field.label;
        shape->fields[shape->count].at = (uint16_t)(field.value.ptr - start);
        shape->fields[shape->count++].len = (uint16_t)field.value.len;
    }
    return true;
}

static void learn(struct shape *shape, const struct vocabulary *vocabulary, struct span text)
{
    unsigned seen = 0;

    for (struct span rest = text; rest.len; shape->lines++) {
        if (!add_line(shape, vocabulary, span_take_until(&rest, '\n'), text.ptr, &seen)) {
            shape->count = 0;
            return;
        }
    }
}

const struct shape *field_cache_find(struct map *cache, const struct vocabulary *vocabulary,
                                     struct span text, size_t *len)
{
    char masked[LONGEST + KERNEL_SLACK];

    *len = kernels()->mask_record(masked, span_first(text, LONGEST));
    if (*len == NOT_FOUND)
        return NULL;
    struct shape *shape = map_find(cache, span_at(masked, *len));

    if (!shape) {
        if (map_count(cache) == MOST_SHAPES)
            map_free(cache);
        shape = map_add(cache, span_at(masked, *len), sizeof *shape);
        learn(shape, vocabulary, span_first(text, *len));
    }
    return shape->count ? shape : NULL;
}
