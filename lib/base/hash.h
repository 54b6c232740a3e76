/*
 * A hash index whose nodes live inside the items. It knows only hashes, so the caller compares
 * keys, and several items may share one. base/map.h is simpler where memory is not tight.
 */
#ifndef MQLOG_BASE_HASH_H
#define MQLOG_BASE_HASH_H

#include "base/span.h"

struct hash_node {
    struct hash_node *next, **slot;
    uint64_t hash;
};

/* All zeros is empty. */
struct hash_index {
    struct hash_node **buckets;
    size_t size, count;
};

/* The key `digest` is made with it, so it must give the same on every platform and in every
 * release. */
uint64_t hash_bytes(struct span bytes);

static inline uint64_t hash_mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
    return hash ^ hash >> 32;
}

void hash_insert(struct hash_index *index, struct hash_node *node, uint64_t hash);

static inline void hash_remove(struct hash_index *index, struct hash_node *node)
{
    *node->slot = node->next;
    if (node->next)
        node->next->slot = node->slot;
    index->count--;
}

/* `to` takes the place of `from`. */
void hash_replace(const struct hash_node *from, struct hash_node *to);

static inline struct hash_node *hash_seek(struct hash_node *node, uint64_t hash)
{
    while (node && node->hash != hash)
        node = node->next;
    return node;
}

/* The nodes with one hash, in no set order. */
static inline struct hash_node *hash_first(const struct hash_index *index, uint64_t hash)
{
    return index->size ? hash_seek(index->buckets[hash & (index->size - 1)], hash) : NULL;
}

static inline struct hash_node *hash_next(const struct hash_node *node)
{
    return hash_seek(node->next, node->hash);
}

/* The items are the caller's to free. */
void hash_free(struct hash_index *index);

#endif
