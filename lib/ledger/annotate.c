/*
 * A key is moved to the end of `attrs` each time it is set. So every key is set afresh and in one
 * order, and a row comes out the same whether or not it had been annotated before.
 */
#include "ledger/annotate.h"

void annotation_of(struct annotation *found, const struct step *step)
{
    const struct row_facts *facts = step->facts;
    const struct stay *stay = step->stay;
    const enum op op = facts->op;

    memset(found, 0, sizeof *found); /* the padding goes to a spool too */
    found->queue = step->queue;
    found->txn = step->txn ? step->txn->id : facts->first;
    found->gap = step->follows_gap ? step->gap.distance : 0;
    found->is_first = step->gap.distance == 0;
    found->displaced = step->displaced;
    found->is_trusted = facts->earlier.is_trusted;
    if (stay && stay->put_pos != facts->pos) {
        found->put_pos = stay->put_pos;
        found->ids = stay->ids;
        found->length = stay->length;
        found->is_unsure = op == OP_GET && stay->is_unsure;
    }
    if (step->txn && (op == OP_PREPARE || op == OP_COMMIT || op == OP_ROLLBACK)) {
        found->has_counts = true;
        found->puts = step->txn->puts;
        found->gets = step->txn->gets;
    }
}

void annotate_queue(struct row *row, const struct queue *queue)
{
    if (!queue || !queue->name ||
        (row->col[COL_QUEUE].len && !queue_is_unnamed(row->col[COL_QUEUE])))
        return;
    row->col[COL_QUEUE] = queue_label(queue);
    row_set_attr(row, ATTR_QID, span_from(queue->qid_label, strlen("qid:")));
}

static void set_or_drop(struct row *row, enum attr attr, uint64_t value)
{
    if (value)
        row_set_number(row, attr, value);
    else
        row_drop(row, attr);
}

/* Keeps a higher count from an earlier run, which may have seen more of the transaction. */
static void set_count(struct row *row, enum attr attr, uint64_t count)
{
    const uint64_t before = row_number(row, attr);

    row_set_number(row, attr, count > before ? count : before);
}

/* Ties a get, or a compaction copy, to the put of its message. */
static void annotate_message(struct row *row, struct row_texts *texts,
                             const struct annotation *found)
{
    row_set_number(row, ATTR_PUT, found->put_pos);
    if (row->op != OP_GET) {
        row_assume(row, ASSUMED_COMPACTION);
        return;
    }
    row->col[COL_MSGID] = id_format(texts->ids[0], found->ids.msgid);
    row->col[COL_CORRELID] = id_format(texts->ids[1], found->ids.correlid);
    row->col[COL_GROUPID] = id_format(texts->ids[2], found->ids.groupid);
    row->col[COL_LENGTH] =
        found->length == NO_BODY_LENGTH ? NO_SPAN : number_format(&texts->length, found->length);
}

void annotate_step(struct row *row, struct row_texts *texts, const struct annotation *found)
{
    row->col[COL_TXN] = txn_format(&texts->txn, found->txn);
    annotate_queue(row, found->queue);
    if (found->gap || !(found->is_trusted || found->is_first))
        set_or_drop(row, ATTR_GAP, found->gap);
    if (found->put_pos && (!found->is_trusted || found->put_pos != row_number(row, ATTR_PUT)))
        annotate_message(row, texts, found);
    if (found->is_trusted)
        return;
    if (found->is_unsure)
        row_assume(row, ASSUMED_GAP);
    else if (found->put_pos)
        row_retract(row, ASSUMED_GAP);
    set_or_drop(row, ATTR_DISPLACED, found->displaced);
    if (found->has_counts) {
        set_count(row, ATTR_PUTS, found->puts);
        set_count(row, ATTR_GETS, found->gets);
    }
}

void annotate_time(struct row *row, struct row_texts *texts, const struct timing *timing,
                   bool is_from_clock)
{
    const bool is_puttime = (timing->assumed & ASSUMED_PUTTIME) != 0;

    if (is_from_clock) {
        row->col[COL_TIME] = moment_format(&texts->time, timing->window.from);
        row_set_attr(row, ATTR_CLOCK,
                     timing->is_estimated || is_puttime ? NO_SPAN : SPAN("arrival"));
        if (!timing->is_estimated)
            row_drop(row, ATTR_UNTIL);
        else if (timing->window.until == NO_MOMENT)
            row_set_attr(row, ATTR_UNTIL, SPAN("end"));
        else
            row_set_time(row, ATTR_UNTIL, timing->window.until);
    }
    if (!is_puttime)
        row_retract(row, ASSUMED_PUTTIME);
    row_assume(row, timing->assumed);
}

void annotate_outcome(struct row *row, enum outcome outcome, enum why why)
{
    if (outcome == row->outcome && !row_has(row, ATTR_WHY))
        return;
    if (row->outcome == OUTCOME_COMPACTION)
        row_drop(row, ATTR_PUT);
    row_set_outcome(row, outcome);
    row_set_attr(row, ATTR_WHY, why_word(why));
}

void make_inflight_row(struct row *row, struct row_texts *texts, uint64_t pos, struct span qmgr,
                       const struct transaction *txn)
{
    row_start(row, OP_INFLIGHT, pos, &texts->pos);
    row->col[COL_TXN] = txn_format(&texts->txn, txn->id);
    row->col[COL_XID] = transaction_xid(txn);
    row_set_outcome(row, txn->outcome);
    row_set_attr(row, ATTR_QMGR, qmgr);
    row_set_number(row, ATTR_PREV, txn->last_pos);
    row_set_number(row, ATTR_PUTS, txn->puts);
    row_set_number(row, ATTR_GETS, txn->gets);
}

void make_total_row(struct row *row, struct row_texts *texts, uint64_t pos, struct span qmgr,
                    uint64_t rows, enum why why, const struct model *model)
{
    row_start(row, OP_TOTAL, pos, &texts->pos);
    row_set_attr(row, ATTR_QMGR, qmgr);
    row_set_number(row, ATTR_ROWS, rows);
    row_set_attr(row, ATTR_PARTIAL, why ? SPAN("yes") : NO_SPAN);
    row_set_attr(row, ATTR_WHY, why_word(why));
    if (model->has_broken_joins || (why != WHY_FILTERED && model_joins_fail(model, NULL)))
        row_set_attr(row, ATTR_JOINS, SPAN("broken"));
}
