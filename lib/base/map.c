#include "base/map.h"

#include "base/memory.h"

struct entry {
    struct hash_node node;
    struct link link;
    struct span key;  /* stored after the value */
    uint64_t value[]; /* no value needs a stricter alignment */
};

static const struct entry *entry_of(const void *value)
{
    return (const void *)((const char *)value - offsetof(struct entry, value));
}

static void *value_of(struct link *link)
{
    return link ? OWNER(link, struct entry, link)->value : NULL;
}

void *map_find(const struct map *map, struct span key)
{
    struct hash_node *node = hash_first(&map->index, hash_bytes(key));

    for (; node; node = hash_next(node)) {
        struct entry *entry = OWNER(node, struct entry, node);

        if (span_equal(entry->key, key))
            return entry->value;
    }
    return NULL;
}

void *map_add(struct map *map, struct span key, size_t size)
{
    struct entry *entry = memory_resize(NULL, sizeof *entry + size + key.len + 1);
    char *copy = (char *)memset(entry->value, 0, size) + size;

    span_store(copy, key.len + 1, key);
    entry->key = span_at(copy, key.len);
    list_append(&map->order, &entry->link);
    hash_insert(&map->index, &entry->node, hash_bytes(key));
    return entry->value;
}

void *map_obtain(struct map *map, struct span key, size_t size)
{
    void *value = map_find(map, key);

    return value ? value : map_add(map, key, size);
}

struct span map_intern(struct map *map, struct span text)
{
    return text.len ? map_key(map_obtain(map, text, 0)) : NO_SPAN;
}

struct span map_key(const void *value)
{
    return entry_of(value)->key;
}

void *map_first(const struct map *map)
{
    return value_of(map->order.first);
}

void *map_next(const void *value)
{
    return value_of(entry_of(value)->link.next);
}

void map_remove(struct map *map, void *value)
{
    struct entry *entry = OWNER(value, struct entry, value);

    hash_remove(&map->index, &entry->node);
    list_remove(&map->order, &entry->link);
    free(entry);
}

void map_free(struct map *map)
{
    for (struct link *link = map->order.first, *next; link; link = next) {
        next = link->next;
        free(OWNER(link, struct entry, link));
    }
    hash_free(&map->index);
    map->order = (struct list){0};
}
