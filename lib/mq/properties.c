#include "mq/properties.h"

#include "base/hex.h"
#include "base/unicode.h"
#include "mq/codepage.h"

void property_reader_free(struct property_reader *reader)
{
    buf_free(&reader->converted);
    buf_free(&reader->path);
    buf_free(&reader->text);
}

static struct span as_utf8(struct property_reader *reader, struct span bytes, int32_t ccsid,
                           enum byte_order order)
{
    const enum conversion result =
        codepage_convert(buf_clear(&reader->converted), bytes, ccsid, order);

    return result == CONVERSION_DONE || result == CONVERSION_FLAWED ? buf_span(&reader->converted)
                                                                    : bytes;
}

/* The stored block: a header, then folders of properties, each padded to four bytes. */

enum { BLOCK_HEADER = 24, BLOCK_LENGTH_AT = 8, BLOCK_CCSID_AT = 16 };
enum { FOLDER_HEADER = 10, FOLDER_MARK = 0x0A, FOLDER_LENGTH_AT = 4, FOLDER_NAME_LENGTH_AT = 8 };
enum { ITEM_HEADER = 15, ITEM_COUNT_AT = 4, ITEM_LENGTH_AT = 8, ITEM_NAME_LENGTH_AT = 12 };
enum { STORED_TEXT = 0, STORED_BYTES = 2, STORED_INTEGER = 5 };

static bool read_stored_folder(struct property_reader *reader, struct span folder, int32_t ccsid,
                               enum byte_order order)
{
    const size_t name_len = read_u16(folder, FOLDER_NAME_LENGTH_AT, order);
    struct property property = {.folder = span_part(folder, FOLDER_HEADER, name_len)};

    if (property.folder.len != name_len)
        return false;
    struct span rest = span_from(folder, round_up_to_4(FOLDER_HEADER + name_len + 1));

    while (rest.len >= ITEM_HEADER) {
        const uint32_t type = read_u32(rest, 0, order);
        const size_t len = type == STORED_INTEGER ? 0 : read_u32(rest, ITEM_LENGTH_AT, order);
        const size_t value_at = ITEM_HEADER + (size_t)read_u16(rest, ITEM_NAME_LENGTH_AT, order);

        if ((type != STORED_TEXT && type != STORED_BYTES && type != STORED_INTEGER) ||
            read_u32(rest, ITEM_COUNT_AT, order) != 1 || value_at > rest.len ||
            len > rest.len - value_at)
            return false;
        property.name = span_part(rest, ITEM_HEADER, value_at - ITEM_HEADER);
        property.type = type == STORED_TEXT    ? PROPERTY_TEXT
                        : type == STORED_BYTES ? PROPERTY_BYTES
                                               : PROPERTY_INTEGER;
        property.value = span_part(rest, value_at, len);
        property.integer = read_i32(rest, ITEM_LENGTH_AT, order);
        if (type == STORED_TEXT)
            property.value = as_utf8(reader, property.value, ccsid, order);
        reader->visit(reader->context, &property);
        rest = span_from(rest, round_up_to_4(value_at + len + 1));
    }
    return rest.len == 0;
}

bool properties_read_stored(struct property_reader *reader, struct span block)
{
    bool whole = true;

    if (block.len < BLOCK_HEADER || !span_starts(block, SPAN("ZRFP")))
        return false;
    const enum byte_order order =
        read_u32(block, BLOCK_LENGTH_AT, ORDER_BIG) == block.len ? ORDER_BIG : ORDER_LITTLE;
    const int32_t ccsid = read_i32(block, BLOCK_CCSID_AT, order);
    struct span rest = span_from(block, BLOCK_HEADER);

    while (rest.len >= FOLDER_HEADER) {
        const size_t len = read_u32(rest, FOLDER_LENGTH_AT, order);

        if ((rest.ptr[0] != FOLDER_MARK && rest.ptr[3] != FOLDER_MARK) || len < FOLDER_HEADER ||
            len > rest.len)
            return false;
        whole &= read_stored_folder(reader, span_first(rest, len), ccsid, order);
        rest = span_from(rest, len);
    }
    return whole && rest.len == 0;
}

/* An MQRFH2 folder: a small part of XML, in which each element without children is a property. */

enum { PATH_LIMIT = 1024 };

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

static void add_character_data(struct buf *text, struct span data)
{
    for (size_t at; (at = span_index(data, '&')) != NOT_FOUND;) {
        buf_add(text, span_first(data, at));
        data = span_from(data, at + 1);
        const size_t len = span_index(span_first(data, 12), ';');

        if (len != NOT_FOUND && add_entity(text, span_first(data, len)))
            data = span_from(data, len + 1);
        else
            buf_add_char(text, '&');
    }
    buf_add(text, data);
}

static bool take_through(struct span *xml, struct span end, struct span *inside)
{
    const size_t at = span_find(*xml, end);

    *inside = span_first(*xml, at);
    *xml = span_from(*xml, inside->len + end.len);
    return at != NOT_FOUND;
}

/* The path holds the open elements with a NUL before each, since names may hold dots. */
static void visit_leaf(struct property_reader *reader)
{
    char path[PATH_LIMIT];
    const struct span open = span_from(buf_span(&reader->path), 1);
    const size_t folder_len = span_index(open, '\0');

    if (folder_len == NOT_FOUND)
        return;
    for (size_t i = 0; i < open.len; i++)
        path[i] = (char)(open.ptr[i] ? open.ptr[i] : '.');
    const struct property property = {span_at(path, folder_len),
                                      span_from(span_at(path, open.len), folder_len + 1),
                                      PROPERTY_TEXT, buf_span(&reader->text), 0};

    reader->visit(reader->context, &property);
}

static bool open_element(struct property_reader *reader, struct span name)
{
    buf_add_char(&reader->path, '\0');
    buf_add(&reader->path, name);
    buf_clear(&reader->text);
    return name.len > 0 && reader->path.len < PATH_LIMIT;
}

static bool close_element(struct property_reader *reader, struct span name, bool is_leaf)
{
    struct buf *path = &reader->path;

    if (path->len <= name.len || !span_ends(buf_span(path), name) ||
        path->ptr[path->len - name.len - 1])
        return false;
    if (is_leaf)
        visit_leaf(reader);
    path->len -= name.len + 1;
    return true;
}

static struct span element_name(struct span tag)
{
    size_t len = 0;

    while (len < tag.len && !is_one_of(tag.ptr[len], " \t\r\n/"))
        len++;
    return span_first(tag, len);
}

/* Takes markup from just after its "<". `in_leaf` says that no child has been seen. */
static bool take_markup(struct property_reader *reader, struct span *xml, bool *in_leaf)
{
    struct span tag;

    if (span_take(xml, SPAN("!--")))
        return take_through(xml, SPAN("-->"), &tag);
    if (span_take(xml, SPAN("![CDATA["))) {
        const bool ended = take_through(xml, SPAN("]]>"), &tag);

        buf_add(&reader->text, tag);
        return ended;
    }
    if (!take_through(xml, SPAN(">"), &tag))
        return false;
    if (span_starts(tag, SPAN("?")) || span_starts(tag, SPAN("!")))
        return true;
    const bool closes = span_take(&tag, SPAN("/")), was_in_leaf = *in_leaf;
    const struct span name = element_name(tag);

    *in_leaf = !closes && !span_ends(tag, SPAN("/"));
    if (closes)
        return close_element(reader, name, was_in_leaf);
    return open_element(reader, name) && (*in_leaf || close_element(reader, name, true));
}

bool properties_read_xml(struct property_reader *reader, struct span xml)
{
    bool in_leaf = false;

    buf_clear(&reader->path);
    buf_clear(&reader->text);
    xml = span_first(xml, span_index(xml, '\0'));
    for (size_t at; (at = span_index(xml, '<')) != NOT_FOUND;) {
        add_character_data(&reader->text, span_first(xml, at));
        xml = span_from(xml, at + 1);
        if (!take_markup(reader, &xml, &in_leaf))
            return false;
    }
    return reader->path.len == 0 && !span_any(xml, is_alnum);
}

bool properties_read_rfh2(struct property_reader *reader, const struct header *rfh2)
{
    const int32_t ccsid = read_i32(rfh2->bytes, RFH2_CCSID_AT, rfh2->order);
    bool whole = true;

    for (struct span rest = span_from(rfh2->bytes, RFH2_SIZE); rest.len >= 4;) {
        const size_t len = read_u32(rest, 0, rfh2->order);

        if (len > rest.len - 4)
            return false;
        whole &= properties_read_xml(reader,
                                     as_utf8(reader, span_part(rest, 4, len), ccsid, rfh2->order));
        rest = span_from(rest, 4 + len);
    }
    return whole;
}
