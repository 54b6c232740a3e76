/*
 * A map from byte strings to structures, kept in order of insertion. It owns a copy of each key
 * and the storage of each value, and neither ever moves. All zeros is empty.
 */
#ifndef MQLOG_BASE_MAP_H
#define MQLOG_BASE_MAP_H

#include "base/hash.h"
#include "base/list.h"

struct map {
    struct hash_index index;
    struct list order;
};

/* The key that is a variable's own bytes. A structure must have no padding. */
#define KEY_OF(variable) span_at(&(variable), sizeof(variable))

/* The loop's body must not remove `value`. */
#define MAP_EACH(value, map, type)                                                                 \
    for (type * (value) = map_first(map); value; (value) = map_next(value))

/* NULL if the key is not there. */
void *map_find(const struct map *map, struct span key);

/* Adds a zeroed value of `size` bytes under a key that is not there. */
void *map_add(struct map *map, struct span key, size_t size);

/* Finds the value, or adds it. */
void *map_obtain(struct map *map, struct span key, size_t size);

/* The map's own copy of `text`, so that equal strings are stored once. */
struct span map_intern(struct map *map, struct span text);

struct span map_key(const void *value);
void *map_first(const struct map *map);
void *map_next(const void *value);
void map_remove(struct map *map, void *value);
void map_free(struct map *map);

static inline size_t map_count(const struct map *map)
{
    return map->index.count;
}

#endif
