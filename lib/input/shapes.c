#include "input/shapes.h"

#include "base/kernels.h"

enum { LONGEST = 1536, MOST_SHAPES = 2048 };

static bool add_line(struct shape *shape, struct span line, const char *start, unsigned *seen)
{
    while (line.len && line.ptr[line.len - 1] == '\r')
        line.len--;
    line = span_trim(line);
    if (line_is_decoration(line))
        return true;
    while (line.len) {
        const struct field field = field_take(&line);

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

static void learn(struct shape *shape, struct span text)
{
    unsigned seen = 0;

    for (struct span rest = text; rest.len; shape->lines++) {
        if (!add_line(shape, span_take_until(&rest, '\n'), text.ptr, &seen)) {
            shape->count = 0;
            return;
        }
    }
}

const struct shape *shapes_match(struct shapes *shapes, struct span text, size_t *len)
{
    char masked[LONGEST + KERNEL_SLACK];

    *len = kernels()->mask_record(masked, span_first(text, LONGEST));
    if (*len == NOT_FOUND)
        return NULL;
    struct shape *shape = map_find(&shapes->known, span_at(masked, *len));

    if (!shape) {
        if (map_count(&shapes->known) == MOST_SHAPES)
            map_free(&shapes->known);
        shape = map_add(&shapes->known, span_at(masked, *len), sizeof *shape);
        learn(shape, span_first(text, *len));
    }
    return shape->count ? shape : NULL;
}
