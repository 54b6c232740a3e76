#include "where/links.h"

const char *const via_names[VIA_COUNT] = {"", "msgid", "reply", "request", "xqh"};

/* The field that holds an id. */
enum id_role { AS_MSGID, AS_CORRELID, AS_ORIGINAL };

#define USED_UP UINT32_MAX

static struct id_holder holder_of(const char id[ID_SIZE], enum id_role role, size_t index)
{
    const uint64_t hash = hash_mix(hash_bytes(span_at(id, ID_SIZE)), role);

    return (struct id_holder){(uint32_t)(hash >> 32), (uint32_t)hash, (uint32_t)index};
}

static int by_id(const struct id_holder *a, const struct id_holder *b)
{
    return a->high != b->high ? ORDER_OF(a->high, b->high) : ORDER_OF(a->low, b->low);
}

static int by_id_and_index(const void *a, const void *b)
{
    const struct id_holder *x = a, *y = b;

    return by_id(x, y) ? by_id(x, y) : ORDER_OF(x->index, y->index);
}

static void add_holder(struct story_links *links, const char id[ID_SIZE], enum id_role role,
                       size_t index)
{
    if (!id_is_zero(id))
        *ARRAY_PUSH(links->holders) = holder_of(id, role, index);
}

void story_index(struct story_links *links)
{
    struct ledger_entry entry;

    for (size_t i = 0; i < ledger_count(links->ledger); i++) {
        ledger_read(links->ledger, i, &entry);
        add_holder(links, entry.ids.msgid, AS_MSGID, i);
        add_holder(links, entry.ids.correlid, AS_CORRELID, i);
        add_holder(links, entry.xqh_msgid, AS_ORIGINAL, i);
    }
    ARRAY_SORT(links->holders, by_id_and_index);
}

/* An id's holders are used up as they are reached, which keeps the whole search linear. */
static void reach(struct story_links *links, const char id[ID_SIZE], enum id_role role,
                  enum via via)
{
    const struct id_holder wanted = holder_of(id, role, 0);
    struct id_holder *holders = links->holders.items;
    size_t at = 0;

    for (size_t end = links->holders.count; at < end;) {
        const size_t middle = at + (end - at) / 2;

        if (by_id(&holders[middle], &wanted) < 0)
            at = middle + 1;
        else
            end = middle;
    }
    for (; at < links->holders.count && by_id(&holders[at], &wanted) == 0 &&
           holders[at].index != USED_UP;
         at++) {
        struct choice *choice = &links->choices[holders[at].index];

        if (!choice->is_chosen) {
            choice->is_chosen = true;
            choice->via = (uint8_t)via;
            *ARRAY_PUSH(links->frontier) = holders[at].index;
        }
        holders[at].index = USED_UP;
    }
}

void story_follow(struct story_links *links, size_t start)
{
    struct ledger_entry entry;

    if (links->choices[start].is_chosen)
        return;
    links->choices[start].is_chosen = true;
    links->frontier.count = 0;
    *ARRAY_PUSH(links->frontier) = (uint32_t)start;
    for (size_t i = 0; links->holders.count && i < links->frontier.count; i++) {
        ledger_read(links->ledger, links->frontier.items[i], &entry);

        /* A transmission message's CorrelId is its original's MsgId, so these come first. */
        reach(links, entry.xqh_msgid, AS_MSGID, VIA_XQH);
        reach(links, entry.xqh_msgid, AS_ORIGINAL, VIA_XQH);
        reach(links, entry.ids.msgid, AS_ORIGINAL, VIA_XQH);
        reach(links, entry.ids.msgid, AS_MSGID, VIA_MSGID);
        reach(links, entry.ids.msgid, AS_CORRELID, VIA_REPLY);
        reach(links, entry.xqh_msgid, AS_CORRELID, VIA_REPLY);
        reach(links, entry.ids.correlid, AS_MSGID, VIA_REQUEST);
        reach(links, entry.ids.correlid, AS_ORIGINAL, VIA_REQUEST);
    }
}

void story_free(struct story_links *links)
{
    free(links->holders.items);
    free(links->frontier.items);
}
