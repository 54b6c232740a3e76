#include "extract/rfh2.h"

#include "base/hex.h"
#include "base/unicode.h"
#include "mq/codepage.h"

enum { ENCODING_BIG_ENDIAN = 273 };

static void add_number(struct buf *out, int32_t value, enum byte_order order)
{
    write_u32(buf_room(out, 4), (uint32_t)value, order);
    out->len += 4;
}

static bool is_name_character(char c)
{
    return is_alnum(c) || c == '_' || c == '.' || c == '-' || (uint8_t)c >= 0x80;
}

static bool is_xml_name(struct span name)
{
    return name.len && !is_one_of(name.ptr[0], "0123456789.-") &&
           span_all(name, is_name_character) && utf8_is_valid(name);
}

static bool is_xml_character(char c)
{
    return (uint8_t)c >= ' ' || is_one_of(c, "\t\n\r");
}

static void close_folder(struct rfh2_builder *builder)
{
    struct buf *xml = &builder->folders;

    if (builder->folder.len == 0)
        return;
    buf_printf(xml, "</%s>", buf_string(&builder->folder));
    buf_add_repeated(xml, ' ', round_up_to_4(xml->len) - xml->len);
    write_u32(xml->ptr + builder->folder_start, (uint32_t)(xml->len - builder->folder_start - 4),
              builder->order);
    buf_clear(&builder->folder);
}

static void add_text(struct buf *xml, struct span text)
{
    for (size_t i = 0; i < text.len; i++) {
        const char c = text.ptr[i];

        if (is_one_of(c, "<>&"))
            buf_add_string(xml, c == '<' ? "&lt;" : c == '>' ? "&gt;" : "&amp;");
        else
            buf_add_char(xml, c);
    }
}

/* In any other folder, MQ takes the elements for properties only if the root says that they are. */
static bool is_property_folder(struct span folder)
{
    static const char *const defined[] = {
        "ibm",  "jms",   "mcd",   "mq",   "mq_svc", "mqema",       "mqext",   "mqi",
        "mqps", "mqpse", "mqpsi", "mqtt", "sib",    "sib_context", "sib_usr", "usr"};

    for (size_t i = 0; i < COUNT_OF(defined); i++)
        if (span_is(folder, defined[i]))
            return true;
    return false;
}

static void add_property(void *context, const struct property *property)
{
    static const char *const types[] = {
        [PROPERTY_TEXT] = "", [PROPERTY_BYTES] = " dt='bin.hex'", [PROPERTY_INTEGER] = " dt='i4'"};
    struct rfh2_builder *builder = context;
    struct buf *xml = &builder->folders;

    if (!is_xml_name(property->folder) || !is_xml_name(property->name) ||
        (property->type == PROPERTY_TEXT &&
         !(span_all(property->value, is_xml_character) && utf8_is_valid(property->value)))) {
        builder->is_complete = false;
        return;
    }
    if (!span_equal(property->folder, buf_span(&builder->folder))) {
        close_folder(builder);
        builder->folder_start = xml->len;
        add_number(xml, 0, builder->order);
        buf_printf(xml, "<%.*s%s>", SPAN_ARG(property->folder),
                   is_property_folder(property->folder) ? "" : " content='properties'");
        buf_set(&builder->folder, property->folder);
    }
    buf_printf(xml, "<%.*s%s>", SPAN_ARG(property->name), types[property->type]);
    if (property->type == PROPERTY_INTEGER)
        buf_add_i64(xml, property->integer);
    else if (property->type == PROPERTY_BYTES)
        hex_add(xml, property->value, HEX_UPPER);
    else
        add_text(xml, property->value);
    buf_printf(xml, "</%.*s>", SPAN_ARG(property->name));
}

/* An eye-catcher or a Format, padded, in the character set of the header that holds it. */
static void add_name(struct buf *out, const char *name, size_t size, int32_t ccsid)
{
    const struct span text = span_of(name);

    for (size_t i = 0; i < size; i++) {
        const struct span letter = i < text.len ? span_part(text, i, 1) : SPAN(" ");

        if (!ccsid_is_ebcdic(ccsid) || !codepage_encode(out, letter, CCSID_EBCDIC, ORDER_UNKNOWN))
            buf_add(out, letter);
    }
}

static void add_labels(struct buf *out, const struct labels *labels, enum byte_order order,
                       int32_t ccsid)
{
    add_number(out, labels->encoding, order);
    add_number(out, labels->ccsid, order);
    add_name(out, labels->format, FORMAT_SIZE, ccsid);
}

/* The queue manager's own headers must stay in front. */
static bool stays_in_front(const struct header *header)
{
    return header->kind == HEADER_DLH || header->kind == HEADER_XQH || header->kind == HEADER_MDE ||
           header->kind == HEADER_DH;
}

static void add_front_header(struct buf *front, const struct header *header,
                             const struct labels *relabelled)
{
    const size_t at = header_types[header->kind].next_at;

    buf_add(front, span_first(header->bytes, relabelled ? at : header->bytes.len));
    if (relabelled) {
        add_labels(front, relabelled, header->order, header->ccsid);
        buf_add(front, span_from(header->bytes, at + 8 + FORMAT_SIZE));
    }
}

bool rfh2_insert(struct rfh2_builder *builder, struct unpacked_row *message, struct span *rest)
{
    const struct chain *chain = &message->chain;
    struct buf *front = buf_clear(&builder->front);
    size_t place = 0;

    *rest = buf_span(&message->body);
    if (message->properties.len == 0)
        return true;
    while (place < chain->count && stays_in_front(&chain->headers[place]))
        place++;
    const struct labels next =
        place ? chain->headers[place - 1].next : descriptor_labels(&message->md);
    const struct labels own = {"MQHRF2",
                               encoding_order(next.encoding) == ORDER_UNKNOWN ? ENCODING_BIG_ENDIAN
                                                                              : next.encoding,
                               ccsid_is_utf16(next.ccsid) ? CCSID_UTF8 : next.ccsid};

    builder->order = encoding_order(own.encoding);
    builder->is_complete = true;
    builder->reader.visit = add_property;
    builder->reader.context = builder;
    buf_clear(&builder->folders);
    const bool understood =
        properties_read_stored(&builder->reader, buf_span(&message->properties));

    close_folder(builder);
    if (builder->folders.len == 0)
        return understood && builder->is_complete;
    for (size_t i = 0; i < place; i++)
        add_front_header(front, &chain->headers[i], i + 1 == place ? &own : NULL);
    if (place == 0)
        descriptor_set_labels(&message->md, &own);
    *rest = span_from(*rest, front->len);

    add_name(front, "RFH", 4, own.ccsid);
    add_number(front, 2, builder->order);
    add_number(front, (int32_t)(RFH2_SIZE + builder->folders.len), builder->order);
    add_labels(front, &next, builder->order, own.ccsid);
    add_number(front, 0, builder->order);
    add_number(front, CCSID_UTF8, builder->order);
    buf_add(front, buf_span(&builder->folders));
    return understood && builder->is_complete;
}

void rfh2_builder_free(struct rfh2_builder *builder)
{
    buf_free(&builder->front);
    buf_free(&builder->folders);
    buf_free(&builder->folder);
    property_reader_free(&builder->reader);
}
