#include "verdict/stay_index.h"

uint64_t hash_of_id(const char id[ID_SIZE], enum id_role role)
{
    return id_is_zero(id) ? NO_HASH : hash_mix(hash_bytes(span_at(id, ID_SIZE)), role);
}

uint64_t hash_of_txn(const struct ledger_entry *stay, const struct stay_event *event,
                     enum id_role role)
{
    if (!event->txn_gets_and_puts || event->outcome == OUTCOME_ROLLEDBACK)
        return NO_HASH;
    return hash_mix(hash_mix(hash_mix(0, role), stay->log->number), event->txn);
}

static uint64_t hash_of(const struct bearer *bearer)
{
    return (uint64_t)bearer->high << 32 | bearer->low;
}

static int by_hash_and_index(const void *a, const void *b)
{
    const struct bearer *x = a, *y = b;

    return hash_of(x) != hash_of(y) ? ORDER_OF(hash_of(x), hash_of(y))
                                    : ORDER_OF(x->index, y->index);
}

void stay_index_expect(struct stay_index *index, size_t most)
{
    const size_t share = most / INDEX_PARTS + most / INDEX_PARTS / 8 + 1;

    for (size_t i = 0; i < INDEX_PARTS; i++) {
        index->parts[i].items = memory_resize(NULL, share * sizeof(struct bearer));
        index->parts[i].capacity = share;
    }
}

void stay_index_add(struct stay_index *index, uint64_t hash, size_t stay)
{
    if (hash != NO_HASH)
        *ARRAY_PUSH(index->parts[hash % INDEX_PARTS]) =
            (struct bearer){(uint32_t)(hash >> 32), (uint32_t)hash, (uint32_t)stay};
}

void stay_index_sort(struct stay_index *index)
{
    for (size_t i = 0; i < INDEX_PARTS; i++)
        ARRAY_SORT(index->parts[i], by_hash_and_index);
}

/* How many of the bearers have a smaller hash, or with `or_equal` no greater one. */
static size_t count_below(struct bearers all, uint64_t hash, bool or_equal)
{
    size_t at = 0;

    for (size_t end = all.count; at < end;) {
        const size_t middle = at + (end - at) / 2;
        const uint64_t found = hash_of(&all.items[middle]);

        if (found < hash || (or_equal && found == hash))
            at = middle + 1;
        else
            end = middle;
    }
    return at;
}

struct bearers stay_index_find(const struct stay_index *index, uint64_t hash)
{
    const struct bearers part = {index->parts[hash % INDEX_PARTS].items,
                                 index->parts[hash % INDEX_PARTS].count};

    if (hash == NO_HASH || part.count == 0)
        return (struct bearers){0};
    const size_t from = count_below(part, hash, false);

    return (struct bearers){part.items + from, count_below(part, hash, true) - from};
}

size_t bearers_before(struct bearers bearers, size_t stay)
{
    size_t at = 0;

    for (size_t end = bearers.count; at < end;) {
        const size_t middle = at + (end - at) / 2;

        if (bearers.items[middle].index < stay)
            at = middle + 1;
        else
            end = middle;
    }
    return at;
}

bool bearers_have(struct bearers bearers, size_t stay)
{
    const size_t at = bearers_before(bearers, stay);

    return at < bearers.count && bearers.items[at].index == stay;
}

void stay_index_free(struct stay_index *index)
{
    for (size_t i = 0; i < INDEX_PARTS; i++)
        free(index->parts[i].items);
    *index = (struct stay_index){0};
}
