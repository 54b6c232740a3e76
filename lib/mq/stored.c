#include "mq/stored.h"

/* An item's value, or 0 where the layout lacks it. */
static uint32_t item_u32(struct span bytes, const struct layout *layout, enum layout_item item,
                         enum byte_order order)
{
    return layout->item[item] < 0 ? 0 : read_u32(bytes, (size_t)layout->item[item], order);
}

static uint16_t item_u16(struct span bytes, const struct layout *layout, enum layout_item item,
                         enum byte_order order)
{
    return layout->item[item] < 0 ? 0 : read_u16(bytes, (size_t)layout->item[item], order);
}

static moment read_arrival(struct span bytes, const struct layout *layout, enum byte_order order)
{
    const uint32_t valid = 0x80000000U, high = item_u32(bytes, layout, LAYOUT_ARRIVAL_HIGH, order);
    const moment arrival = (moment)((uint64_t)(high & ~valid) << 32 |
                                    item_u32(bytes, layout, LAYOUT_ARRIVAL_LOW, order));

    return (high & valid) && moment_is_valid(arrival) ? arrival : NO_MOMENT;
}

static void read_descriptor(struct descriptor *md, struct span bytes, const struct layout *layout,
                            enum byte_order order)
{
    for (size_t i = 0; i < DESCRIPTOR_FIELDS; i++) {
        const struct descriptor_field *field = &descriptor_fields[i];
        const bool there = layout->field[i] >= 0;
        const size_t at = there ? (size_t)layout->field[i] : 0;

        if (field->type == FIELD_NUMBER)
            descriptor_set_number(md, field, there ? read_i32(bytes, at, order) : field->usual);
        else
            descriptor_set_bytes(md, field, span_part(bytes, at, there ? field->size : 0));
    }
}

const char *stored_read(struct stored *stored, struct span bytes, const struct layout *layout,
                        enum byte_order order)
{
    stored->header_size = (size_t)layout->item[LAYOUT_HEADER_SIZE];
    if (bytes.len >= 4 && !stored_starts(bytes))
        return "the data does not start with AQRH";
    if (bytes.len < stored->header_size)
        return "the data is shorter than a message header";
    stored->order = order_of_small_number(bytes, (size_t)layout->item[LAYOUT_VERSION]);
    if (stored->order == ORDER_UNKNOWN)
        return "the message header's version makes no sense in either byte order";
    if (order != ORDER_UNKNOWN && order != stored->order)
        return "the message header is not in the byte order that -b gives";
    order = stored->order;
    if (layout->item[LAYOUT_HEADER_LENGTH] >= 0 &&
        item_u16(bytes, layout, LAYOUT_HEADER_LENGTH, order) != stored->header_size)
        return "the message header's length is not that of the layout";
    if (!span_starts(span_from(bytes, (size_t)layout->item[LAYOUT_MD_EYECATCHER]), SPAN("MD  ")))
        return "the descriptor is not where the layout has it";
    read_descriptor(&stored->md, bytes, layout, order);
    if (stored->md.version < 1 || stored->md.version > 2)
        return "the descriptor's version is neither 1 nor 2";

    const uint64_t properties = item_u32(bytes, layout, LAYOUT_PROPERTIES_LENGTH, order);
    const uint64_t body = item_u32(bytes, layout, LAYOUT_BODY_LENGTH, order);

    if (properties + body > MESSAGE_LIMIT)
        return "the message header claims more than the limit of 128 MiB";
    stored->properties_size = (size_t)properties;
    stored->body_size = (size_t)body;
    stored->arrival = read_arrival(bytes, layout, order);
    stored->version = item_u32(bytes, layout, LAYOUT_VERSION, order);
    stored->map_index = item_u32(bytes, layout, LAYOUT_MAP_INDEX, order);
    stored->next_piece = item_u32(bytes, layout, LAYOUT_NEXT_PIECE, order);
    stored->blocks = item_u16(bytes, layout, LAYOUT_BLOCKS, order);
    stored->next_message = layout->item[LAYOUT_NEXT_MESSAGE] < 0
                               ? UINT64_MAX
                               : read_u64(bytes, (size_t)layout->item[LAYOUT_NEXT_MESSAGE], order);
    return NULL;
}

bool part_header_read(struct part_header *part, struct span bytes)
{
    enum { VERSION_AT = 4, BLOCKS_AT = 6, NEXT_PIECE_AT = 8 };

    if (bytes.len < PART_HEADER_LEAST || !span_starts(bytes, SPAN("AQPX")))
        return false;
    const enum byte_order order = bytes.ptr[VERSION_AT] == 0 ? ORDER_BIG : ORDER_LITTLE;

    part->blocks = read_u16(bytes, BLOCKS_AT, order);
    part->next_piece = read_u32(bytes, NEXT_PIECE_AT, order);
    return true;
}
