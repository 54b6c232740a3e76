/*
 * The two indexes of the stays that are in slots. `by_slot` finds the message that a get takes.
 * `by_identity` finds the messages that a put could be a compaction copy of: an identity is a hash
 * of the queue, the ids, the PutTime and the length.
 */
#include "model/parts.h"

static uint64_t slot_hash(const struct queue *queue, uint32_t slot)
{
    return hash_mix(hash_mix(0, (uintptr_t)queue), slot);
}

uint64_t slots_identity(const struct stay *stay)
{
    const uint64_t hash = hash_mix(hash_bytes(KEY_OF(stay->ids)), (uintptr_t)stay->queue);

    return hash_mix(hash_mix(hash, (uint64_t)stay->put_time),
                    (uint64_t)stay->record_size << 32 | stay->length);
}

struct stay *slots_find(struct model *model, const struct queue *queue, uint32_t slot)
{
    struct hash_node *node = hash_first(&model->by_slot, slot_hash(queue, slot));

    while (node) {
        struct stay *stay = stay_of(model, OWNER(node, struct ticket, by_slot));

        if (stay->queue == queue && stay->slot == slot)
            return stay;
        node = hash_next(&stay->ticket.by_slot);
    }
    return NULL;
}

/* The queue's count of readable messages or of unreadable ones, whichever this stay is among. */
static uint64_t *count_of_kind(const struct stay *stay)
{
    return stay->length == NO_BODY_LENGTH ? &stay->queue->unreadable : &stay->queue->readable;
}

void slots_insert(struct model *model, struct stay *stay, uint32_t slot)
{
    stay->slot = slot;
    stay->is_indexed = true;
    ++*count_of_kind(stay);
    hash_insert(&model->by_slot, &stay->ticket.by_slot, slot_hash(stay->queue, slot));
    hash_insert(&model->by_identity, &stay->ticket.by_identity, slots_identity(stay));
}

void slots_remove(struct model *model, struct stay *stay)
{
    if (!stay->is_indexed)
        return;
    stay->is_indexed = false;
    --*count_of_kind(stay);
    hash_remove(&model->by_slot, &stay->ticket.by_slot);
    hash_remove(&model->by_identity, &stay->ticket.by_identity);
}

/* Makes the indexes lead to another ticket of the same stay; see model/parking.c. */
void slots_hand_over(const struct stay *stay, const struct ticket *from, struct ticket *to)
{
    if (!stay->is_indexed)
        return;
    hash_replace(&from->by_slot, &to->by_slot);
    hash_replace(&from->by_identity, &to->by_identity);
}
