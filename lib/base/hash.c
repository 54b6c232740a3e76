#include "base/hash.h"

#include "base/memory.h"

/* Written out in this form, which compilers turn into one load. */
static inline uint64_t word_at(struct span bytes, size_t at)
{
    const uint8_t *p = (const uint8_t *)bytes.ptr + at;

    return (uint64_t)p[0] | (uint64_t)p[1] << 8 | (uint64_t)p[2] << 16 | (uint64_t)p[3] << 24 |
           (uint64_t)p[4] << 32 | (uint64_t)p[5] << 40 | (uint64_t)p[6] << 48 |
           (uint64_t)p[7] << 56;
}

uint64_t hash_bytes(struct span bytes)
{
    uint64_t hash = bytes.len, word = 0;

    if (bytes.len < sizeof word) {
        for (size_t i = 0; i < bytes.len; i++)
            word = word << 8 | span_byte(bytes, i);
        return hash_mix(hash_mix(0, hash), word);
    }
    size_t at = 0;

    /* Four lanes let a long key's multiplications overlap. */
    if (bytes.len >= 128) {
        uint64_t lanes[4] = {1, 2, 3, 4};

        for (; at + sizeof lanes <= bytes.len; at += sizeof lanes) {
            lanes[0] = hash_mix(lanes[0], word_at(bytes, at));
            lanes[1] = hash_mix(lanes[1], word_at(bytes, at + 8));
            lanes[2] = hash_mix(lanes[2], word_at(bytes, at + 16));
            lanes[3] = hash_mix(lanes[3], word_at(bytes, at + 24));
        }
        for (size_t i = 0; i < 4; i++)
            hash = hash_mix(hash, lanes[i]);
    }
    for (; at + sizeof word < bytes.len; at += sizeof word)
        hash = hash_mix(hash, word_at(bytes, at));
    return hash_mix(hash_mix(hash, word_at(bytes, bytes.len - sizeof word)), 0);
}

static void attach(struct hash_index *index, struct hash_node *node)
{
    node->slot = &index->buckets[node->hash & (index->size - 1)];
    node->next = *node->slot;
    if (node->next)
        node->next->slot = &node->next;
    *node->slot = node;
}

static void grow(struct hash_index *index)
{
    const struct hash_index old = *index;
    const size_t size = old.size ? old.size * 2 : 16;

    index->buckets = memory_zeroed(size, sizeof(struct hash_node *));
    index->size = size;
    for (size_t i = 0; i < old.size; i++) {
        for (struct hash_node *node = old.buckets[i], *next; node; node = next) {
            next = node->next;
            attach(index, node);
        }
    }
    free(old.buckets);
}

void hash_insert(struct hash_index *index, struct hash_node *node, uint64_t hash)
{
    if (index->count == index->size)
        grow(index);
    node->hash = hash;
    attach(index, node);
    index->count++;
}

void hash_replace(const struct hash_node *from, struct hash_node *to)
{
    *to = *from;
    *to->slot = to;
    if (to->next)
        to->next->slot = &to->next;
}

void hash_free(struct hash_index *index)
{
    free(index->buckets);
    *index = (struct hash_index){0};
}
