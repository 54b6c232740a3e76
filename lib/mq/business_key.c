#include "mq/business_key.h"

#include "base/hex.h"
#include "base/unicode.h"
#include "mq/codepage.h"
#include "stream/escape.h"

static bool open_path(struct key_finder *finder, enum key_syntax syntax, struct span path)
{
    finder->syntax = syntax;
    if (!span_take(&path, SPAN("$.")) && !span_take(&path, SPAN(".")))
        span_take(&path, SPAN("/"));
    buf_add_char(&finder->name, '.');
    for (size_t i = 0; i < path.len; i++)
        buf_add_char(&finder->name,
                     (char)(syntax == KEY_IN_XML && path.ptr[i] == '/' ? '.' : path.ptr[i]));
    return path.len > 0;
}

static bool open_property(struct key_finder *finder, struct span name)
{
    const size_t dot = span_index(name, '.');

    finder->syntax = KEY_IN_PROPERTY;
    buf_add(&finder->name, SPAN("prop."));
    escape_add_word(&finder->name, name);
    return dot > 0 && dot != NOT_FOUND && dot + 1 < name.len;
}

static bool open_field(struct key_finder *finder, struct span numbers)
{
    uint64_t offset, length;

    if (!span_to_u64(span_take_until(&numbers, ','), &offset) || !span_to_u64(numbers, &length) ||
        offset > MESSAGE_LIMIT || length == 0 || length > KEY_SIZE_LIMIT)
        return false;
    finder->syntax = KEY_AT;
    finder->offset = (size_t)offset;
    finder->length = (size_t)length;
    return true;
}

static bool open_regex(struct key_finder *finder, const char *pattern)
{
    const int error = regcomp(&finder->regex, pattern, REG_EXTENDED | REG_NEWLINE);
    char problem[128];

    if (error) {
        regerror(error, &finder->regex, problem, sizeof problem);
        failure(NULL, "-k: the regular expression is not valid: %s", problem);
        return false;
    }
    finder->syntax = KEY_BY_REGEX;
    if (finder->regex.re_nsub != 1)
        failure(NULL, "-k: the regular expression must have one group, around the key, as in "
                      "re:REF=([A-Z0-9-]+)");
    return finder->regex.re_nsub == 1;
}

bool key_finder_open(struct key_finder *finder, const char *spec)
{
    struct span rest = span_of(spec);
    bool sound = false;

    if (span_take(&rest, SPAN("re:")))
        return open_regex(finder, rest.ptr);
    if (span_take(&rest, SPAN("json:")))
        sound = open_path(finder, KEY_IN_JSON, rest);
    else if (span_take(&rest, SPAN("xml:")))
        sound = open_path(finder, KEY_IN_XML, rest);
    else if (span_take(&rest, SPAN("prop:")))
        sound = open_property(finder, rest);
    else if (span_take(&rest, SPAN("at:")))
        sound = open_field(finder, rest);
    if (!sound)
        failure(NULL, "-k: '%.80s' does not say where the key is: give " KEY_SPEC_FORMS, spec);
    return sound;
}

void key_finder_free(struct key_finder *finder)
{
    if (finder->syntax == KEY_BY_REGEX)
        regfree(&finder->regex);
    buf_free(&finder->name);
    buf_free(&finder->key);
    buf_free(&finder->text);
    buf_free(&finder->path);
    buf_free(&finder->value);
    free(finder->parents.items);
    unpacked_row_free(&finder->message);
    property_reader_free(&finder->xml);
}

static bool is_padding(char c)
{
    return (uint8_t)c <= ' ' && (c == '\0' || is_one_of(c, " \t\r\n"));
}

struct span key_trim(struct span key)
{
    const struct span no_break = SPAN("\xC2\xA0");

    while (key.len && (is_padding(key.ptr[0]) || span_starts(key, no_break)))
        key = span_from(key, is_padding(key.ptr[0]) ? 1 : no_break.len);
    while (key.len && (is_padding(key.ptr[key.len - 1]) || span_ends(key, no_break)))
        key.len -= is_padding(key.ptr[key.len - 1]) ? 1 : no_break.len;
    return key;
}

static void offer(struct key_finder *finder, struct span value)
{
    value = key_trim(value);
    if (finder->result == KEY_ABSENT && value.len) {
        buf_set(&finder->key, value);
        finder->result = KEY_FOUND;
    } else if (value.len && !span_equal(value, buf_span(&finder->key))) {
        finder->result = KEY_AMBIGUOUS;
    }
}

/* Takes the value that stands at `finder->path`, if that is a path asked for. */
static void offer_at_path(struct key_finder *finder, struct span value)
{
    const bool is_whole = finder->path.len == finder->name.len;

    if (!span_ends(buf_span(&finder->path), buf_span(&finder->name)) ||
        (finder->has_whole_path && !is_whole))
        return;
    if (is_whole && !finder->has_whole_path)
        finder->result = KEY_ABSENT;
    finder->has_whole_path = is_whole;
    offer(finder, value);
}

/* Takes a run of \uXXXX, which is UTF-16. False if there is none. */
static bool take_json_units(struct span *json, struct buf *out)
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
static bool take_json_string(struct span *json, struct buf *out)
{
    static const char letters[] = "bfnrt", meanings[] = "\b\f\n\r\t";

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
        if (take_json_units(json, out))
            continue;
        const size_t known = span_index(span_of(letters), json->ptr[1]);

        buf_add_char(out, *(known == NOT_FOUND ? &json->ptr[1] : &meanings[known]));
        *json = span_from(*json, 2);
    }
}

static bool is_in_json_literal(char c)
{
    return is_alnum(c) || c == '-' || c == '+' || c == '.';
}

/* A string is a member's name if a colon follows it, and otherwise a value. */
static void use_json_string(struct key_finder *finder, struct span *json)
{
    while (json->len && is_padding(json->ptr[0]))
        *json = span_from(*json, 1);
    if (span_take(json, SPAN(":"))) {
        finder->path.len = finder->parents.items[finder->parents.count - 1];
        buf_add_char(&finder->path, '.');
        buf_add(&finder->path, buf_span(&finder->value));
    } else {
        offer_at_path(finder, buf_span(&finder->value));
    }
}

/* Arrays add nothing to a path, and text outside all brackets is passed over. */
static void find_in_json(struct key_finder *finder, struct span json)
{
    buf_clear(&finder->path);
    finder->parents.count = 0;
    while (json.len) {
        const char c = json.ptr[0];
        size_t len = 1;

        if (c == '{' || c == '[') {
            *ARRAY_PUSH(finder->parents) = finder->path.len;
        } else if (finder->parents.count && (c == '}' || c == ']')) {
            finder->path.len = finder->parents.items[--finder->parents.count];
        } else if (finder->parents.count && span_take(&json, SPAN("\""))) {
            if (!take_json_string(&json, buf_clear(&finder->value)))
                return;
            use_json_string(finder, &json);
            len = 0;
        } else if (finder->parents.count && is_in_json_literal(c)) {
            while (len < json.len && is_in_json_literal(json.ptr[len]))
                len++;
            /* A number that ends with the text may have been longer. */
            if (len < json.len && !span_is(span_first(json, len), "null"))
                offer_at_path(finder, span_first(json, len));
        }
        json = span_from(json, len);
    }
}

/* Namespace prefixes count only if the user gave one. */
static void visit_element(void *context, const struct property *element)
{
    struct key_finder *finder = context;
    const bool wants_prefixes = span_index(buf_span(&finder->name), ':') != NOT_FOUND;

    buf_clear(&finder->path);
    for (struct span rest = element->name; rest.len;) {
        struct span name = span_take_until(&rest, '.');

        if (!wants_prefixes && span_index(name, ':') != NOT_FOUND)
            span_take_until(&name, ':');
        buf_add_char(&finder->path, '.');
        buf_add(&finder->path, name);
    }
    offer_at_path(finder, element->value);
}

/* The document is read as the content of a property folder. */
static void find_in_xml(struct key_finder *finder, struct span xml)
{
    buf_set(&finder->value, SPAN("<payload>"));
    buf_add(&finder->value, span_from(xml, span_index(xml, '<')));
    finder->xml.visit = visit_element;
    finder->xml.context = finder;
    properties_read_xml(&finder->xml, buf_span(&finder->value));
}

static void find_by_regex(struct key_finder *finder, struct span text)
{
    struct buf *copy = &finder->value;
    regmatch_t match[2];

    buf_set(copy, text);
    for (size_t i = 0; i < copy->len; i++)
        if (copy->ptr[i] == '\0')
            copy->ptr[i] = ' ';
    if (regexec(&finder->regex, buf_string(copy), 2, match, 0) == 0 && match[1].rm_so >= 0)
        offer(finder, span_part(buf_span(copy), (size_t)match[1].rm_so,
                                (size_t)(match[1].rm_eo - match[1].rm_so)));
}

/* A property that is there twice has ".2" after its name. */
static void find_in_properties(struct key_finder *finder, struct span attrs)
{
    for (struct span name, value; attrs_next(&attrs, &name, &value);)
        if (span_take(&name, buf_span(&finder->name)) &&
            (name.len == 0 || (span_take(&name, SPAN(".")) && span_all(name, is_digit))))
            offer(finder, unescape_into(&finder->value, value));
}

/* The payload as UTF-8, or for KEY_AT that field of it. False if the body is not whole. */
static bool read_payload(struct key_finder *finder, const struct row *row, struct span *text)
{
    const struct chain *chain = &finder->message.chain;

    if (finder->syntax != KEY_AT && !row_has(row, ATTR_HEADERS) && row->col[COL_TEXT].len == 0) {
        *text = unescape_into(&finder->text, row->col[COL_BODY]);
        if (text->len == span_u64_or(row->col[COL_LENGTH], UINT64_MAX))
            return true;
    }
    if (unpack_row(&finder->message, row) != UNPACK_WHOLE || chain->problem)
        return false;
    *text = chain->payload;
    if (finder->syntax == KEY_AT)
        *text = text->len < finder->offset + finder->length
                    ? NO_SPAN
                    : span_part(*text, finder->offset, finder->length);
    const enum conversion result =
        codepage_convert(buf_clear(&finder->text), *text, chain->labels.ccsid,
                         encoding_order(chain->labels.encoding));

    if (result == CONVERSION_DONE || result == CONVERSION_FLAWED)
        *text = buf_span(&finder->text);
    return true;
}

static void find_in_payload(struct key_finder *finder, const struct row *row)
{
    struct span text;

    if (!read_payload(finder, row, &text)) {
        finder->result = KEY_UNREADABLE;
    } else if (finder->syntax == KEY_IN_JSON) {
        find_in_json(finder, text);
    } else if (finder->syntax == KEY_IN_XML) {
        find_in_xml(finder, text);
    } else if (finder->syntax == KEY_BY_REGEX) {
        find_by_regex(finder, text);
    } else {
        offer(finder, text);
    }
}

struct span key_find(struct key_finder *finder, const struct row *row)
{
    finder->result = KEY_ABSENT;
    finder->has_whole_path = false;
    if (finder->syntax == KEY_NOT_ASKED)
        return NO_SPAN;
    /* mqlog-decode -n keeps the properties. */
    const bool needs_only_properties = finder->syntax == KEY_IN_PROPERTY &&
                                       !row_has(row, ATTR_MASKED) && !row_has(row, ATTR_NODATA);
    const char *cause = needs_only_properties ? NULL : missing_body_cause(row);

    if (cause)
        warning(&row->place, "the stream has no bodies to find keys in: %s", cause);
    if (cause || row_has(row, ATTR_ERROR) || row_has(row, ATTR_NODATA))
        finder->result = KEY_UNREADABLE;
    else if (finder->syntax == KEY_IN_PROPERTY)
        find_in_properties(finder, row->col[COL_ATTRS]);
    else
        find_in_payload(finder, row);
    if (finder->result == KEY_FOUND && finder->key.len > KEY_SIZE_LIMIT)
        finder->result = KEY_UNREADABLE;
    return finder->result == KEY_FOUND ? buf_span(&finder->key) : NO_SPAN;
}
