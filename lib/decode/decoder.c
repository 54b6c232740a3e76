#include "decode/decoder.h"

#include "base/why.h"
#include "stream/digest.h"

/* The note on a waiting row: the piece that it stands for, or NULL if it is finished. */
typedef struct piece *note;

void decoder_open(struct decoder *decoder, struct row_consumer out, const struct layout *layout,
                  enum byte_order order, enum payload payload)
{
    *decoder = (struct decoder){
        .out = out,
        .message = {.layout = layout, .order = order, .payload = payload},
        .pieces = {.layout = layout, .order = order},
    };
    backlog_open(&decoder->waiting, sizeof(note), 3 * MIB);
}

static void send(struct decoder *decoder, struct row *row)
{
    if (decoder->message.payload == PAYLOAD_DIGEST)
        row_leave_out_body(row);
    passed_over_send(&decoder->passed, row);
    row_emit(&decoder->out, row);
}

static void report_unjoined(const struct row *row, const struct group *group)
{
    if (!group->message)
        damage(&row->place,
               "a Put Part has no Put Message record, so only a piece of this message is here: the "
               "dump may start or end inside it, so dump more of the log");
    else if (group->total && group->len > group->total + PART_HEADER_LEAST * group->part_headers)
        damage(&row->place,
               "the message's pieces do not add up to its length; if a part's header has another "
               "size in this MQ version, set PartHeaderSize in a layout file, see mqlog-layout(5)");
    else if (group->total)
        damage(&row->place,
               "the message has about %zu of its %zu stored bytes: a piece is missing, or the "
               "length is wrong; if the dump is whole, run mqlog-check on it",
               group->len, group->total);
}

/* `row` is that of the last piece. */
static void send_group(struct decoder *decoder, struct row *row, struct group *group)
{
    struct message_decoder *message = &decoder->message;
    const struct piece *first = group_first(group);
    struct number_text slot;

    row_drop(row, ATTR_INTACT);
    row_drop(row, ATTR_PREV);
    if (first->prev)
        row_set_number(row, ATTR_PREV, first->prev);
    if (group->count > 1) {
        row_set_number(row, ATTR_FIRST, first->pos);
        row_set_number(row, ATTR_PARTS, group->count);
    }
    if (group->count > 1 && group->logged)
        row_set_number(row, ATTR_LOGGED, group->logged);
    row_set_attr(row, ATTR_ERROR, buf_span(&group->error));
    if (group->error.len == 0 && !group->is_whole && (group->total || !group->message)) {
        report_unjoined(row, group);
        row_set_attr_bytes(row, ATTR_ERROR,
                           SPAN("pieces of the message are missing or do not add up"));
        row_set_attr(row, ATTR_UNJOINED, SPAN("yes"));
    }
    if (group->message && row->op != OP_PUT) {
        row_set_op(row, OP_PUT);
        row->col[COL_SLOT] =
            group->message->slot == NO_SLOT ? NO_SPAN : number_format(&slot, group->message->slot);
    }
    row_assume(row, group->is_order_assumed ? ASSUMED_ORDER : 0);
    pieces_assemble(&decoder->pieces, group, &message->bytes);
    message_decode_image(message, row, buf_span(&message->bytes),
                         group->head ? group->head->intact : 0);
    send(decoder, row);
    pieces_drop(&decoder->pieces, group);
}

static void drain(struct decoder *decoder)
{
    struct row *row = &decoder->row;
    note piece;

    while (backlog_peek(&decoder->waiting, &piece)) {
        const bool is_last = piece && piece == group_last(piece->group);

        if (is_last && !piece->group->is_settled)
            return;
        backlog_pop(&decoder->waiting, row);
        if (piece)
            piece->group->logged += row_number(row, ATTR_LRECSIZE);
        if (!piece) {
            send(decoder, row);
        } else if (is_last) {
            send_group(decoder, row, piece->group);
        } else {
            passed_over_drop(&decoder->passed, row, piece->len);
        }
    }
}

static void add_piece(struct decoder *decoder, struct row *row)
{
    note piece = pieces_add(&decoder->pieces, row, message_unescape(&decoder->message, row));

    row_set_body(row, NO_SPAN);
    backlog_push(&decoder->waiting, row, &piece);
}

static void decode_stored_alone(struct message_decoder *message, struct row *row)
{
    const struct span image = message_unescape(message, row);

    message_decode_image(message, row, image, image.len);
}

/* False if the row is a piece, which has to wait. */
static bool decode_now(struct decoder *decoder, struct row *row)
{
    const bool has_descriptor = span_is(row_attr(row, ATTR_RAW), RAW_MESSAGE);

    row_drop(row, ATTR_RAW);
    if (row_has(row, ATTR_NODATA) && !decoder->told_of_no_data) {
        notify_symptom(&why_no_data, SEVERITY_CAUTION, &row->place,
                       "the dump has no message data, as after dmpmqlog -d");
        decoder->told_of_no_data = true;
    }
    if (row->op == OP_MSG) {
        if (has_descriptor)
            message_decode_plain(&decoder->message, row);
        else if (!message_decode_whole(&decoder->message, row))
            decode_stored_alone(&decoder->message, row);
    } else if ((row->op == OP_PUT || row->op == OP_PUTPART) && !row_has(row, ATTR_NODATA)) {
        return row->op == OP_PUT && !pieces_expect(&decoder->pieces, row) &&
               message_decode_whole(&decoder->message, row);
    }
    return true;
}

/* Pieces are joined only within one run of a log: rising LSNs of one queue manager. */
static void notice_new_run(struct decoder *decoder, const struct row *row)
{
    const struct span qmgr = row_attr(row, ATTR_QMGR);
    const bool is_other_qmgr =
        qmgr.len && decoder->qmgr.len && !span_equal(qmgr, buf_span(&decoder->qmgr));

    if (is_other_qmgr || (decoder->last_pos && row->pos <= decoder->last_pos)) {
        const struct message_decoder options = decoder->message;
        const struct extents extents = decoder->passed.extents; /* the new run's header has come */

        decoder_finish(decoder);
        decoder_open(decoder, decoder->out, options.layout, options.order, options.payload);
        decoder->passed.extents = extents;
    }
    if (decoder->qmgr.len == 0 && qmgr.len)
        buf_set(&decoder->qmgr, qmgr);
    decoder->last_pos = row->pos;
}

void decoder_add(struct decoder *decoder, struct row *row)
{
    note none = NULL;

    if (row_is_log_record(row))
        notice_new_run(decoder, row);
    passed_over_read(&decoder->passed, row);
    pieces_pass(&decoder->pieces, row);
    drain(decoder);
    if (row_has(row, ATTR_RAW) && !decode_now(decoder, row)) {
        add_piece(decoder, row);
        drain(decoder);
    } else if (backlog_is_empty(&decoder->waiting)) {
        send(decoder, row);
    } else {
        backlog_push(&decoder->waiting, row, &none);
    }
}

void decoder_finish(struct decoder *decoder)
{
    pieces_pass(&decoder->pieces, NULL);
    drain(decoder);
    pieces_free(&decoder->pieces);
    message_decoder_free(&decoder->message);
    backlog_free(&decoder->waiting);
    row_free(&decoder->row);
    buf_free(&decoder->qmgr);
}
