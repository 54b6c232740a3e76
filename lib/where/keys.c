#include "where/keys.h"

#include <inttypes.h>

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
static bool key_lists_have(struct key_lists *lists, struct span key)
{
    bool found = false;

    for (size_t i = 0; i < lists->all.count; i++)
        found |= key_list_has(&lists->all.items[i], key);
    return found;
}

struct key_match keys_match(struct query_keys *keys, const struct row *row)
{
    struct key_match match = {.set = key_find(&keys->finder, row)};
    const bool names_all = keys->finder.result == KEY_FOUND;
    size_t count = 0, wanted = 0, excluded = 0;

    for (struct span rest = match.set, escaped; key_set_next(&rest, &escaped); count++) {
        const struct span key = unescape_into(&keys->unescaped, escaped);

        wanted += key_lists_have(&keys->wanted, key);
        excluded += key_lists_have(&keys->excluded, key);
    }
    match.is_wanted = wanted || keys->wanted.all.count == 0;
    match.is_excluded = names_all && excluded == count;
    match.is_partial =
        (wanted && (wanted < count || !names_all)) ||
        (keys->excluded.all.count && count && ((excluded && excluded < count) || !names_all));
    return match;
}

bool keys_finish(struct query_keys *keys)
{
    uint64_t unmatched = 0, matched = 0;

    for (size_t i = 0; i < keys->wanted.all.count; i++)
        key_list_finish(&keys->wanted.all.items[i]);
    for (size_t i = 0; i < keys->excluded.all.count; i++) {
        struct key_list *list = &keys->excluded.all.items[i];

        key_list_finish(list);
        matched += list->matched;
        unmatched += list->count - list->matched;
        if (list->count == 0 && !keys->has_unmatched_read) {
            failure(&(struct place){.file = list->name},
                    "the list is empty, so no entry matches any message: check the list and its "
                    "column, or leave out -X");
            return false;
        }
    }
    if (unmatched == keys->unmatched_read)
        return true;
    if (keys->has_unmatched_read)
        failure(NULL,
                "-N says %" PRIu64 ", but -X has %" PRIu64
                " that match no message: check those entries, and if they are as expected, give -N "
                "that count",
                keys->unmatched_read, unmatched);
    else
        failure(NULL,
                "%s, so what was processed could be replayed: check the list, its column and -k; "
                "-f key shows the keys of the messages. If those named only lie outside this dump, "
                "add -N %" PRIu64,
                matched ? "not every entry of -X matches a message"
                        : "no entry matches any message",
                unmatched);
    return false;
}

static bool any_list(struct query_keys *keys, struct key_lists *lists, struct span key_set,
                     bool (*test)(struct key_list *, struct span))
{
    for (size_t i = 0; i < lists->all.count; i++)
        for (struct span rest = key_set, escaped; key_set_next(&rest, &escaped);)
            if (test(&lists->all.items[i], unescape_into(&keys->unescaped, escaped)))
                return true;
    return false;
}

bool keys_are_confused(struct query_keys *keys, struct span key_set)
{
    return any_list(keys, &keys->excluded, key_set, key_list_confuses) ||
           any_list(keys, &keys->wanted, key_set, key_list_confuses);
}

bool keys_have_lookalike(struct query_keys *keys, struct span key_set)
{
    return keys_are_confused(keys, key_set) ||
           any_list(keys, &keys->excluded, key_set, key_list_has_lookalike);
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
