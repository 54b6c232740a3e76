#include "mq/pcf.h"

#include "base/unicode.h"
#include "mq/codepage.h"

enum { LENGTH_AT = 4, ID_AT = 8, COMMON_SIZE = 12, HEADER_COUNT_AT = 32, GROUP_COUNT_AT = 12 };

/* The offsets of the fields in one type of PCF structure; 0 for a field that it lacks. */
struct pcf_offsets {
    int32_t type;
    enum pcf_kind kind;
    uint8_t values_at;
    uint8_t width; /* of one value, unless there is a length_at */
    uint8_t length_at, count_at, ccsid_at, operator_at;
};

static const struct pcf_offsets layouts[] = {
    {3, PCF_INTEGER, .values_at = 12, .width = 4},
    {4, PCF_STRING, .values_at = 20, .ccsid_at = 12, .length_at = 16},
    {5, PCF_INTEGER, .values_at = 16, .width = 4, .count_at = 12},
    {6, PCF_STRING, .values_at = 24, .ccsid_at = 12, .count_at = 16, .length_at = 20},
    {9, PCF_BYTES, .values_at = 16, .length_at = 12},
    {13, PCF_INTEGER, .values_at = 16, .width = 4, .operator_at = 12},
    {14, PCF_STRING, .values_at = 24, .operator_at = 12, .ccsid_at = 16, .length_at = 20},
    {15, PCF_BYTES, .values_at = 20, .operator_at = 12, .length_at = 16},
    {20, PCF_GROUP, .values_at = 16},
    {23, PCF_INTEGER, .values_at = 16, .width = 8},
    {25, PCF_INTEGER, .values_at = 16, .width = 8, .count_at = 12},
};

bool pcf_is_format(const char *format)
{
    return strcmp(format, "MQADMIN") == 0 || strcmp(format, "MQEVENT") == 0 ||
           strcmp(format, "MQPCF") == 0;
}

static bool stop(struct pcf_walker *walker, const char *problem)
{
    walker->problem = problem;
    return false;
}

/* The header's own length shows the byte order, even where the Encoding is wrong. */
static enum byte_order order_of_header(struct span bytes)
{
    const enum byte_order order = order_of_small_number(bytes, LENGTH_AT);

    return order != ORDER_UNKNOWN && read_u32(bytes, LENGTH_AT, order) == PCF_HEADER_SIZE
               ? order
               : ORDER_UNKNOWN;
}

void pcf_open(struct pcf_walker *walker, struct span bytes, int32_t ccsid)
{
    const enum byte_order order = order_of_header(bytes);

    *walker = (struct pcf_walker){.rest = bytes, .ccsid = ccsid};
    if (bytes.len < PCF_HEADER_SIZE) {
        stop(walker, "the PCF header is cut short");
    } else if (order == ORDER_UNKNOWN) {
        stop(walker, "the PCF header has an impossible length");
    } else {
        walker->order = order;
        walker->header = (struct pcf_header){.type = read_i32(bytes, 0, order),
                                             .version = read_i32(bytes, 8, order),
                                             .command = read_i32(bytes, 12, order),
                                             .seq_number = read_i32(bytes, 16, order),
                                             .control = read_i32(bytes, 20, order),
                                             .comp_code = read_i32(bytes, 24, order),
                                             .reason = read_i32(bytes, 28, order)};
        walker->left[0] = read_u32(bytes, HEADER_COUNT_AT, order);
        walker->rest = span_from(bytes, PCF_HEADER_SIZE);
    }
}

bool pcf_open_next(struct pcf_walker *walker, const struct chain *chain, size_t *cursor)
{
    while (*cursor < chain->count) {
        const struct header *header = &chain->headers[(*cursor)++];

        if (header->kind == HEADER_EPH) {
            pcf_open(walker, span_from(header->bytes, EPH_PCF_AT), header->ccsid);
            return true;
        }
    }
    if ((*cursor)++ > chain->count || !chain->payload.len || !pcf_is_format(chain->labels.format))
        return false;
    pcf_open(walker, chain->payload, chain->labels.ccsid);
    return true;
}

static const struct pcf_offsets *layout_of(int32_t type)
{
    for (size_t i = 0; i < COUNT_OF(layouts); i++)
        if (layouts[i].type == type)
            return &layouts[i];
    return NULL;
}

static bool read_values(struct pcf_walker *walker, struct pcf_parameter *parameter,
                        const struct pcf_offsets *layout, struct span bytes)
{
    const enum byte_order order = walker->order;

    if (bytes.len < layout->values_at)
        return stop(walker, "a PCF parameter is too short for its type");
    const uint32_t count = layout->count_at ? read_u32(bytes, layout->count_at, order) : 1;
    const uint32_t width =
        layout->length_at ? read_u32(bytes, layout->length_at, order) : layout->width;

    if (count > INT32_MAX || (uint64_t)count * width > bytes.len - layout->values_at)
        return stop(walker, "the values of a PCF parameter do not fit in it");
    parameter->kind = layout->kind;
    parameter->is_list = layout->count_at != 0;
    parameter->is_filter = layout->operator_at != 0;
    /* Empty strings take no bytes, so their count cannot be checked and could be huge: use 0. */
    parameter->count = parameter->is_list && width == 0 ? 0 : count;
    parameter->width = width;
    parameter->values = span_part(bytes, layout->values_at, (size_t)count * width);
    if (parameter->is_filter)
        parameter->filter_operator = read_i32(bytes, layout->operator_at, order);
    if (layout->ccsid_at && read_i32(bytes, layout->ccsid_at, order) > 0)
        parameter->ccsid = read_i32(bytes, layout->ccsid_at, order);
    return true;
}

static bool read_parameter(struct pcf_walker *walker, struct pcf_parameter *parameter,
                           struct span bytes)
{
    *parameter = (struct pcf_parameter){.type = read_i32(bytes, 0, walker->order),
                                        .id = read_i32(bytes, ID_AT, walker->order),
                                        .values = span_from(bytes, COMMON_SIZE),
                                        .count = 1,
                                        .width = bytes.len - COMMON_SIZE,
                                        .order = walker->order,
                                        .ccsid = walker->ccsid};
    const struct pcf_offsets *layout = layout_of(parameter->type);

    if (layout && !read_values(walker, parameter, layout, bytes))
        return false;
    if (parameter->kind == PCF_GROUP) {
        if (walker->depth == PCF_DEPTH_LIMIT)
            return stop(walker, "PCF groups are nested past the limit of 32 deep");
        walker->left[++walker->depth] = read_u32(bytes, GROUP_COUNT_AT, walker->order);
    }
    return true;
}

bool pcf_next(struct pcf_walker *walker, struct pcf_parameter *parameter)
{
    if (walker->problem)
        return false;
    if (walker->left[walker->depth] == 0) {
        if (walker->depth == 0)
            return false;
        walker->depth--;
        *parameter = (struct pcf_parameter){.kind = PCF_GROUP_END};
        return true;
    }
    if (walker->rest.len < COMMON_SIZE)
        return stop(walker, "the PCF ends before its last parameter");
    const size_t size = read_u32(walker->rest, LENGTH_AT, walker->order);
    const struct span bytes = span_first(walker->rest, size);

    if (size < COMMON_SIZE)
        return stop(walker, "a PCF parameter has an impossible length");
    if (size > walker->rest.len)
        return stop(walker, "a PCF parameter runs past the end of the data");
    walker->rest = span_from(walker->rest, size);
    walker->left[walker->depth]--;
    return read_parameter(walker, parameter, bytes);
}

void pcf_skip_group(struct pcf_walker *walker)
{
    const size_t depth = walker->depth;
    struct pcf_parameter member;

    while (walker->depth >= depth && pcf_next(walker, &member))
        continue;
}

struct span pcf_value(const struct pcf_parameter *parameter, size_t index)
{
    return span_part(parameter->values, index * parameter->width, parameter->width);
}

int64_t pcf_integer(const struct pcf_parameter *parameter, size_t index)
{
    const struct span value = pcf_value(parameter, index);

    return value.len == 8 ? (int64_t)read_u64(value, 0, parameter->order)
                          : read_i32(value, 0, parameter->order);
}

static bool is_ebcdic_blank(char c)
{
    return ebcdic_to_latin1(c) == ' ';
}

static bool is_ebcdic_text(char c)
{
    return ebcdic_to_latin1(c) >= ' ' && ebcdic_to_latin1(c) <= '~';
}

/* CCSID 0 is "the queue manager's", and the message does not say which that was. */
static int32_t ccsid_by_content(struct span text)
{
    const bool ebcdic =
        span_all(text, is_ebcdic_blank) || (span_all(text, is_ebcdic_text) && !utf8_is_valid(text));

    return ebcdic ? CCSID_EBCDIC : CCSID_UTF8;
}

bool pcf_string_add(struct buf *out, const struct pcf_parameter *parameter, size_t index)
{
    const size_t start = out->len;
    struct span text = pcf_value(parameter, index);

    if (!ccsid_is_utf16(parameter->ccsid))
        text = span_first(text, span_index(text, '\0'));
    const int32_t ccsid = parameter->ccsid > 0 ? parameter->ccsid : ccsid_by_content(text);
    const enum conversion result = codepage_convert(out, text, ccsid, parameter->order);

    if (result == CONVERSION_NEEDLESS || result == CONVERSION_UNKNOWN)
        codepage_add_field(out, text, ccsid);
    const struct span added = span_unpadded(span_from(buf_span(out), start));

    out->len = start + added.len;
    return result != CONVERSION_FLAWED && utf8_is_valid(added);
}
