#include "mq/properties.h"

#include "mq/codepage.h"

void property_reader_free(struct property_reader *reader)
{
    buf_free(&reader->converted);
    xml_reader_free(&reader->xml);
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

/* An MQRFH2 folder: XML in which each element without children is a property. */
static bool read_xml_folder(struct property_reader *reader, struct span folder)
{
    struct xml_reader *xml = &reader->xml;
    char path[1024];

    for (xml_start(xml, span_first(folder, span_index(folder, '\0'))); xml_next_leaf(xml);) {
        const struct span open = span_from(buf_span(&xml->path), 1);
        const size_t folder_len = span_index(open, '\0');

        if (xml->path.len >= sizeof path)
            return false;
        if (folder_len == NOT_FOUND)
            continue;
        for (size_t i = 0; i < open.len; i++)
            path[i] = (char)(open.ptr[i] ? open.ptr[i] : '.');
        const struct property property = {span_at(path, folder_len),
                                          span_from(span_at(path, open.len), folder_len + 1),
                                          PROPERTY_TEXT, buf_span(&xml->text), 0};

        reader->visit(reader->context, &property);
    }
    return !xml->is_flawed && !span_any(xml->rest, is_alnum);
}

bool properties_read_rfh2(struct property_reader *reader, const struct header *rfh2)
{
    const int32_t ccsid = read_i32(rfh2->bytes, RFH2_CCSID_AT, rfh2->order);
    bool whole = true;

    for (struct span rest = span_from(rfh2->bytes, RFH2_SIZE); rest.len >= 4;) {
        const size_t len = read_u32(rest, 0, rfh2->order);

        if (len > rest.len - 4)
            return false;
        whole &=
            read_xml_folder(reader, as_utf8(reader, span_part(rest, 4, len), ccsid, rfh2->order));
        rest = span_from(rest, 4 + len);
    }
    return whole;
}
