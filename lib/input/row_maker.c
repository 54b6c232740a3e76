#include "input/row_maker.h"

struct row *row_maker_start(struct row_maker *maker, enum op op, uint64_t pos, struct span raw,
                            struct span qmgr)
{
    row_start(&maker->row, op, pos, &maker->pos_text);
    attrs_add_escaped(buf_clear(&maker->attrs), ATTR_RAW, raw);
    attrs_add_bytes(&maker->attrs, ATTR_QMGR, maker->qmgr.len ? maker->qmgr : qmgr);
    return &maker->row;
}

void row_maker_send(struct row_maker *maker, const char *file, struct flaw flaw)
{
    struct row *row = &maker->row;

    if (flaw.what) {
        damage(&(struct place){file, flaw.line, row->col[COL_LSN].len ? row->pos : 0},
               "%s; the row has error=, so get a fresh copy of this part if it matters", flaw.what);
        attrs_add_bytes(&maker->attrs, ATTR_ERROR, span_of(flaw.what));
    }
    row->col[COL_ATTRS] = buf_span(&maker->attrs);
    row_emit(&maker->out, row);
}

void row_maker_send_message(struct row_maker *maker, const char *file,
                            const struct plain_message *message)
{
    struct row *row =
        row_maker_start(maker, OP_MSG, ++maker->messages, SPAN(RAW_MESSAGE), message->qmgr);
    struct descriptor_text text;

    descriptor_to_row(&message->md, row, &text, &maker->attrs);
    attrs_add_escaped(&maker->attrs, ATTR_DOUBT, span_of(message->doubt));
    row_set_bytes(row, COL_QUEUE, message->queue);
    row_set_bytes(row, COL_BODY, message->body);
    row_maker_send(maker, file, message->flaw);
}

void row_maker_free(struct row_maker *maker)
{
    buf_free(&maker->attrs);
    map_free(&maker->catalogue.queues);
    free(maker->vocabulary.added.items);
}
