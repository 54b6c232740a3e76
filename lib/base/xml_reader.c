#include "base/xml_reader.h"

#include "base/hex.h"
#include "base/unicode.h"

enum markup { MARKUP_FLAWED, MARKUP_OTHER, MARKUP_START, MARKUP_END, MARKUP_EMPTY };

void xml_start(struct xml_reader *reader, struct span text)
{
    reader->rest = text;
    reader->path.len = reader->leaf_len = 0;
    reader->is_flawed = false;
}

void xml_reader_free(struct xml_reader *reader)
{
    buf_free(&reader->path);
    buf_free(&reader->text);
}

static struct span leading_name(struct span text)
{
    size_t len = 0;

    while (len < text.len && (is_alnum(text.ptr[len]) || span_byte(text, len) >= 0x80 ||
                              is_one_of(text.ptr[len], "_:.-#")))
        len++;
    return span_first(text, len);
}

static bool add_entity(struct buf *text, struct span name)
{
    static const char *const entities[][2] = {
        {"lt", "<"}, {"gt", ">"}, {"amp", "&"}, {"quot", "\""}, {"apos", "'"}};
    uint64_t code;

    for (size_t i = 0; i < COUNT_OF(entities); i++) {
        if (span_is(name, entities[i][0])) {
            buf_add_string(text, entities[i][1]);
            return true;
        }
    }
    if (!span_take(&name, SPAN("#")) ||
        !(span_take(&name, SPAN("x")) ? hex_to_u64(name, &code) : span_to_u64(name, &code)) ||
        code > 0x10FFFF)
        return false;
    utf8_add(text, (uint32_t)code);
    return true;
}

static void add_character_data(struct xml_reader *reader, struct span data)
{
    for (size_t at; (at = span_index(data, '&')) != NOT_FOUND;) {
        buf_add(&reader->text, span_first(data, at));
        data = span_from(data, at + 1);
        const struct span name = leading_name(data);
        const bool is_reference = name.len && span_starts(span_from(data, name.len), SPAN(";"));

        if (is_reference && add_entity(&reader->text, name)) {
            data = span_from(data, name.len + 1);
        } else {
            buf_add_char(&reader->text, '&');
            reader->has_unknown_entity |= is_reference;
        }
    }
    buf_add(&reader->text, data);
}

static enum markup take_through(struct span *xml, struct span end, struct span *inside)
{
    const size_t at = span_find(*xml, end);

    *inside = span_first(*xml, at);
    *xml = span_from(*xml, inside->len + end.len);
    return at == NOT_FOUND ? MARKUP_FLAWED : MARKUP_OTHER;
}

/* Takes all up to the first ">" or `other_end` that is not inside quotes. */
static bool take_tag(struct span *xml, char other_end, struct span *tag)
{
    char quote = '\0';

    for (size_t i = 0; i < xml->len; i++) {
        const char c = xml->ptr[i];

        if (quote) {
            quote = (char)(c == quote ? '\0' : quote);
        } else if (c == '"' || c == '\'') {
            quote = c;
        } else if (c == '>' || c == other_end) {
            *tag = span_first(*xml, i);
            *xml = span_from(*xml, i + 1);
            return true;
        }
    }
    return false;
}

static struct span element_name(struct span tag)
{
    size_t len = 0;

    while (len < tag.len && span_byte(tag, len) > ' ' && tag.ptr[len] != '/')
        len++;
    return span_first(tag, len);
}

/* Takes markup from just after its "<". */
static enum markup take_markup(struct xml_reader *reader, struct span *name)
{
    struct span *xml = &reader->rest, tag;

    if (span_take(xml, SPAN("!--")))
        return take_through(xml, SPAN("-->"), &tag);
    if (span_take(xml, SPAN("?")))
        return take_through(xml, SPAN("?>"), &tag);
    if (span_take(xml, SPAN("![CDATA["))) {
        const enum markup markup = take_through(xml, SPAN("]]>"), &tag);

        buf_add(&reader->text, tag);
        return markup;
    }
    /* What follows the "[" of a DOCTYPE is more declarations, which are taken one by one. */
    if (span_take(xml, SPAN("!")))
        return take_tag(xml, '[', &tag) ? MARKUP_OTHER : MARKUP_FLAWED;
    const bool closes = span_take(xml, SPAN("/"));

    if (!take_tag(xml, '>', &tag) || (*name = element_name(tag)).len == 0)
        return MARKUP_FLAWED;
    return closes ? MARKUP_END : span_ends(tag, SPAN("/")) ? MARKUP_EMPTY : MARKUP_START;
}

static bool is_innermost(const struct buf *path, struct span name)
{
    return path->len > name.len && span_ends(buf_span(path), name) &&
           path->ptr[path->len - name.len - 1] == '\0';
}

bool xml_next_leaf(struct xml_reader *reader)
{
    bool in_leaf = false;

    reader->path.len -= reader->leaf_len;
    reader->leaf_len = 0;
    for (size_t at; (at = span_index(reader->rest, '<')) != NOT_FOUND;) {
        struct span name = NO_SPAN;

        if (in_leaf)
            add_character_data(reader, span_first(reader->rest, at));
        reader->rest = span_from(reader->rest, at + 1);
        const enum markup markup = take_markup(reader, &name);

        if (markup == MARKUP_FLAWED ||
            (markup == MARKUP_END && !is_innermost(&reader->path, name))) {
            reader->is_flawed = true;
            return false;
        }
        if (markup == MARKUP_START || markup == MARKUP_EMPTY) {
            buf_add_char(&reader->path, '\0');
            buf_add(&reader->path, name);
            buf_clear(&reader->text);
            reader->has_unknown_entity = false;
            in_leaf = true;
        }
        if (markup == MARKUP_EMPTY || (markup == MARKUP_END && in_leaf)) {
            reader->leaf_len = name.len + 1;
            return true;
        }
        if (markup == MARKUP_END)
            reader->path.len -= name.len + 1;
    }
    reader->is_flawed = reader->path.len > 0;
    return false;
}
