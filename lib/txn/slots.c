#include "txn/slots.h"

#include "base/memory.h"

static struct slot_queue **entry_of_qid(struct slots *slots, struct span qid)
{
    char key[64] = "qid:";

    span_store(key + strlen(key), sizeof key - strlen(key), qid);
    return map_obtain(&slots->queue_names, span_of(key), sizeof(struct slot_queue *));
}

/* Chunks dumped with and without the object catalogue call one queue by two names. */
struct slot_queue *slots_queue(struct slots *slots, const struct row *row)
{
    const struct span name = row->col[COL_QUEUE];

    if (name.len == 0)
        return NULL;
    struct slot_queue **entry = map_obtain(&slots->queue_names, name, sizeof(struct slot_queue *));

    if (*entry)
        return *entry;
    struct slot_queue **alias =
        row_has(row, ATTR_QID) ? entry_of_qid(slots, row_attr(row, ATTR_QID)) : entry;

    *entry = *alias && !(*alias)->is_named ? *alias : map_add(&slots->queues, name, sizeof **entry);
    (*entry)->is_named = !queue_is_unnamed(name);
    *alias = *entry;
    return *entry;
}

static uint64_t slot_hash(const struct slot_queue *queue, uint32_t slot)
{
    return hash_mix(hash_mix(0, (uintptr_t)queue), slot);
}

/* The arrival time is left out, since a copy that lacks it still matches. */
static uint64_t identity_hash(const struct slot_queue *queue, const struct queued *message)
{
    return hash_mix(hash_bytes(span_at(&message->identity, offsetof(struct identity, arrival))),
                    (uintptr_t)queue);
}

struct queued *slots_find(const struct slots *slots, const struct slot_queue *queue, uint32_t slot)
{
    struct hash_node *node = hash_first(&slots->by_slot, slot_hash(queue, slot));

    for (; node; node = hash_next(node)) {
        struct queued *message = OWNER(node, struct queued, by_slot);

        if (message->queue == queue && message->slot == slot)
            return message;
    }
    return NULL;
}

void queued_read(struct queued *message, const struct row *row)
{
    struct identity *identity = &message->identity;

    *message = (struct queued){
        .put_pos = row->pos, .length = (uint32_t)span_u64_or(row->col[COL_LENGTH], NO_BODY_LENGTH)};
    id_parse(identity->msgid, row->col[COL_MSGID]);
    id_parse(identity->correlid, row->col[COL_CORRELID]);
    id_parse(identity->groupid, row->col[COL_GROUPID]);
    identity->put_time = moment_parse(row->col[COL_PUTTIME]);
    identity->arrival = moment_parse(row_attr(row, ATTR_ARRIVAL));
}

static bool is_copy_of(const struct queued *copy, const struct queued *message)
{
    const struct identity *a = &copy->identity, *b = &message->identity;

    return memcmp(a, b, offsetof(struct identity, arrival)) == 0 &&
           copy->length == message->length &&
           (a->arrival == b->arrival || a->arrival == NO_MOMENT || b->arrival == NO_MOMENT);
}

struct queued *slots_find_original(const struct slots *slots, const struct slot_queue *queue,
                                   const struct queued *copy)
{
    enum { TWINS_LOOKED_AT = 64 };
    struct hash_node *node = hash_first(&slots->by_identity, identity_hash(queue, copy));
    struct queued *found = NULL;

    for (int i = 0; node && i < TWINS_LOOKED_AT; i++, node = hash_next(node)) {
        struct queued *message = OWNER(node, struct queued, by_identity);

        if (message->queue == queue && is_copy_of(copy, message) &&
            (!found || found->has_moved >= message->has_moved))
            found = message;
    }
    return found;
}

struct queued *slots_put(struct slots *slots, struct slot_queue *queue, uint32_t slot,
                         const struct queued *message)
{
    struct queued *copy = memory_resize(NULL, sizeof *copy);

    *copy = *message;
    copy->queue = queue;
    copy->slot = slot;
    list_append(&queue->messages, &copy->in_queue);
    hash_insert(&slots->by_slot, &copy->by_slot, slot_hash(queue, slot));
    if (!id_is_zero(copy->identity.msgid))
        hash_insert(&slots->by_identity, &copy->by_identity, identity_hash(queue, copy));
    return copy;
}

void slots_move(struct slots *slots, struct queued *message, uint32_t slot)
{
    hash_remove(&slots->by_slot, &message->by_slot);
    message->slot = slot;
    message->has_moved = true;
    hash_insert(&slots->by_slot, &message->by_slot, slot_hash(message->queue, slot));
}

void slots_remove(struct slots *slots, struct queued *message)
{
    if (message->queue) {
        list_remove(&message->queue->messages, &message->in_queue);
        hash_remove(&slots->by_slot, &message->by_slot);
        if (!id_is_zero(message->identity.msgid))
            hash_remove(&slots->by_identity, &message->by_identity);
        message->queue = NULL;
    }
    if (message->holds == 0)
        free(message);
}

void slots_purge(struct slots *slots, struct slot_queue *queue)
{
    for (struct link *link = queue->messages.first, *next; link; link = next) {
        next = link->next;
        slots_remove(slots, OWNER(link, struct queued, in_queue));
    }
}

void slots_release(struct slots *slots, struct queued *message, bool leaves)
{
    message->holds--;
    if (leaves || !message->queue)
        slots_remove(slots, message);
}

void slots_free(struct slots *slots)
{
    MAP_EACH (queue, &slots->queues, struct slot_queue)
        slots_purge(slots, queue);
    map_free(&slots->queues);
    map_free(&slots->queue_names);
    hash_free(&slots->by_slot);
    hash_free(&slots->by_identity);
}
