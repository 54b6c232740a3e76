#include "where/keys.h"

#include "stream/escape.h"

bool key_lists_add(struct key_lists *lists, const char *argument)
{
    struct key_list *keys = ARRAY_PUSH(lists->all);
    struct list_file list;
    const bool sound = list_open(&list, argument) && key_list_read(keys, &list);

    keys->name = argument;
    return list_close(&list) && sound;
}

/* Each list is asked, so that each knows which of its entries have matched. */
bool key_lists_have(struct key_lists *lists, struct span key)
{
    bool found = false;

    for (size_t i = 0; i < lists->all.count; i++)
        found |= key_list_has(&lists->all.items[i], key);
    return found;
}

bool keys_finish(struct query_keys *keys)
{
    for (size_t i = 0; i < keys->wanted.all.count; i++)
        key_list_finish(&keys->wanted.all.items[i]);
    for (size_t i = 0; i < keys->excluded.all.count; i++) {
        struct key_list *list = &keys->excluded.all.items[i];

        key_list_finish(list);
        if (list->matched == 0) {
            failure(&(struct place){.file = list->name},
                    "no entry matches any message, so -X would exclude nothing: check the list, "
                    "its column and -k; -f key shows the keys of the messages");
            return false;
        }
    }
    return true;
}

bool keys_may_exclude(struct query_keys *keys, struct span escaped)
{
    const struct span key = unescape_into(&keys->unescaped, escaped);

    for (size_t i = 0; i < keys->excluded.all.count; i++)
        if (key_list_has_lookalike(&keys->excluded.all.items[i], key))
            return true;
    return false;
}

static void free_lists(struct key_lists *lists)
{
    for (size_t i = 0; i < lists->all.count; i++)
        key_list_free(&lists->all.items[i]);
    free(lists->all.items);
}

void keys_free(struct query_keys *keys)
{
    key_finder_free(&keys->finder);
    free_lists(&keys->wanted);
    free_lists(&keys->excluded);
    buf_free(&keys->unescaped);
}
