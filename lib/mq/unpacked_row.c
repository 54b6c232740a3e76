#include "mq/unpacked_row.h"

#include "mq/pcf.h"
#include "stream/escape.h"

enum unpack_result unpack_row(struct unpacked_row *message, const struct row *row)
{
    const struct span length = row->col[COL_LENGTH];
    bool sound = descriptor_from_row(&message->md, row, &message->scratch);

    sound &= unescape_add(buf_clear(&message->properties), row_attr(row, ATTR_PROPS));
    if (!unescape_add(buf_clear(&message->body), row->col[COL_BODY])) {
        buf_set(&message->body, row->col[COL_BODY]);
        sound = false;
    }
    chain_walk(&message->chain, buf_span(&message->body), descriptor_labels(&message->md));
    if (row_has(row, ATTR_MASKED)) {
        damage(&row->place, "the message is masked, so its bytes are gone: use the stream that was "
                            "given to mqlog-mask");
        return UNPACK_DAMAGED;
    }
    if (row_has(row, ATTR_ERROR))
        return UNPACK_DAMAGED;
    if (row_has(row, ATTR_NODATA))
        return UNPACK_NO_DATA;
    if (sound && span_u64_or(length, UINT64_MAX) == message->body.len)
        return UNPACK_WHOLE;
    if (!sound)
        damage(&row->place, "the row's body or descriptor is malformed, so the stream was cut or "
                            "changed: make it again from the dump");
    else
        damage(&row->place, "the body has %zu bytes but length is %.*s: %s", message->body.len,
               SPAN_ARG(length.len ? length : SPAN("-")),
               message->body.len
                   ? "the stream was cut or changed"
                   : "use a stream that has its bodies, made without mqlog-decode -n");
    return UNPACK_DAMAGED;
}

enum unpack_result unpack_row_to_send(struct unpacked_row *message, const struct row *row)
{
    const enum unpack_result result = unpack_row(message, row);

    if (result != UNPACK_WHOLE || row->col[COL_TEXT].len == 0)
        return result;
    const struct labels labels = descriptor_labels(&message->md);
    struct content *content = &message->content;

    content_describe(content, buf_clear(&message->scratch), &labels, NO_SPAN,
                     buf_span(&message->body), true);
    if (span_equal(unescape_into(&message->scratch, row->col[COL_TEXT]), buf_span(&content->text)))
        return UNPACK_WHOLE;
    /* Streams of release 1.1.0 give the operations in an activity trace by number. */
    if (pcf_is_format(labels.format) && span_has(buf_span(&content->text), "MQIACF_OPERATION_ID="))
        return UNPACK_WHOLE;
    damage(&row->place,
           "the row's text is not what its body says%s%s: only the body is sent, so make any "
           "change there, and set text to -",
           content->warning.len ? ", or " : "", buf_string(&content->warning));
    return UNPACK_EDITED;
}

const char *missing_body_cause(const struct row *row)
{
    if (row_has(row, ATTR_MASKED))
        return "it is masked, so use the stream that was given to mqlog-mask";
    if (row->col[COL_BODY].len || row_has(row, ATTR_ERROR))
        return NULL;
    if (row_has(row, ATTR_NODATA))
        return "the dump has no data, so dump again without -d";
    return span_u64_or(row->col[COL_LENGTH], 0) > 0 ? "make it again without mqlog-decode -n"
                                                    : NULL;
}

void unpacked_row_free(struct unpacked_row *message)
{
    buf_free(&message->body);
    buf_free(&message->properties);
    buf_free(&message->scratch);
    content_free(&message->content);
}
