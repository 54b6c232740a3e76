#include "mq/row_json.h"

#include "base/unicode.h"
#include "mq/content.h"
#include "stream/escape.h"
#include "stream/json_text.h"
#include "stream/line.h"

/* Parsers limit how deep objects nest, and properties can nest without limit. */
enum { DEPTH_LIMIT = 8 };

/*
 * Besides the descriptor's numbers. The key decides the type, and never the look of the value: a
 * user or an id may be all digits. A header's keys are listed without its name.
 */
#define NUMERIC_KEYS                                                                               \
    "prev first parts size lrecsize logged joined slack skipped gap intact put displaced puts "    \
    "gets rows "                                                                                   \
    "propslength log.logactive log.loginactive log.logsize log.hflag1 log.headextentid "           \
    "cih.reason returncode "                                                                       \
    "compcode records datalength"

/* A value, an object, or both where one key is the start of another. */
struct json_member {
    enum json_type type;
    struct span value; /* escaped */
    unsigned uses;
    struct json_member *first, *last, *next;
};

static void put_column(struct json *json, enum column column, enum json_type type,
                       struct span bytes)
{
    buf_add_char(&json->out->pending, column == COL_POS ? '{' : ',');
    json_put_member(json->out, json->column_names[column], type, bytes);
}

/* Starts `json->name`, the key of a member in the map. */
static void start_name(struct json *json, const struct json_member *parent, struct span escaped)
{
    const struct span name = unescape_into(&json->bytes, escaped);

    buf_set(&json->name, KEY_OF(parent));
    if (utf8_is_valid(name))
        buf_add(&json->name, name);
    else
        escape_add(&json->name, name);
}

static struct json_member *obtain_member(struct json *json, struct json_member *parent)
{
    struct json_member *member = map_find(&json->members, buf_span(&json->name));

    if (!member) {
        member = map_add(&json->members, buf_span(&json->name), sizeof *member);
        *(parent->last ? &parent->last->next : &parent->first) = member;
        parent->last = member;
    }
    return member;
}

bool json_key_is_number(const struct json *json, struct span key)
{
    const bool is_of_header = content_owns_key(key) && !span_starts(key, SPAN("prop."));

    return map_find(&json->numeric, key) ||
           (is_of_header && map_find(&json->numeric, span_from(key, span_index(key, '.') + 1)));
}

static enum json_type type_of(struct json *json, struct span key, struct span value)
{
    if (span_equal(key, attr_keys[ATTR_PROPS]) ||
        !utf8_is_valid(unescape_into(&json->bytes, value)))
        return JSON_BASE64;
    return json_key_is_number(json, key) ? JSON_NUMBER : JSON_STRING;
}

/* No two members of an object get one name, whatever the keys are: most parsers would lose one. */
static void add_key(struct json *json, struct json_member *parent, struct span key,
                    struct span value)
{
    unsigned use;

    key = key_without_use(key, &use);
    const enum json_type type = type_of(json, key, value);

    start_name(json, parent, span_first(key, span_index(key, '.')));
    if (map_find(&json->reserved, span_from(buf_span(&json->name), sizeof parent))) {
        start_name(json, parent, json->column_names[COL_ATTRS]);
        parent = obtain_member(json, parent);
    }
    for (size_t depth = 1; depth < DEPTH_LIMIT && span_index(key, '.') != NOT_FOUND; depth++) {
        start_name(json, parent, span_take_until(&key, '.'));
        parent = obtain_member(json, parent);
    }
    start_name(json, parent, key);
    if (use > 1)
        buf_printf(&json->name, "#%u", use);
    buf_add_string(&json->name, type == JSON_BASE64 ? IN_BASE64 : "");
    struct json_member *member = obtain_member(json, parent);

    while (member->uses++) {
        buf_printf(&json->name, "#%u", member->uses);
        member = obtain_member(json, parent);
    }
    member->type = type;
    member->value = value;
}

static void put_members(struct json *json, const struct json_member *member, const char *before)
{
    struct buf *text = &json->out->pending;

    for (; member; member = member->next, before = ",") {
        buf_add_string(text, before);
        json_put_string(json->out, span_from(map_key(member), sizeof member));
        buf_add_char(text, ':');
        if (!member->first) {
            json_put_value(json->out, member->type, unescape_into(&json->bytes, member->value));
        } else {
            put_members(json, member->first, "{");
            buf_add_char(text, '}');
        }
    }
}

/* Moves the value of each member that is an object too into that object. */
static void move_values_in(struct json *json)
{
    MAP_EACH (member, &json->members, struct json_member) {
        if (!member->first || member->type == JSON_NO_VALUE)
            continue;
        start_name(json, member, SPAN("#value"));
        while (map_find(&json->members, buf_span(&json->name)))
            buf_add_char(&json->name, '#');
        struct json_member *inner = obtain_member(json, member);

        inner->type = member->type;
        inner->value = member->value;
    }
}

static void put_keys(struct json *json, struct span attrs, bool is_blanked)
{
    struct json_member root = {0};

    for (struct span key, value; attrs_next(&attrs, &key, &value);)
        if (key.len || value.len)
            add_key(json, &root, key, value);
    if (is_blanked)
        add_key(json, &root, SPAN("blanked"), SPAN("authenticator"));
    move_values_in(json);
    put_members(json, root.first, ",");
    map_free(&json->members);
}

/* A payload behind headers gets `text` too, so that it can be searched although `body` cannot. */
static void put_content(struct json *json, const struct row *row)
{
    struct unpacked_row *parts = &json->message.parts;
    const bool is_message = row_is_message(row) && !row_has(row, ATTR_RAW);

    if (is_message && row->col[COL_BODY].len)
        shown_message_read(&json->message, row);
    else
        unescape_into(&parts->body, row->col[COL_BODY]);
    const size_t blanked_at = blank_authenticators(&parts->body);

    put_keys(json, row->col[COL_ATTRS], blanked_at != NOT_FOUND);
    struct span text = unescape_into(&json->bytes, row->col[COL_TEXT]), payload;
    const struct span body = buf_span(&parts->body);
    const bool body_is_text = body.len == 0 || (text.len == 0 && is_plain_text(body));

    /* The row's text was made from a header that was taken for payload, so it has the password. */
    if (blanked_at != NOT_FOUND &&
        (!is_message || blanked_at >= body.len - parts->chain.payload.len))
        text = NO_SPAN;
    if (!body_is_text && text.len == 0 && is_message && payload_as_text(&json->message, &payload))
        text = payload;
    put_column(json, COL_TEXT, JSON_STRING, text);
    put_column(json, COL_BODY, body_is_text ? JSON_STRING : JSON_BASE64, body);
}

static void take_row(void *context, struct row *row)
{
    struct json *json = context;

    line_escape_columns(row, &json->cells);
    for (enum column i = COL_POS; i < COL_ATTRS; i++)
        put_column(json, i,
                   i == COL_POS || i == COL_LENGTH || i == COL_SLOT ? JSON_NUMBER : JSON_STRING,
                   unescape_into(&json->bytes, row->col[i]));
    put_content(json, row);
    sink_write(json->out, SPAN("}\n"));
}

struct row_consumer json_open(struct json *json, struct sink *out)
{
    struct span names = SPAN(COLUMN_NAMES);

    json->out = out;
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        json->column_names[i] = span_take_until(&names, ' ');
        map_intern(&json->reserved, buf_set(&json->name, json->column_names[i]));
        buf_add_string(&json->name, IN_BASE64);
        map_intern(&json->reserved, buf_span(&json->name));
    }
    for (names = SPAN(NUMERIC_KEYS); names.len;)
        map_intern(&json->numeric, span_take_until(&names, ' '));
    for (size_t i = 0; i < DESCRIPTOR_FIELDS; i++)
        if (descriptor_fields[i].type == FIELD_NUMBER)
            map_intern(&json->numeric, descriptor_fields[i].key);
    return (struct row_consumer){take_row, json, NULL};
}

void json_free(struct json *json)
{
    map_free(&json->reserved);
    map_free(&json->numeric);
    shown_message_free(&json->message);
    buf_free(&json->name);
    buf_free(&json->bytes);
    buf_free(&json->cells);
}
