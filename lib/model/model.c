#include "model/parts.h"

/* Fills the step's outcome for a record that is a transaction of its own. */
static void settle_at_once(struct step *step)
{
    const struct row_facts *facts = step->facts;

    step->why = facts->lacks_more ? WHY_DAMAGE : facts->op == OP_ROLLBACK ? WHY_CHAIN : WHY_NONE;
    step->outcome = step->why ? OUTCOME_UNKNOWN : OUTCOME_COMMITTED;
}

static void add_record(struct model *model, struct step *step)
{
    const struct row_facts *facts = step->facts;
    struct operation operation = {NULL, step->queue, facts->pos, facts->op == OP_GET, false};

    unseen_look_for_hole(model, step);
    if (facts->xid.len)
        transactions_enter(model, step);
    else
        settle_at_once(step);
    unseen_weigh_record(model, step);

    if (facts->op == OP_PUT)
        stays_put(model, step);
    else if (facts->op == OP_GET)
        stays_get(model, step);
    else if (facts->op == OP_UNDO && step->txn && step->txn->outcome == OUTCOME_NONE)
        stays_undo(model, step);
    else if (facts->op == OP_TXNTABLE)
        transactions_read_table(model, facts);
    if ((facts->op == OP_PUT || facts->op == OP_GET) && step->outcome != OUTCOME_COMPACTION) {
        step->operation = step->txn ? ARRAY_PUSH(step->txn->operations) : &operation;
        operation.stay = step->stay;
        *step->operation = operation;
        if (step->stay)
            step->stay->holds++;
    }
    TELL(model, step, step);

    if (facts->op == OP_PURGE && step->queue)
        stays_purge(model, step->queue);
    if (step->txn)
        transactions_apply(model, step->txn, facts->op);
    else if (step->operation)
        stays_end_operation(model, step->operation, step->outcome, NULL);
    step->operation = NULL;
}

void model_add(struct model *model, const struct row_facts *facts)
{
    struct step step = {.facts = facts, .queue = queues_find(&model->queues, facts)};

    model->now = facts;
    TELL(model, before_row, facts);
    if (!step.queue && (facts->op == OP_PUT || facts->op == OP_MSG))
        step.queue = &model->no_queue;
    if (facts->op == OP_MSG) {
        stays_add_from_file(model, &step);
    } else if (facts->op == OP_INFLIGHT) {
        step.txn = earlier_recall_counts(model, facts);
        TELL(model, step, &step);
    } else {
        add_record(model, &step);
    }
    TELL(model, after_row, facts);
    model->now = NULL;
    if (facts->op == OP_PUT || facts->op == OP_GET || facts->op == OP_MSG)
        parking_make_room(model);
}

void model_finish(struct model *model, enum why why)
{
    unseen_weigh_the_end(model);
    transactions_finish(model, why);
    stays_finish(model, why);
}

void model_free(struct model *model)
{
    queues_free(&model->queues);
    hash_free(&model->by_slot);
    hash_free(&model->by_identity);
    parking_free(&model->parking);
    map_free(&model->by_put);
    map_free(&model->by_xid);
    spool_free(&model->outcomes);
}

/*
 * In a log that is read rightly no put finds its slot taken. Gets do find theirs empty, in a dump
 * that starts in mid-traffic, so those count only beside such puts.
 */
bool model_joins_fail(const struct model *model, const struct queue *queue)
{
    enum { TWICE = 2, OFTEN = 3 };

    if (model->has_broken_joins || (model->displaced >= TWICE && model->stray_gets >= TWICE))
        return true;
    return queue && queue->displaced &&
           (queue->stray_gets || (queue->displaced >= OFTEN && model->gets));
}
