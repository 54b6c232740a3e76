#include "depth/older.h"

/* A queue's view. */
struct older_count {
    int64_t shown;    /* how many older messages there must have been */
    int64_t put_back; /* those of them that a rollback has left for another get */
    bool is_purged;
};

struct counter {
    const struct model *model;
    ARRAY(struct queue *) queues; /* those that have a count, in the order met */
};

/* A get or a compaction copy shows an older message, unless its put may be in unseen log. */
static void on_step(void *context, const struct step *step)
{
    struct counter *counter = context;
    const struct row_facts *facts = step->facts;
    const bool takes_one =
        step->operation &&
        (facts->op == OP_GET ? !step->stay : (facts->assumed & ASSUMED_COMPACTION) != 0);

    if (!step->queue || !(takes_one || facts->op == OP_PURGE))
        return;
    if (!step->queue->view) {
        step->queue->view = memory_zeroed(1, sizeof(struct older_count));
        *ARRAY_PUSH(counter->queues) = step->queue;
    }
    struct older_count *count = step->queue->view;

    count->is_purged |= facts->op == OP_PURGE;
    if (count->is_purged || model_unseen(counter->model, step->queue).puts)
        return;
    step->operation->is_marked = facts->op == OP_GET;
    if (count->put_back)
        count->put_back--;
    else
        count->shown++;
}

/* A get whose outcome is not known may have been rolled back. */
static void on_operation_end(void *context, const struct operation *operation, enum outcome outcome,
                             const struct transaction *txn)
{
    (void)context;
    (void)txn;
    if (operation->is_marked && outcome != OUTCOME_COMMITTED)
        ((struct older_count *)operation->queue->view)->put_back++;
}

void older_count(struct model *model, struct streams *streams, struct log *log, older_found *found,
                 void *context)
{
    struct counter counter = {.model = model};

    model->watcher = (struct model_watcher){
        .step = on_step, .operation_ends = on_operation_end, .context = &counter};
    model_replay(model, streams, log);
    for (size_t i = 0; i < counter.queues.count; i++) {
        struct queue *queue = counter.queues.items[i];
        const struct older_count *count = queue->view;

        if (count->shown && !model_joins_fail(model, queue))
            found(context, queue, count->shown);
        free(queue->view);
    }
    free(counter.queues.items);
    model_start_again(model);
}
