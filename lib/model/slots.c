/* The two indexes of stays: by slot (MapIndex) for a get, and by identity for a compaction copy. */
#include "model/parts.h"

static uint64_t slot_hash(const struct queue *queue, uint32_t slot)
{
    return hash_mix(hash_mix(0, (uintptr_t)queue), slot);
}

static uint64_t identity_hash(const struct queue *queue, const struct message_ids *ids,
                              moment put_time)
{
    return hash_mix(hash_mix(hash_bytes(KEY_OF(*ids)), (uintptr_t)queue), (uint64_t)put_time);
}

/* Whether enough is known of the message to tell its copy from another message. */
static bool has_identity(const struct stay *stay)
{
    return !id_is_zero(stay->ids.msgid) ||
           (stay->length != NO_BODY_LENGTH && stay->arrival != NO_MOMENT);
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

/* The arrival time and the bytes are compared wherever both rows have them. */
static bool is_copy_of(const struct row_facts *copy, const struct stay *stay)
{
    return span_equal(KEY_OF(copy->ids), KEY_OF(stay->ids)) && copy->put_time == stay->put_time &&
           copy->length == stay->length &&
           (copy->digest == stay->digest || copy->digest == 0 || stay->digest == 0) &&
           (copy->arrival == stay->arrival || copy->arrival == NO_MOMENT ||
            stay->arrival == NO_MOMENT);
}

/* Of several messages that are alike, one that compaction has not yet moved is taken first. */
struct stay *slots_find_original(struct model *model, const struct step *copy)
{
    enum { TWINS_LOOKED_AT = 64 };
    const struct row_facts *facts = copy->facts;
    struct hash_node *node =
        hash_first(&model->by_identity, identity_hash(copy->queue, &facts->ids, facts->put_time));
    struct stay *found = NULL;

    for (int i = 0; node && i < TWINS_LOOKED_AT; i++) {
        struct stay *stay = stay_of(model, OWNER(node, struct ticket, by_identity));

        if (stay->queue == copy->queue && is_copy_of(facts, stay) &&
            (!found || found->has_moved >= stay->has_moved))
            found = stay;
        node = hash_next(&stay->ticket.by_identity);
    }
    return found;
}

void slots_insert(struct model *model, struct stay *stay, uint32_t slot)
{
    stay->slot = slot;
    stay->is_indexed = true;
    stay->queue->unreadable += stay->length == NO_BODY_LENGTH;
    hash_insert(&model->by_slot, &stay->ticket.by_slot, slot_hash(stay->queue, slot));
    if (has_identity(stay))
        hash_insert(&model->by_identity, &stay->ticket.by_identity,
                    identity_hash(stay->queue, &stay->ids, stay->put_time));
}

void slots_remove(struct model *model, struct stay *stay)
{
    if (!stay->is_indexed)
        return;
    stay->is_indexed = false;
    stay->queue->unreadable -= stay->length == NO_BODY_LENGTH;
    hash_remove(&model->by_slot, &stay->ticket.by_slot);
    if (has_identity(stay))
        hash_remove(&model->by_identity, &stay->ticket.by_identity);
}

void slots_hand_over(const struct stay *stay, const struct ticket *from, struct ticket *to)
{
    if (!stay->is_indexed)
        return;
    hash_replace(&from->by_slot, &to->by_slot);
    if (has_identity(stay))
        hash_replace(&from->by_identity, &to->by_identity);
}
