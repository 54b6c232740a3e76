/* Decides which queue a record is about, from the name and the Qid that it gives. */
#include "model/queues.h"

#include "base/memory.h"

/* `entry` is the Qid's place in `by_qid`. */
static void give_qid(struct queues *queues, struct queue *queue, struct queue **entry)
{
    if (queue->qid_label.len == 0)
        list_remove(&queues->without_qid, &queue->in_without_qid);
    *entry = queue;
    queue->qid_label = map_key(entry);
}

struct queue *queues_add(struct queues *queues, struct span qid_label)
{
    struct queue *queue = memory_zeroed(1, sizeof *queue);

    list_append(&queues->all, &queue->link);
    list_append(&queues->without_qid, &queue->in_without_qid);
    if (qid_label.len)
        give_qid(queues, queue, map_obtain(&queues->by_qid, qid_label, sizeof(struct queue *)));
    return queue;
}

/*
 * Whether `newer` may be `older` deleted and defined again. Such a queue keeps the hash in its Qid,
 * which is made from the name.
 */
static bool may_share_a_name(const struct queue *older, const struct queue *newer)
{
    const size_t hash_len = span_index(older->qid_label, '.') + 1;

    return older->is_deleted ||
           span_starts(newer->qid_label, span_first(older->qid_label, hash_len));
}

/*
 * Notes that a record has called the queue by this name. Some translations of dmpmqlog say "not
 * known" in one word, which looks like a name until two queues have it.
 */
static void give_name(struct queue *queue, struct queue_name *name, enum op op)
{
    if (name->queue && op == OP_PURGE) {
        name->queue->is_deleted |= name->queue == queue;
    } else {
        if (name->queue && name->queue != queue && !may_share_a_name(name->queue, queue))
            name->is_shared = true;
        name->queue = queue;
    }
    if (!queue->name || (queue->name->is_shared && !name->is_shared))
        queue->name = name;
}

/* Whether `queue` was deleted, and its Qid now comes with a new name and so is another queue's. */
static bool is_reused(const struct queue *queue, const struct queue_name *name)
{
    return queue->is_deleted && name && !name->queue && queue->name && !queue->name->is_shared;
}

struct queue *queues_find(struct queues *queues, const struct row_facts *facts)
{
    struct queue_name *name = NULL;
    struct queue **entry = NULL, *queue;

    if (facts->qid.len) {
        buf_set(&queues->key, SPAN("qid:"));
        buf_add(&queues->key, facts->qid);
        entry = map_obtain(&queues->by_qid, buf_span(&queues->key), sizeof(struct queue *));
    }
    if (facts->queue.len)
        name = map_obtain(&queues->by_name, facts->queue, sizeof *name);
    struct queue *const named = name ? name->queue : NULL;
    const bool both_agree = entry && named && span_equal(named->qid_label, map_key(entry));

    if (!both_agree && entry && *entry && !is_reused(*entry, name))
        queue = *entry;
    else if (named && (both_agree || !entry || named->qid_label.len == 0))
        queue = named;
    else if (name || entry)
        queue = queues_add(queues, NO_SPAN);
    else
        return NULL;
    if (entry)
        give_qid(queues, queue, entry);
    if (name)
        give_name(queue, name, facts->op);
    return queue;
}

void queues_learn_names(struct queues *queues, const struct log *log)
{
    for (size_t i = 0; i < log->streams.count; i++) {
        MAP_EACH (pair, &log->streams.items[i]->names, void) {
            const bool is_purge = span_index(map_key(pair), '\t') != NOT_FOUND;
            struct row_facts facts = {.op = is_purge ? OP_PURGE : OP_OTHER, .queue = map_key(pair)};

            facts.qid = span_take_until(&facts.queue, is_purge ? '\t' : ' ');
            queues_find(queues, &facts);
        }
    }
}

bool queues_have_one_like(const struct queues *queues, const struct queue *queue)
{
    return queue->qid_label.len ? map_find(&queues->by_qid, queue->qid_label) != NULL
                                : map_find(&queues->by_name, queue_label(queue)) != NULL;
}

void queue_free(struct queue *queue)
{
    free(queue->suspects.items);
    buf_free(&queue->emptied);
}

void queues_free(struct queues *queues)
{
    for (struct link *link = queues->all.first, *next; link; link = next) {
        next = link->next;
        queue_free(OWNER(link, struct queue, link));
        free(OWNER(link, struct queue, link));
    }
    map_free(&queues->by_qid);
    map_free(&queues->by_name);
    buf_free(&queues->key);
    queues->all = queues->without_qid = (struct list){0};
}
