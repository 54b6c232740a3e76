#include "input/listing_fields.h"

#include "base/hex.h"
#include "input/listing_data.h"

bool listing_take_label(struct span *line, struct span *name)
{
    if (span_index(*line, ':') == NOT_FOUND)
        return false;
    *name = span_trim(span_take_until(line, ':'));
    *line = span_skip_blanks(*line);
    return true;
}

static bool take_hex_mark(struct span *line)
{
    if (line->len < 2 || to_upper(line->ptr[0]) != 'X' || !is_one_of(line->ptr[1], "'\"`"))
        return false;
    *line = span_from(*line, 1);
    return true;
}

/* Quotes inside text are not escaped, so the field's size finds the closing one where it can. */
bool listing_take_value(struct span *line, size_t size, struct span *value)
{
    take_hex_mark(line);
    if (line->len == 0 || !is_one_of(line->ptr[0], "'\"`")) {
        *value = span_take_word(line);
        return true;
    }
    const char quote = line->ptr[0];

    *line = span_from(*line, 1);
    size_t len = line->len > size && line->ptr[size] == quote ? size : span_index(*line, quote);

    while (size > FORMAT_SIZE && len < size &&
           span_index(span_from(*line, len + 1), quote) != NOT_FOUND)
        len += 1 + span_index(span_from(*line, len + 1), quote);
    *value = span_first(*line, len);
    *line = span_from(*line, value->len + 1);
    return len != NOT_FOUND;
}

const struct descriptor_field *listing_descriptor_field(struct span name)
{
    for (size_t i = 0; i < DESCRIPTOR_FIELDS; i++)
        if (span_is_nocase(name, descriptor_fields[i].name))
            return &descriptor_fields[i];
    return NULL;
}

bool listing_read_field(struct descriptor *md, const struct descriptor_field *field,
                        struct span *line)
{
    const bool is_hex_text = take_hex_mark(line);
    const bool is_text = field->type == FIELD_TEXT || (field->type == FIELD_DATA && !is_hex_text);
    struct span value;
    const bool is_whole = listing_take_value(line, is_text ? field->size : 0, &value);

    if (!is_text)
        return is_whole && descriptor_parse(md, field, value) &&
               (field->type == FIELD_NUMBER || value.len == 2 * field->size);
    descriptor_set_bytes(md, field, value);
    return is_whole;
}

/* In the order of an MQDLH, after its eye-catcher. A size of 0 is a number. */
static const struct {
    const char *name;
    size_t size;
} header_fields[] = {
    {"Version", 0},           {"Reason", 0},
    {"DestQName", NAME_SIZE}, {"DestQMgrName", NAME_SIZE},
    {"Encoding", 0},          {"CodedCharSetId", 0},
    {"Format", FORMAT_SIZE},  {"PutApplType", 0},
    {"PutApplName", 28},      {"PutDate", 8},
    {"PutTime", 8},
};

static size_t header_field_size(size_t index)
{
    return header_fields[index].size ? header_fields[index].size : sizeof(int32_t);
}

/* Numbers are kept big-endian until the descriptor's Encoding is known. */
bool listed_header_read(struct listed_header *header, struct span name, struct span *line)
{
    size_t index = 0;
    char *to = header->bytes + 4;
    struct span value;
    int32_t number = 0;

    while (index < COUNT_OF(header_fields) && !span_is_nocase(name, header_fields[index].name))
        to += header_field_size(index++);
    const bool is_new = index < COUNT_OF(header_fields) && !(header->seen >> index & 1);
    const size_t size = is_new ? header_fields[index].size : 0;

    if (!listing_take_value(line, size, &value) || !is_new ||
        (size ? span_without_trailing_spaces(value).len > size : !span_to_i32(value, &number)))
        return false;
    if (size) {
        memset(to, ' ', size);
        span_copy(to, span_first(value, size));
    } else {
        write_u32(to, (uint32_t)number, ORDER_BIG);
    }
    header->seen |= 1U << index;
    /* The name of a reason follows its number. */
    if (span_starts(span_skip_blanks(*line), SPAN("[")))
        span_take_until(line, ']');
    return true;
}

bool listed_header_add(struct buf *out, const struct listed_header *header, enum byte_order order,
                       bool has_data)
{
    struct span rest = span_at(header->bytes + 4, DLH_SIZE - 4);

    buf_add_string(out, header_types[HEADER_DLH].eyecatcher);
    for (size_t i = 0; i < COUNT_OF(header_fields); i++) {
        const size_t size = header_field_size(i);

        if (!(header->seen >> i & 1)) {
            if (!has_data && header->seen >> i == 0)
                break;
            buf_add_repeated(out, LOST_BYTE, size);
        } else if (header_fields[i].size) {
            buf_add(out, span_first(rest, size));
        } else {
            write_u32(buf_room(out, size), read_u32(rest, 0, ORDER_BIG), order);
            out->len += size;
        }
        rest = span_from(rest, size);
    }
    return header->seen == (1U << COUNT_OF(header_fields)) - 1;
}

/* MQ lists the properties of JMS under these names, and stores them in these folders. */
static const char *const jms_names[][2] = {
    {"JMSDestination", "jms.Dst"},   {"JMSReplyTo", "jms.Rto"},    {"JMSTimestamp", "jms.Tms"},
    {"JMSDeliveryMode", "jms.Dlv"},  {"JMSExpiration", "jms.Exp"}, {"JMSPriority", "jms.Pri"},
    {"JMSCorrelationID", "jms.Cid"}, {"JMSXGroupID", "jms.Gid"},   {"JMSXGroupSeq", "jms.Seq"},
    {"JMSType", "mcd.Type"},
};

void listed_property_add(struct content *content, struct span name, struct span value)
{
    struct property property = {.folder = SPAN("usr"), .type = PROPERTY_TEXT};
    const bool is_bytes = take_hex_mark(&value);
    struct buf bytes = {0};

    for (size_t i = 0; i < COUNT_OF(jms_names); i++)
        if (span_is(name, jms_names[i][0]))
            name = span_of(jms_names[i][1]);
    if (span_index(name, '.') != NOT_FOUND)
        property.folder = span_take_until(&name, '.');
    if (span_take(&value, SPAN("'")) && span_ends(value, SPAN("'")))
        value.len--;
    if (is_bytes && hex_read(buf_room(&bytes, value.len / 2), value)) {
        property.type = PROPERTY_BYTES;
        value = span_at(bytes.ptr, value.len / 2);
    }
    property.name = name;
    property.value = value;
    content_add_property(content, &property);
    buf_free(&bytes);
}
