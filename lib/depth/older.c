#include "depth/older.h"

/* A queue's view. */
struct tally {
    int64_t shown;    /* how many older messages there must have been */
    int64_t put_back; /* those of them that a rollback has left for another get */
    bool is_purged;
};

/* A get or a compaction copy shows an older message, unless its put may be in unseen log. */
static void on_step(void *model, const struct step *step)
{
    const struct row_facts *facts = step->facts;
    const bool takes_one =
        step->operation &&
        (facts->op == OP_GET ? !step->stay : (facts->assumed & ASSUMED_COMPACTION) != 0);

    if (!step->queue || !(takes_one || facts->op == OP_PURGE))
        return;
    if (!step->queue->view)
        step->queue->view = memory_zeroed(1, sizeof(struct tally));
    struct tally *tally = step->queue->view;

    tally->is_purged |= facts->op == OP_PURGE;
    if (tally->is_purged || model_unseen(model, step->queue).puts)
        return;
    step->operation->is_marked = facts->op == OP_GET;
    if (tally->put_back)
        tally->put_back--;
    else
        tally->shown++;
}

/* A get whose outcome is not known may have been rolled back. */
static void on_operation_end(void *model, const struct operation *operation, enum outcome outcome,
                             const struct transaction *txn)
{
    (void)model;
    (void)txn;
    if (operation->is_marked && outcome != OUTCOME_COMMITTED)
        ((struct tally *)operation->queue->view)->put_back++;
}

static void add_to_model(void *model, struct row_facts *facts)
{
    model_add(model, facts);
}

void older_count(struct streams *streams, const struct log *log, older_found *found, void *context)
{
    struct model model = {.watcher = {.step = on_step, .operation_ends = on_operation_end}};
    const uint64_t mended = streams->mended;

    if (log->is_filtered)
        return;
    model.watcher.context = &model;
    model_learn_names(&model, log);
    log_read(streams, log, (struct facts_consumer){add_to_model, &model});
    model_finish(&model, log->why);
    streams->mended = mended; /* the next reading counts them again */
    LIST_EACH (queue, &model.queues.all, struct queue, link) {
        const struct tally *tally = queue->view;

        if (tally && tally->shown && !model_joins_fail(&model, queue))
            found(context, queue, tally->shown);
        free(queue->view);
    }
    free(model.no_queue.view);
    model_free(&model);
}
