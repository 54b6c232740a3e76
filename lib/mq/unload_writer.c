#include "mq/unload_writer.h"

#include "base/hex.h"

enum { BYTES_PER_LINE = 25 };

void unload_write_banner(struct sink *out, struct span qmgr, struct span queue)
{
    buf_add_string(&out->pending, "* DMPMQMSG file written by mqlog-extract\n");
    if (qmgr.len)
        buf_printf(&out->pending, "* Qmgr  = %.*s\n", SPAN_ARG(qmgr));
    if (queue.len)
        buf_printf(&out->pending, "* Queue = %.*s\n", SPAN_ARG(queue));
    buf_add_char(&out->pending, '\n');
}

static bool add_text(struct buf *out, struct span text)
{
    bool exact = true;

    for (size_t i = 0; i < text.len; i++) {
        const bool is_control = span_byte(text, i) < ' ' || span_byte(text, i) == 0x7F;

        buf_add_char(out, (char)(is_control ? '?' : text.ptr[i]));
        exact = exact && !is_control;
    }
    return exact;
}

static bool add_attributes(struct buf *out, const struct descriptor *md)
{
    bool exact = true;

    for (size_t i = 0; i < DESCRIPTOR_FIELDS; i++) {
        const struct descriptor_field *field = &descriptor_fields[i];

        buf_add(out, SPAN("A "));
        buf_add_string(out, field->code);
        buf_add_char(out, ' ');
        if (field->type == FIELD_NUMBER)
            buf_add_i64(out, descriptor_number(md, field));
        else if (field->type == FIELD_TEXT)
            exact &= add_text(out, descriptor_bytes(md, field));
        else
            hex_add(out, descriptor_bytes(md, field), HEX_UPPER);
        buf_add_char(out, '\n');
    }
    return exact;
}

bool unload_write_message(struct sink *out, const struct descriptor *md, struct span front,
                          struct span rest)
{
    struct descriptor second_version = *md;

    second_version.version = 2; /* or the group fields would be ignored */
    const bool exact = add_attributes(&out->pending, &second_version);

    do {
        const struct span first = span_first(front, BYTES_PER_LINE),
                          second = span_first(rest, BYTES_PER_LINE - first.len);

        buf_add(&out->pending, SPAN("X "));
        hex_add(&out->pending, first, HEX_UPPER);
        hex_add(&out->pending, second, HEX_UPPER);
        buf_add_char(&out->pending, '\n');
        sink_settle(out);
        front = span_from(front, first.len);
        rest = span_from(rest, second.len);
    } while (front.len || rest.len);
    buf_add_char(&out->pending, '\n');
    return exact;
}
