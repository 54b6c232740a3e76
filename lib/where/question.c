#include "where/question.h"

#include "stream/escape.h"
#include "where/prose.h"

enum { MOST_LISTED = 3 };

/* Adds the map's keys, with "or" between. They are raw bytes if `are_bytes`, and else escaped. */
static void say_choices(struct buf *text, const char *before, const struct map *map, bool are_bytes)
{
    struct buf escaped = {0};
    size_t count = 0;

    MAP_EACH (choice, map, char) {
        if (count == MOST_LISTED) {
            buf_printf(text, " or %zu more", map_count(map) - count);
            break;
        }
        buf_add_string(text, count++ ? " or " : before);
        if (are_bytes)
            escape_add(buf_clear(&escaped), map_key(choice));
        say_name(text, are_bytes ? "\"" : "", are_bytes ? buf_span(&escaped) : map_key(choice),
                 are_bytes ? "\"" : "");
    }
    buf_free(&escaped);
}

/* The first of the story's ids that the user gave. */
static void say_wanted_id(struct buf *text, const struct stories *stories)
{
    struct ledger_entry stay;

    for (size_t i = 0; map_count(&stories->query->ids) && i < stories->stays.count; i++) {
        ledger_peek(&stories->query->ledger, stories->stays.items[i], &stay);
        const char *const ids[] = {stay.ids.msgid, stay.xqh_msgid, stay.ids.groupid,
                                   stay.ids.correlid};

        for (size_t id = 0; id < COUNT_OF(ids); id++) {
            if (map_find(&stories->query->ids, span_at(ids[id], ID_SIZE))) {
                say_id(text, " id ", ids[id], "");
                if (map_count(&stories->query->ids) > 1)
                    buf_printf(text, " and %zu more", map_count(&stories->query->ids) - 1);
                return;
            }
        }
    }
}

void say_question(struct buf *text, const struct stories *stories)
{
    const struct query *query = stories->query;
    const char *before = " with fate ";

    buf_add_string(text, "Asked for");
    const size_t start = text->len;

    say_wanted_id(text, stories);
    say_choices(text, text->len > start ? " or transaction " : " transaction ", &query->txns.names,
                false);
    say_choices(text, text->len > start ? " with the text " : " the text ",
                &query->search.texts.all, true);
    if (query->keys.wanted.all.count)
        buf_add_string(text,
                       text->len > start ? " with a key in the list" : " the keys in the list");
    if (text->len == start)
        buf_add_string(text, query->repeats_by ? " repeated messages" : " messages");
    say_choices(text, " on ", &query->queues, false);
    for (size_t fate = 0; fate < FATE_COUNT; fate++) {
        if (query->fates >> fate & 1) {
            buf_printf(text, "%s%s", before, fate_names[fate]);
            before = " or ";
        }
    }
    if (query->put.is_given || query->get.is_given || query->window.is_given)
        buf_add_string(text, " in the window given");
    buf_add_char(text, '.');
}
