/* The model's entry points. Each row is handed to the parts in model/parts.h, in a fixed order. */
#include "model/parts.h"

/* A record outside syncpoint is a transaction of its own, so its outcome is known at once. */
static void settle_at_once(struct step *step)
{
    const struct row_facts *facts = step->facts;

    step->why = facts->lacks_more ? WHY_DAMAGE : facts->op == OP_ROLLBACK ? WHY_CHAIN : WHY_NONE;
    step->outcome = step->why ? OUTCOME_UNKNOWN : OUTCOME_COMMITTED;
}

/* Tells the parts what the record does to stays and to the list of open transactions. */
static void apply_record(struct model *model, struct step *step)
{
    const struct row_facts *facts = step->facts;

    if (facts->op == OP_PUT)
        stays_put(model, step);
    else if (facts->op == OP_GET)
        stays_get(model, step);
    else if (facts->op == OP_UNDO && step->txn && step->txn->outcome == OUTCOME_NONE)
        stays_undo(model, step);
    else if (facts->op == OP_TXNTABLE)
        transactions_read_table(model, facts);
}

/* A put or get is kept with its transaction. Outside syncpoint it is kept in `own_room`. */
static void begin_operation(struct step *step, struct operation *own_room)
{
    step->operation = step->txn ? ARRAY_PUSH(step->txn->operations) : own_room;
    *step->operation = (struct operation){.stay = step->stay,
                                          .queue = step->queue,
                                          .pos = step->facts->pos,
                                          .slot = step->facts->slot,
                                          .is_get = step->facts->op == OP_GET};
    if (step->stay)
        step->stay->open_operations++;
}

static void add_record(struct model *model, struct step *step)
{
    const struct row_facts *facts = step->facts;
    struct operation outside_syncpoint;

    unseen_look_for_hole(model, step);
    if (facts->op == OP_CHECKPOINT)
        model->checkpoint_pos = facts->pos;
    if (facts->xid.len)
        transactions_enter(model, step);
    else
        settle_at_once(step);
    unseen_weigh_record(model, step);
    apply_record(model, step);
    if ((facts->op == OP_PUT || facts->op == OP_GET) && step->outcome != OUTCOME_COMPACTION)
        begin_operation(step, &outside_syncpoint);
    TELL(model, step, step);

    /* Only now may the record end anything, since that frees stays which the step points at. */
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

    if (facts->op == OP_HEADER) {
        TELL(model, step, &step);
        return;
    }
    if (step.queue &&
        (facts->has_joins_key || (map_count(&model->hindsight.broken) &&
                                  map_find(&model->hindsight.broken, queue_key(step.queue)))))
        step.queue->has_broken_joins = true;
    model->now = facts;
    TELL(model, before_row, facts);
    if (!step.queue && (facts->op == OP_PUT || facts->op == OP_MSG))
        step.queue = &model->no_queue;
    if (facts->op == OP_MSG) {
        stays_add_from_file(model, &step);
    } else if (facts->op == OP_INFLIGHT) {
        earlier_recall_counts(model, facts);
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
    if (spacing_doubts_the_end(&model->spacing))
        unseen_add(&model->blind, LSN_GAP, model->spacing.last.pos + 1, WHY_HOLE);
    transactions_finish(model, why);
    stays_finish(model, why);
}

static void add_facts(void *model, struct row_facts *facts)
{
    model_add(model, facts);
}

void model_add_log(struct model *model, struct streams *streams, struct log *log)
{
    model->has_broken_joins = log->has_broken_joins;
    queues_learn_names(&model->queues, log);
    log_read(streams, log, (struct facts_consumer){add_facts, model});
}

void model_replay(struct model *model, struct streams *streams, struct log *log)
{
    model_add_log(model, streams, log);
    if (log->why == WHY_CUT && model->blind.why == WHY_FILTERED)
        log->why = WHY_FILTERED;
    model_finish(model, log->why);
    MAP_EACH (name, &model->queues.by_name, struct queue_name)
        if (name->is_shared && !model->is_quiet)
            warning(NULL,
                    "several queues are called %.*s, which may only mean that their names are not "
                    "known: they are kept apart; to name them, read the dump with mqlog-records -c "
                    "QMQMOBJCAT",
                    SPAN_ARG(map_key(name)));
}

void model_start_again(struct model *model)
{
    struct model fresh = {
        .watcher = model->watcher, .is_quiet = true, .hindsight = model->hindsight};

    LIST_EACH (queue, &model->queues.all, struct queue, link)
        if (model_joins_fail(model, queue))
            map_obtain(&fresh.hindsight.broken, queue_key(queue), 0);
    fresh.spacing.paging = fresh.hindsight.paging;
    spool_free(&fresh.hindsight.outcomes);
    fresh.hindsight.outcomes = model->outcomes;
    fresh.hindsight.matters = false;
    model->hindsight = (struct hindsight){0};
    model->outcomes = (struct spool){0};
    model_free(model);
    *model = fresh;
}

void model_free(struct model *model)
{
    queues_free(&model->queues);
    queue_free(&model->no_queue);
    hash_free(&model->by_slot);
    hash_free(&model->by_identity);
    parking_free(&model->parking);
    map_free(&model->by_put);
    map_free(&model->look_alikes);
    map_free(&model->by_xid);
    map_free(&model->hindsight.types);
    map_free(&model->hindsight.copies);
    map_free(&model->hindsight.broken);
    spool_free(&model->hindsight.outcomes);
    spool_free(&model->outcomes);
}
