#include "mq/business_key.h"

#include "base/map.h"
#include "base/why.h"
#include "mq/codepage.h"
#include "stream/escape.h"

bool key_finder_open(struct key_finder *finder, const char *spec)
{
    return key_spec_parse(ARRAY_PUSH(finder->specs), spec, false);
}

void key_finder_free(struct key_finder *finder)
{
    for (size_t i = 0; i < finder->specs.count; i++)
        key_spec_free(&finder->specs.items[i]);
    free(finder->specs.items);
    buf_free(&finder->matches);
    buf_free(&finder->keys);
    buf_free(&finder->text);
    buf_free(&finder->value);
    unpacked_row_free(&finder->message);
    json_reader_free(&finder->json);
    xml_reader_free(&finder->xml);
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

void key_escape_add(struct buf *out, struct span key)
{
    for (size_t at; (at = span_index(key, ',')) != NOT_FOUND; key = span_from(key, at + 1)) {
        escape_add_word(out, span_first(key, at));
        buf_add(out, SPAN("%2C"));
    }
    escape_add_word(out, key);
}

static void forget_matches_of_spec(struct key_finder *finder)
{
    finder->matches.len = finder->spec_start;
    finder->key_depth = finder->blank_depth = SIZE_MAX;
}

static size_t depth_of(struct span path)
{
    enum { ENOUGH_OF_A_PATH = 1024 };
    size_t depth = 0;

    for (size_t i = 0; i < smaller(path.len, ENOUGH_OF_A_PATH); i++)
        depth += path.ptr[i] == '\0';
    return depth;
}

static void add_match(struct key_finder *finder, struct span value, size_t depth)
{
    value = key_trim(value);
    if (value.len == 0 || value.len > KEY_SIZE_LIMIT) {
        finder->blank_depth = smaller(finder->blank_depth, depth);
        return;
    }
    finder->key_depth = smaller(finder->key_depth, depth);
    buf_separate(&finder->matches, ",");
    key_escape_add(&finder->matches, value);
}

/*
 * Takes a value if its path, which has a NUL before each name, ends in the one asked for. A dot
 * that the user gave is either a step or part of a name, but a match starts where a name does.
 */
static void add_at_path(struct key_finder *finder, const struct key_spec *spec, struct span path,
                        struct span value)
{
    const bool skips_prefixes =
        spec->syntax == KEY_IN_XML && span_index(buf_span(&spec->name), ':') == NOT_FOUND;
    size_t at = path.len;

    /* The name is compared from its end, and last the NUL that must stand before it. */
    for (size_t i = spec->name.len + 1; i-- > 0;) {
        const char wanted = (char)(i ? spec->name.ptr[i - 1] : '\0');

        if (at-- == 0)
            return;
        if (skips_prefixes && path.ptr[at] == ':')
            while (path.ptr[at])
                at--;
        if (path.ptr[at] != wanted && (path.ptr[at] || wanted != '.'))
            return;
    }
    if (at == 0 && !finder->has_whole_path) {
        finder->has_whole_path = true;
        forget_matches_of_spec(finder);
    }
    if (at == 0 || !finder->has_whole_path)
        add_match(finder, value, depth_of(path));
}

/* Each of these two returns whether it read the document to its end. */
static bool find_in_json(struct key_finder *finder, const struct key_spec *spec, struct span text)
{
    struct json_reader *json = &finder->json;

    json_start(json, text);
    for (enum json_kind kind; (kind = json_next(json)) != JSON_END;)
        if (kind != JSON_ARRAY)
            add_at_path(finder, spec, buf_span(&json->path),
                        kind == JSON_STRING || kind == JSON_NUMBER ? buf_span(&json->value)
                                                                   : NO_SPAN);
    return !json->is_flawed;
}

static bool find_in_xml(struct key_finder *finder, const struct key_spec *spec, struct span text)
{
    struct xml_reader *xml = &finder->xml;

    for (xml_start(xml, text); xml_next_leaf(xml);)
        add_at_path(finder, spec, buf_span(&xml->path),
                    xml->has_unknown_entity ? NO_SPAN : buf_span(&xml->text));
    return !xml->is_flawed;
}

static struct span matched(struct span text, regmatch_t match)
{
    return match.rm_so < 0
               ? NO_SPAN
               : span_part(text, (size_t)match.rm_so, (size_t)(match.rm_eo - match.rm_so));
}

/* Where there is REG_STARTEND, regexec need not measure the rest of a batch for every match. */
#ifndef REG_STARTEND
#define REG_STARTEND 0
#endif

static void find_by_regex(struct key_finder *finder, const struct key_spec *spec, struct span text)
{
    struct buf *copy = &finder->value;

    buf_set(copy, text);
    for (size_t i = 0; i < copy->len; i++)
        if (copy->ptr[i] == '\0')
            copy->ptr[i] = ' ';
    text = span_at(buf_string(copy), text.len);
    for (struct span rest = text; rest.len;) {
        const bool starts_line = rest.ptr == text.ptr || rest.ptr[-1] == '\n';
        regmatch_t match[2] = {{.rm_so = 0, .rm_eo = (regoff_t)rest.len}};

        if (regexec(spec->regex, rest.ptr, 2, match, REG_STARTEND | (starts_line ? 0 : REG_NOTBOL)))
            return;
        if (key_trim(matched(rest, match[0])).len)
            add_match(finder, matched(rest, match[1]), 0);
        rest = span_from(rest, match[0].rm_eo ? (size_t)match[0].rm_eo : 1);
    }
}

/* A property that is there twice has ".2" after its name. */
static void find_in_properties(struct key_finder *finder, const struct key_spec *spec,
                               struct span attrs)
{
    for (struct span name, value; attrs_next(&attrs, &name, &value);)
        if (span_take(&name, buf_span(&spec->name)) &&
            (name.len == 0 || (span_take(&name, SPAN(".")) && span_all(name, is_digit))))
            add_match(finder, unescape_into(&finder->value, value), 0);
}

/* The payload as UTF-8, or for KEY_AT that field of it. False if the body is not whole. */
static bool read_payload(struct key_finder *finder, const struct key_spec *spec,
                         const struct row *row, struct span *text)
{
    const struct chain *chain = &finder->message.chain;

    if (spec->syntax != KEY_AT && !row_has(row, ATTR_HEADERS) && row->col[COL_TEXT].len == 0) {
        *text = unescape_into(&finder->text, row->col[COL_BODY]);
        if (text->len == span_u64_or(row->col[COL_LENGTH], UINT64_MAX))
            return true;
    }
    if (unpack_row(&finder->message, row) != UNPACK_WHOLE || chain->problem)
        return false;
    *text = chain->payload;
    if (spec->syntax == KEY_AT)
        *text = text->len < spec->offset + spec->length
                    ? NO_SPAN
                    : span_part(*text, spec->offset, spec->length);
    const enum conversion result =
        codepage_convert(buf_clear(&finder->text), *text, chain->labels.ccsid,
                         encoding_order(chain->labels.encoding));

    if (result == CONVERSION_DONE || result == CONVERSION_FLAWED)
        *text = buf_span(&finder->text);
    return true;
}

static bool is_readable(const struct key_spec *spec, const struct row *row)
{
    /* mqlog-decode -n keeps the properties. */
    const bool needs_only_properties =
        spec->syntax == KEY_IN_PROPERTY && !row_has(row, ATTR_MASKED) && !row_has(row, ATTR_NODATA);
    const char *cause = needs_only_properties ? NULL : missing_body_cause(row);

    if (cause && row_has(row, ATTR_NODATA))
        notify_cause(&why_no_data);
    else if (cause)
        warning(&row->place, "the input has no bodies to find keys in: %s", cause);
    return !cause && !row_has(row, ATTR_ERROR) && !row_has(row, ATTR_NODATA);
}

static enum key_result find_by_spec(struct key_finder *finder, const struct key_spec *spec,
                                    const struct row *row)
{
    struct span text = NO_SPAN;
    bool is_read_whole = true;

    finder->spec_start = finder->matches.len;
    finder->has_whole_path = false;
    forget_matches_of_spec(finder);
    if (!is_readable(spec, row) ||
        (spec->syntax != KEY_IN_PROPERTY && !read_payload(finder, spec, row, &text)))
        return KEY_UNREADABLE;
    if (spec->syntax == KEY_IN_PROPERTY)
        find_in_properties(finder, spec, row->col[COL_ATTRS]);
    else if (spec->syntax == KEY_IN_JSON)
        is_read_whole = find_in_json(finder, spec, text);
    else if (spec->syntax == KEY_IN_XML)
        is_read_whole = find_in_xml(finder, spec, text);
    else if (spec->syntax == KEY_BY_REGEX)
        find_by_regex(finder, spec, text);
    else
        add_match(finder, text, 0);
    if (finder->matches.len == finder->spec_start)
        return KEY_ABSENT;
    /* A null beside or above the keys is an item without one. Below them it is only a detail. */
    return is_read_whole && finder->key_depth < finder->blank_depth ? KEY_FOUND : KEY_INCOMPLETE;
}

static struct span without_repeats(struct buf *keys, struct span matches)
{
    struct map seen = {0};

    if (span_index(matches, ',') == NOT_FOUND)
        return matches;
    buf_clear(keys);
    for (struct span key; key_set_next(&matches, &key);) {
        if (!map_find(&seen, key)) {
            map_add(&seen, key, 0);
            buf_separate(keys, ",");
            buf_add(keys, key);
        }
    }
    map_free(&seen);
    return buf_span(keys);
}

struct span key_find(struct key_finder *finder, const struct row *row)
{
    bool may_have_more = false;

    buf_clear(&finder->matches);
    for (size_t i = 0; i < finder->specs.count; i++) {
        const enum key_result result = find_by_spec(finder, &finder->specs.items[i], row);

        may_have_more |= result == KEY_INCOMPLETE || result == KEY_UNREADABLE;
    }
    if (finder->matches.len)
        finder->result = may_have_more ? KEY_INCOMPLETE : KEY_FOUND;
    else
        finder->result = may_have_more ? KEY_UNREADABLE : KEY_ABSENT;
    return without_repeats(&finder->keys, buf_span(&finder->matches));
}
