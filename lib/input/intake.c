#include "input/intake.h"

struct row *intake_start(struct intake *intake, enum op op, uint64_t pos, struct span raw,
                         struct span qmgr)
{
    row_start(&intake->row, op, pos, &intake->pos_text);
    attrs_add_escaped(buf_clear(&intake->attrs), ATTR_RAW, raw);
    attrs_add_bytes(&intake->attrs, ATTR_QMGR, intake->qmgr.len ? intake->qmgr : qmgr);
    return &intake->row;
}

void intake_send(struct intake *intake, const char *file, struct flaw flaw)
{
    struct row *row = &intake->row;

    if (flaw.what) {
        damage(&(struct place){file, flaw.line, row->col[COL_LSN].len ? row->pos : 0},
               "%s; the row has error=, so get a fresh copy of this part if it matters", flaw.what);
        attrs_add_bytes(&intake->attrs, ATTR_ERROR, span_of(flaw.what));
    }
    row->col[COL_ATTRS] = buf_span(&intake->attrs);
    row_emit(&intake->out, row);
}

void intake_send_message(struct intake *intake, const char *file,
                         const struct plain_message *message)
{
    struct row *row =
        intake_start(intake, OP_MSG, ++intake->messages, SPAN(RAW_MESSAGE), message->qmgr);
    struct descriptor_text text;

    descriptor_to_row(&message->md, row, &text, &intake->attrs);
    attrs_add_escaped(&intake->attrs, ATTR_DOUBT, span_of(message->doubt));
    row_set_bytes(row, COL_QUEUE, message->queue);
    row_set_bytes(row, COL_BODY, message->body);
    intake_send(intake, file, message->flaw);
}

bool intake_yields(struct source *source, struct span line, enum input_kind own)
{
    const enum input_kind kind = kind_of_opening(line);

    if (kind == INPUT_UNKNOWN || kind == own)
        return false;
    source_unread(source);
    return true;
}

void intake_free(struct intake *intake)
{
    buf_free(&intake->attrs);
}
