#include "route/items.h"

/* A label is one word, and a colon. Unknown parameters have their number for a label. */
static bool take_label(struct span *line, struct span *label)
{
    const struct span text = span_skip_blanks(*line);
    size_t len = 0;

    while (len < text.len && is_alnum(text.ptr[len]))
        len++;
    struct span rest = span_skip_blanks(span_from(text, len));

    if (len == 0 || !span_take(&rest, SPAN(":")))
        return false;
    *label = span_first(text, len);
    *line = span_skip_blanks(rest);
    return true;
}

/* Stricter than at the start of a line, so that 06:10:11 and C:\mqm stay values. */
static bool starts_another_item(struct span text)
{
    struct span rest = text, label;

    return take_label(&rest, &label) && label.len > 2 && is_upper(label.ptr[0]) &&
           span_any(label, is_lower);
}

/* dspmqrte does not escape a quote inside a value, so only what follows shows the closing one. */
static size_t find_closing_quote(struct span text)
{
    size_t last = NOT_FOUND;

    for (size_t at = 0; at < text.len; at++) {
        if (text.ptr[at] != '\'')
            continue;
        last = at;
        if (starts_another_item(span_from(text, at + 1)))
            break;
    }
    return last;
}

static size_t find_end_of_bare_value(struct span text)
{
    for (size_t at = 0; at < text.len; at++)
        if (!is_blank(text.ptr[at]) && (at == 0 || is_blank(text.ptr[at - 1])) &&
            starts_another_item(span_from(text, at)))
            return at;
    return text.len;
}

bool item_take(struct span *line, struct dspmqrte_item *item)
{
    *item = (struct dspmqrte_item){0};
    if (!take_label(line, &item->label))
        return false;
    const bool quoted = span_take(line, SPAN("'")) || span_take(line, SPAN("X'"));
    const size_t end = quoted ? find_closing_quote(*line) : find_end_of_bare_value(*line);

    item->value = span_trim(span_first(*line, end));
    item->is_heading = !quoted && item->value.len == 0;
    item->is_cut = end == NOT_FOUND;
    *line = span_from(span_from(*line, end), quoted);
    return true;
}

bool quoted_name_take(struct span *sentence, struct span *name)
{
    for (size_t at = 0; at < sentence->len; at++) {
        if (sentence->ptr[at] != '\'' || (at > 0 && is_alnum(sentence->ptr[at - 1])))
            continue;
        struct span rest = span_from(*sentence, at + 1);

        if (span_index(rest, '\'') == NOT_FOUND)
            return false;
        *name = span_trim(span_take_until(&rest, '\''));
        *sentence = rest;
        return true;
    }
    return false;
}
