/* Runs a log that has been gathered through a model. */
#include "model/model.h"

void model_learn_names(struct model *model, const struct log *log)
{
    model->is_filtered = log->is_filtered;
    model->has_broken_joins |= log->has_broken_joins;
    for (size_t i = 0; i < log->streams.count; i++) {
        MAP_EACH (pair, &log->streams.items[i]->names, void) {
            const bool is_purge = span_index(map_key(pair), '\t') != NOT_FOUND;
            struct row_facts facts = {.op = is_purge ? OP_PURGE : OP_OTHER, .queue = map_key(pair)};

            facts.qid = span_take_until(&facts.queue, is_purge ? '\t' : ' ');
            queues_find(&model->queues, &facts);
        }
    }
}

static void add_to_model(void *model, struct row_facts *facts)
{
    model_add(model, facts);
}

void model_replay(struct model *model, struct streams *streams, struct log *log)
{
    model_learn_names(model, log);
    log_read(streams, log, (struct facts_consumer){add_to_model, model});
    if (log->why == WHY_CUT && model->blind.why == WHY_FILTERED)
        log->why = WHY_FILTERED;
    model_finish(model, log->why);
    MAP_EACH (name, &model->queues.by_name, struct queue_name)
        if (name->is_shared)
            warning(NULL,
                    "several queues are called %.*s, which may only mean that their names are not "
                    "known: they are kept apart, and mqlog-records -c names them",
                    SPAN_ARG(map_key(name)));
}
