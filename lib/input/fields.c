#include "input/fields.h"

#include "base/kernels.h"
#include "base/retyped.h"

static struct span without_dots(struct span text)
{
    while (text.len && (is_blank(text.ptr[text.len - 1]) || text.ptr[text.len - 1] == '.'))
        text.len--;
    return text;
}

/* Where a second field starts on the line: at a known label, or a word with dots and a colon. */
static size_t second_field_at(const struct vocabulary *vocabulary, struct span value)
{
    for (size_t colon = 0; colon < value.len; colon++) {
        if (value.ptr[colon] != ':')
            continue;
        const size_t end = without_dots(span_first(value, colon)).len;
        size_t start = end;

        while (start > 0 && end - start < 64 && !is_blank(value.ptr[start - 1]))
            start--;
        if (end > start && is_upper(to_upper(value.ptr[start])) &&
            (end + 1 < colon || (end < colon && start > 0) ||
             vocabulary_label(vocabulary, span_part(value, start, end - start)) != LABEL_UNKNOWN))
            return start;
    }
    return value.len;
}

/* A label ends at a colon, or for gtrid and bqual at the bracket that opens the value. */
struct dump_field field_take(const struct vocabulary *vocabulary, struct span *line)
{
    struct dump_field field = {LABEL_UNKNOWN, NO_SPAN, *line};
    size_t end = 0;

    while (end < line->len && line->ptr[end] != ':' && line->ptr[end] != '[')
        end++;
    if (end < line->len && (field.name = without_dots(span_first(*line, end))).len) {
        *line = span_skip_blanks(span_from(*line, end + (line->ptr[end] == ':')));
        field.label = vocabulary_label(vocabulary, field.name);
        field.value = span_first(*line, second_field_at(vocabulary, *line));
    }
    *line = span_from(*line, field.value.len);
    return field;
}

enum { MOST_SHAPES = 2048 };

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

        shape->ends_at_slot = field.label == LABEL_SLOT;
        if (field.label == LABEL_IGNORED)
            continue;
        if (field.label >= LABEL_KEPT || (*seen >> field.label & 1) ||
            shape->count == SHAPE_FIELDS || (field.label == LABEL_HLG && *seen))
            return false;
        *seen |= 1U << field.label;
        shape->fields[shape->count++] = (struct field_place){
            field.label, (uint32_t)(field.value.ptr - start), (uint32_t)field.value.len};
    }
    return true;
}

static void learn(struct shape *shape, const struct vocabulary *vocabulary, struct span text)
{
    struct buf copy = {0};
    const bool is_retyped = !span_equal(retyped_undo(&copy, text), text);
    unsigned seen = 0;

    buf_free(&copy);
    if (is_retyped || span_index(text, '\033') != NOT_FOUND)
        return; /* read line by line, retyping is undone and colour codes are reported */
    for (struct span rest = text; rest.len; shape->lines++) {
        if (!add_line(shape, vocabulary, span_take_until(&rest, '\n'), text.ptr, &seen)) {
            shape->count = 0;
            return;
        }
    }
}

const struct shape *shape_find(struct shapes *shapes, const struct vocabulary *vocabulary,
                               struct span text, size_t *len)
{
    char room[SHAPE_LONGEST + KERNEL_SLACK];

    *len = kernels()->mask_record(room, span_first(text, SHAPE_LONGEST));
    if (*len == NOT_FOUND)
        return NULL;
    const struct span masked = span_at(room, *len);
    struct shape *shape = shapes->last_of_length[*len];

    if (!shape || !span_equal(map_key(shape), masked))
        shape = map_find(&shapes->by_text, masked);
    if (!shape) {
        if (map_count(&shapes->by_text) == MOST_SHAPES)
            shapes_free(shapes);
        shape = map_add(&shapes->by_text, masked, sizeof *shape);
        learn(shape, vocabulary, span_first(text, *len));
    }
    shapes->last_of_length[*len] = shape;
    return shape->count ? shape : NULL;
}

void shapes_free(struct shapes *shapes)
{
    map_free(&shapes->by_text);
    *shapes = (struct shapes){0};
}
