#include "mq/shown_message.h"

#include "base/unicode.h"
#include "mq/codepage.h"

bool row_has_descriptor(const struct row *row)
{
    return attrs_find(row->col[COL_ATTRS], SPAN("encoding")).len > 0;
}

void shown_message_read(struct shown_message *message, const struct row *row)
{
    struct unpacked_row *parts = &message->parts;

    if (row->col[COL_BODY].len) {
        /* Whatever the result, all that there is has been unpacked, and any damage reported. */
        const enum unpack_result result = unpack_row(parts, row);

        (void)result;
        return;
    }
    if (!descriptor_from_row(&parts->md, row, &parts->scratch))
        damage(&row->place, "the row's descriptor is malformed, so the stream was changed: make it "
                            "again from the dump");
    buf_clear(&parts->body);
    chain_walk(&parts->chain, NO_SPAN, descriptor_labels(&parts->md));
}

void shown_message_free(struct shown_message *message)
{
    unpacked_row_free(&message->parts);
    buf_free(&message->converted);
}

/* Those that plain text does not have. NOT_FOUND if the bytes are not UTF-8. */
static size_t count_controls(struct span text)
{
    size_t count = 0;

    for (size_t at = 0, len; at < text.len; at += len) {
        uint32_t code = span_byte(text, at);

        len = code < 0x80 ? 1 : utf8_read(span_from(text, at), &code);
        if (len == 0)
            return NOT_FOUND;
        if (unicode_is_control(code))
            count += code != UNICODE_NEXT_LINE && !is_one_of((char)code, "\t\n\r\f");
    }
    return count;
}

bool is_plain_text(struct span bytes)
{
    return count_controls(bytes) == 0;
}

static bool is_ascii(char c)
{
    return (uint8_t)c < 0x80;
}

/* A string may have control characters here and there, as FIX has between its fields. */
bool payload_as_text(struct shown_message *message, struct span *text)
{
    const struct chain *chain = &message->parts.chain;
    const struct labels *labels = &chain->labels;
    const enum conversion result =
        codepage_convert(buf_clear(&message->converted), chain->payload, labels->ccsid,
                         encoding_order(labels->encoding));

    *text = result == CONVERSION_DONE ? buf_span(&message->converted) : chain->payload;
    if (result == CONVERSION_FLAWED ||
        (result == CONVERSION_UNKNOWN &&
         (ccsid_is_ebcdic(labels->ccsid) || !span_all(*text, is_ascii))))
        return false;
    return count_controls(*text) <= (strcmp(labels->format, "MQSTR") == 0 ? text->len / 4 : 0);
}
