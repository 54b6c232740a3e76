#include "input/row_maker.h"

#include "base/why.h"

struct row *row_maker_start(struct row_maker *maker, enum op op, uint64_t pos, struct span raw,
                            struct span qmgr)
{
    struct row *row = &maker->row;

    row_start(row, op, pos, &maker->pos_text);
    row_set_attr(row, ATTR_RAW, raw);
    row_set_attr_bytes(row, ATTR_QMGR, maker->qmgr.len ? maker->qmgr : qmgr);
    return row;
}

void row_maker_send(struct row_maker *maker, const char *file, struct flaw flaw)
{
    struct row *row = &maker->row;

    row->place = (struct place){file, flaw.line, row->col[COL_LSN].len ? row->pos : 0};
    if (flaw.what) {
        notify_symptom(&why_texts[WHY_DAMAGE], SEVERITY_DAMAGE, &row->place,
                       "%s, so its row is marked with error=", flaw.what);
        row_set_attr_bytes(row, ATTR_ERROR, span_of(flaw.what));
    }
    row_emit(&maker->out, row);
}

void row_maker_send_message(struct row_maker *maker, const char *file,
                            const struct plain_message *message)
{
    struct row *row =
        row_maker_start(maker, OP_MSG, ++maker->messages, SPAN(RAW_MESSAGE), message->qmgr);
    struct descriptor_text text;

    descriptor_to_row(&message->md, row, &text, buf_clear(&maker->words));
    row_add_words(row, buf_span(&maker->words));
    row_add_words(row, message->properties);
    row_doubt(row, message->doubts);
    row_set_name(row, COL_QUEUE, message->queue);
    row_set_body(row, message->body);
    row_maker_send(maker, file, message->flaw);
}

void row_maker_free(struct row_maker *maker)
{
    row_free(&maker->row);
    buf_free(&maker->words);
    map_free(&maker->catalogue.queues);
    vocabulary_free(&maker->vocabulary);
}
