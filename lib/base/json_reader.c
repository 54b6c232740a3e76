#include "base/json_reader.h"

#include "base/hex.h"
#include "base/unicode.h"

void json_start(struct json_reader *reader, struct span text)
{
    reader->rest = text;
    reader->open.count = 0;
    reader->is_flawed = false;
}

void json_reader_free(struct json_reader *reader)
{
    buf_free(&reader->path);
    buf_free(&reader->value);
    free(reader->open.items);
}

static void skip_space(struct span *json)
{
    while (json->len && (uint8_t)json->ptr[0] <= ' ')
        *json = span_from(*json, 1);
}

static bool take_mark(struct span *json, char mark)
{
    skip_space(json);
    return span_take(json, span_at(&mark, 1));
}

/* Takes a run of \uXXXX, which is UTF-16. False if there is none. */
static bool take_units(struct span *json, struct buf *out)
{
    struct buf units = {0};

    for (char unit[2]; span_starts(*json, SPAN("\\u")) && json->len >= 6 &&
                       hex_read(unit, span_part(*json, 2, 4));
         *json = span_from(*json, 6))
        buf_add(&units, span_at(unit, 2));
    struct span rest = buf_span(&units);
    const bool found = rest.len > 0;

    if (found)
        utf16_take(&rest, ORDER_BIG, out);
    if (rest.len)
        utf8_add(out, UNICODE_REPLACEMENT);
    buf_free(&units);
    return found;
}

/* Takes a string from just after its opening quote. False if it does not end. */
static bool take_string(struct span *json, struct buf *out)
{
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";

    for (;;) {
        size_t len = 0;

        while (len < json->len && json->ptr[len] != '"' && json->ptr[len] != '\\')
            len++;
        buf_add(out, span_first(*json, len));
        *json = span_from(*json, len);
        if (span_take(json, SPAN("\"")))
            return true;
        if (json->len < 2)
            return false;
        if (take_units(json, out))
            continue;
        const size_t known = span_index(span_of(letters), json->ptr[1]);

        /* A backslash that begins no escape was meant as itself. */
        buf_add(out, known == NOT_FOUND ? span_first(*json, 2) : span_at(&meanings[known], 1));
        *json = span_from(*json, 2);
    }
}

static bool take_member_name(struct json_reader *reader)
{
    struct buf *path = &reader->path;

    buf_add_char(path, '\0');
    const size_t start = path->len;

    if (!take_mark(&reader->rest, '"') || !take_string(&reader->rest, path) ||
        !take_mark(&reader->rest, ':'))
        return false;
    /* A NUL inside a name would read as a step of the path. No UTF-8 has the byte 0xFF. */
    for (size_t i = start; i < path->len; i++)
        if (path->ptr[i] == '\0')
            path->ptr[i] = '\xFF';
    reader->has_member = true;
    return true;
}

static bool is_in_number(char c)
{
    return is_digit(c) || is_one_of(c, "+-.eE");
}

/* JSON_END if no value stands here. */
static enum json_kind take_value(struct json_reader *reader)
{
    struct span *json = &reader->rest;
    size_t len = 0;

    reader->needs_comma = true;
    if (take_mark(json, '"'))
        return take_string(json, buf_clear(&reader->value)) ? JSON_STRING : JSON_END;
    const bool is_object = span_take(json, SPAN("{"));

    if (is_object || span_take(json, SPAN("["))) {
        *ARRAY_PUSH(reader->open) = (struct json_bracket){reader->path.len, is_object ? '}' : ']'};
        reader->needs_comma = false;
        return is_object ? JSON_OBJECT : JSON_ARRAY;
    }
    while (len < json->len && (is_alnum(json->ptr[len]) || is_in_number(json->ptr[len])))
        len++;
    const struct span word = buf_set(&reader->value, span_first(*json, len));

    *json = span_from(*json, len);
    /* A number that ends with the text may have been longer. */
    if (len == 0 || json->len == 0)
        return JSON_END;
    return span_all(word, is_in_number) && span_any(word, is_digit) ? JSON_NUMBER : JSON_WORD;
}

static enum json_kind open_document(struct json_reader *reader)
{
    struct span *json = &reader->rest;

    while (json->len && json->ptr[0] != '{' && json->ptr[0] != '[')
        *json = span_from(*json, 1);
    buf_clear(&reader->path);
    reader->has_member = false;
    return take_value(reader);
}

enum json_kind json_next(struct json_reader *reader)
{
    while (reader->open.count) {
        const struct json_bracket bracket = reader->open.items[reader->open.count - 1];
        const bool may_go_on = !reader->needs_comma || take_mark(&reader->rest, ',');
        enum json_kind kind = JSON_END;

        reader->path.len = bracket.path_len;
        if (take_mark(&reader->rest, bracket.closer)) {
            reader->open.count--;
            reader->needs_comma = true;
            continue;
        }
        if (may_go_on && (bracket.closer == ']' || take_member_name(reader)))
            kind = take_value(reader);
        if (kind != JSON_END)
            return kind;
        /* Brackets that held no member, as in "[09:15 INFO]", were no document. */
        reader->open.count = 0;
        reader->is_flawed = reader->has_member;
    }
    return reader->is_flawed ? JSON_END : open_document(reader);
}
