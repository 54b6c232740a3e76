#include "input/fields.h"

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
