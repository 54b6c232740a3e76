#include "ledger/annotate.h"

void annotate_queue(struct row *row, const struct queue *queue)
{
    if (!queue || !queue->name ||
        (row->col[COL_QUEUE].len && !queue_is_unnamed(row->col[COL_QUEUE])))
        return;
    row->col[COL_QUEUE] = queue_label(queue);
    row_set_attr(row, ATTR_QID, span_from(queue->unnamed, strlen("qid:")));
}

void annotate_outcome(struct row *row, enum outcome outcome, enum why why)
{
    if (outcome == row->outcome)
        return;
    if (row->outcome == OUTCOME_COMPACTION) {
        row_retract(row, ASSUMED_COMPACTION);
        row_drop(row, ATTR_PUT);
    }
    row_set_outcome(row, outcome);
    row_set_attr(row, ATTR_WHY, why_word(why));
}

void annotate_message(struct row *row, struct row_texts *texts, uint64_t put_pos,
                      const struct message_ids *ids, uint32_t length)
{
    if (row->pos == put_pos || row_number(row, ATTR_PUT) == put_pos)
        return;
    row_set_number(row, ATTR_PUT, put_pos);
    if (row->op != OP_GET) {
        row_assume(row, ASSUMED_COMPACTION);
        return;
    }
    row->col[COL_MSGID] = id_format(texts->ids[0], ids->msgid);
    row->col[COL_CORRELID] = id_format(texts->ids[1], ids->correlid);
    row->col[COL_GROUPID] = id_format(texts->ids[2], ids->groupid);
    row->col[COL_LENGTH] =
        length == NO_BODY_LENGTH ? NO_SPAN : number_format(&texts->length, length);
}
