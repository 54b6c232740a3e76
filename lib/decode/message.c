#include "decode/message.h"

#include <inttypes.h>

#include "base/unicode.h"
#include "decode/header_checks.h"
#include "stream/escape.h"

/* A record without a time of its own takes the best that the message has, and says which. */
static void add_time(struct message_decoder *decoder, struct row *row, moment arrival)
{
    struct moment_text text;

    row_set_attr(row, ATTR_ARRIVAL, moment_format_exact(&text, arrival));
    if (row->col[COL_TIME].len)
        return;
    if (arrival != NO_MOMENT) {
        row->col[COL_TIME] = moment_format(&decoder->time_text, arrival);
        row_set_attr(row, ATTR_CLOCK, SPAN("arrival"));
    } else if (row->col[COL_PUTTIME].len) {
        row->col[COL_TIME] = row->col[COL_PUTTIME];
        row_assume(row, ASSUMED_PUTTIME);
    }
}

/* Escaping can triple a length, and a row must stay within what the next program reads. */
static bool text_fits(const struct message_decoder *decoder, const struct row *row,
                      struct span body)
{
    struct span text = buf_span(&decoder->content.text);
    size_t size = row->col[COL_ATTRS].len + 3 * body.len + text.len + KIB;

    for (size_t i = 0; size + 2 * text.len > ROW_LIMIT && size < ROW_LIMIT && i < text.len; i++)
        size += is_alnum(text.ptr[i]) || text.ptr[i] == ' ' ? 0 : 2;
    return size < ROW_LIMIT;
}

/*
 * `body` may be left empty where the content has no use for it. `is_whole` says that the queue
 * manager's own length vouches for it, so that a short header is the sender's and not a loss.
 */
static void add_content(struct message_decoder *decoder, struct row *row,
                        const struct labels *labels, struct span properties, struct span body,
                        bool is_whole)
{
    struct content *content = &decoder->content;

    content->may_be_cut = !is_whole;
    content_describe(content, buf_clear(&decoder->words), labels, properties, body,
                     decoder->payload == PAYLOAD_TEXT_AND_BODY);
    row_add_words(row, buf_span(&decoder->words));
    if (!text_fits(decoder, row, body)) {
        buf_clear(&content->text);
        buf_set(&content->warning, SPAN("the text would take the row past the limit of 640 MiB"));
    }
    row_set_text(row, buf_span(&content->text));
    if (content->is_cut && !row_has(row, ATTR_ERROR)) {
        damage(&row->place, "%s: the row has the fields that are there, and is marked with error=",
               buf_string(&content->warning));
        row_set_attr_bytes(row, ATTR_ERROR, buf_span(&content->warning));
    }
    if (content->warning.len && !row_has(row, ATTR_ERROR)) {
        warning(&row->place, "%s; the message's bytes are whole", buf_string(&content->warning));
        row_set_attr_bytes(row, ATTR_WARNING, buf_span(&content->warning));
    }
    row_assume(row, 0); /* `assumed` comes last */
}

#define MEND_THE_LAYOUT                                                                            \
    "if this MQ version has moved the fields, find them with mqlog-check, as CHECKING YOUR MQ "    \
    "VERSION in mqlog-runbooks(7) says"

/* Marks a message whose header may not have been read rightly, which keeps it from being replayed.
 */
static void add_assumptions(struct message_decoder *decoder, struct row *row,
                            const struct stored_image *image)
{
    const char *field = misplaced_field(image);

    if (!decoder->has_checked_layout &&
        (decoder->absent_field = layout_lacks(decoder->layout, !decoder->excuses_expiry)))
        warning(&row->place,
                "the layout has no %s, so every message gets assumed=layout, which holds it back "
                "from a replay; see mqlog-layout(5)",
                decoder->absent_field);
    decoder->has_checked_layout = true;
    if (!field && !row_has(row, ATTR_ERROR) && padding_is_suspect(image, decoder->length_record))
        field = "BodyLength";
    if (field)
        warning(&row->place,
                "%s seems to be out of place in the message's header, so the row has "
                "assumed=layout; " MEND_THE_LAYOUT,
                field);
    if (field || decoder->absent_field)
        row_assume(row, ASSUMED_LAYOUT);
    if (!layout_accepts(decoder->layout, image->stored->version)) {
        warning(&row->place,
                "the message's header has version %" PRIu32 ", which is not known, so the row has "
                "assumed=version; if its fields are right, put the line \"AcceptVersion %" PRIu32
                "\" in a layout file, and set MQLOG_LAYOUT to that file",
                image->stored->version, image->stored->version);
        row_assume(row, ASSUMED_VERSION);
    }
    decoder->length_record += image->stored->body_size && !field && !row_has(row, ATTR_ERROR);
}

static void add_header(struct message_decoder *decoder, struct row *row,
                       const struct stored_image *image)
{
    const struct stored *stored = image->stored;

    descriptor_to_row(&stored->md, row, &decoder->descriptor_text, buf_clear(&decoder->words));
    row_add_words(row, buf_span(&decoder->words));
    row->col[COL_LENGTH] = number_format(&decoder->length_text, stored->body_size);
    add_time(decoder, row, stored->arrival);
    add_assumptions(decoder, row, image);
}

/* What is left of a row's body. It is escaped if the row was read from a stream. */
struct data {
    struct span text;
    bool is_escaped;
};

/* Takes `count` bytes into `out`. Fails if they are not there, or that would split a character. */
static bool take_bytes(struct buf *out, struct data *data, size_t count)
{
    const size_t before = out->len;

    if (!data->is_escaped) {
        buf_add(out, span_first(data->text, count));
        data->text = span_from(data->text, count);
    } else if (!unescape_take(out, &data->text, count) ||
               (data->text.len && utf8_is_continuation(data->text.ptr[0]))) {
        return false;
    }
    return out->len - before == count;
}

bool message_decode_whole(struct message_decoder *decoder, struct row *row)
{
    struct data data = row->bytes.body.len ? (struct data){row->bytes.body, false}
                                           : (struct data){row->col[COL_BODY], true};
    struct buf *bytes = buf_clear(&decoder->bytes);
    struct stored stored;

    if (row_has(row, ATTR_ERROR) ||
        !take_bytes(bytes, &data, (size_t)decoder->layout->item[LAYOUT_HEADER_SIZE]) ||
        stored_read(&stored, buf_span(bytes), decoder->layout, decoder->order) ||
        !take_bytes(bytes, &data, stored.properties_size) ||
        (data.is_escaped ? unescaped_length(data.text) : data.text.len) != stored.body_size ||
        (row->op == OP_MSG && span_starts(data.text, SPAN(PROPERTIES_MARK))))
        return false;
    const struct labels labels = descriptor_labels(&stored.md);
    const struct span body = data.text;

    if (content_needs_body(&labels) && !take_bytes(bytes, &data, stored.body_size))
        return false;
    const struct span rest = span_from(buf_span(bytes), stored.header_size);

    add_header(decoder, row,
               &(struct stored_image){decoder->layout, &stored, buf_span(bytes), false});
    add_content(decoder, row, &labels, span_first(rest, stored.properties_size),
                span_from(rest, stored.properties_size), true);
    *(data.is_escaped ? &row->col[COL_BODY] : &row->bytes.body) = body;
    return true;
}

void message_decode_image(struct message_decoder *decoder, struct row *row, struct span image,
                          size_t intact)
{
    struct stored stored;
    const char *problem = stored_read(&stored, image, decoder->layout, decoder->order);
    const bool was_sound = !row_has(row, ATTR_ERROR);

    row_set_body(row, image);
    if (problem && (was_sound || image.len >= stored.header_size) && row->op != OP_PUTPART)
        damage(&row->place, "%s; " MEND_THE_LAYOUT, problem);
    if (problem && was_sound)
        row_set_attr_bytes(row, ATTR_ERROR, span_of(problem));
    if (problem || intact < stored.header_size)
        return;
    const struct span rest = span_from(image, stored.header_size);
    const struct stored_image whole = {decoder->layout, &stored, image,
                                       row->op == OP_MSG || row_has(row, ATTR_PARTS)};
    struct span body = span_part(rest, stored.properties_size, stored.body_size);

    if (image.len < stored_size(&stored) && was_sound) {
        damage(&row->place, "the message has %zu of its %zu bytes: get a fresh copy of the input",
               body.len, stored.body_size);
        row_set_attr_bytes(row, ATTR_ERROR, SPAN("the message is shorter than its header says"));
    }
    if (image.len >= stored_size(&stored) && was_sound && (problem = length_problem(&whole))) {
        damage(&row->place, "%s (%zu bytes for %zu); " MEND_THE_LAYOUT, problem, image.len,
               stored_size(&stored));
        row_set_attr_bytes(row, ATTR_ERROR, span_of(problem));
        body = span_from(rest, stored.properties_size);
        decoder->length_record--;
    }
    const struct labels labels = descriptor_labels(&stored.md);

    add_header(decoder, row, &whole);
    add_content(decoder, row, &labels, span_first(rest, stored.properties_size), body,
                !row_has(row, ATTR_ERROR));
    row_set_body(row, body);
}

struct span message_unescape(struct message_decoder *decoder, struct row *row)
{
    if (row->bytes.body.len)
        return row->bytes.body;
    if (!unescape_add(buf_clear(&decoder->bytes), row->col[COL_BODY])) {
        damage(&row->place, "the body has a %% without two hex digits, so the stream was cut or "
                            "changed: make it again from the dump");
        buf_set(&decoder->bytes, row->col[COL_BODY]);
        row_set_attr_bytes(row, ATTR_ERROR, SPAN("the body is malformed"));
    }
    return buf_span(&decoder->bytes);
}

void message_decode_plain(struct message_decoder *decoder, struct row *row)
{
    const struct span body = message_unescape(decoder, row);
    struct descriptor md;

    if (!descriptor_from_row(&md, row, &decoder->scratch) && !row_has(row, ATTR_ERROR)) {
        damage(&row->place, "the row's descriptor is malformed, so the stream was changed: make it "
                            "again from the dump");
        row_set_attr_bytes(row, ATTR_ERROR, SPAN("the descriptor is malformed"));
    }
    const struct labels labels = descriptor_labels(&md);

    row->col[COL_LENGTH] = number_format(&decoder->length_text, body.len);
    add_time(decoder, row, NO_MOMENT);
    add_content(decoder, row, &labels, NO_SPAN, body, false);
}

void message_decoder_free(struct message_decoder *decoder)
{
    buf_free(&decoder->words);
    buf_free(&decoder->bytes);
    buf_free(&decoder->scratch);
    content_free(&decoder->content);
}
