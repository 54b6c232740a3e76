#include "where/links.h"

const char *const via_names[VIA_COUNT] = {"", "msgid", "reply", "request", "xqh", "txn"};

#define USED_UP UINT32_MAX

void story_index(struct story_links *links)
{
    struct stay_index *index = &links->index;
    struct ledger_entry entry;

    stay_index_expect(index, ledger_count(links->ledger) * (links->follows_transactions ? 5 : 3));
    for (size_t i = 0; i < ledger_count(links->ledger); i++) {
        ledger_read(links->ledger, i, &entry);
        stay_index_add(index, hash_of_id(entry.ids.msgid, AS_MSGID), i);
        stay_index_add(index, hash_of_id(entry.ids.correlid, AS_CORRELID), i);
        stay_index_add(index, hash_of_id(entry.xqh_msgid, AS_ORIGINAL), i);
        if (links->follows_transactions) {
            stay_index_add(index, hash_of_txn(&entry, &entry.put, AS_PUT_TXN), i);
            stay_index_add(index, hash_of_txn(&entry, &entry.get, AS_GET_TXN), i);
        }
    }
    stay_index_sort(index);
    links->is_indexed = true;
}

/* A hash's holders are used up as they are reached, which keeps the whole search linear. */
static void reach(struct story_links *links, uint64_t hash, enum via via)
{
    const struct holders found = stay_index_find(&links->index, hash);

    for (size_t i = 0; i < found.count && found.items[i].index != USED_UP; i++) {
        struct choice *choice = &links->choices[found.items[i].index];

        if (!choice->is_chosen) {
            choice->is_chosen = true;
            choice->via = (uint8_t)via;
            *ARRAY_PUSH(links->frontier) = found.items[i].index;
        }
        found.items[i].index = USED_UP;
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
    for (size_t i = 0; links->is_indexed && i < links->frontier.count; i++) {
        ledger_peek(links->ledger, links->frontier.items[i], &entry);

        /* A transmission message's CorrelId is its original's MsgId, so these come first. */
        reach(links, hash_of_id(entry.xqh_msgid, AS_MSGID), VIA_XQH);
        reach(links, hash_of_id(entry.xqh_msgid, AS_ORIGINAL), VIA_XQH);
        reach(links, hash_of_id(entry.ids.msgid, AS_ORIGINAL), VIA_XQH);
        reach(links, hash_of_id(entry.ids.msgid, AS_MSGID), VIA_MSGID);
        reach(links, hash_of_id(entry.ids.msgid, AS_CORRELID), VIA_REPLY);
        reach(links, hash_of_id(entry.xqh_msgid, AS_CORRELID), VIA_REPLY);
        reach(links, hash_of_id(entry.ids.correlid, AS_MSGID), VIA_REQUEST);
        reach(links, hash_of_id(entry.ids.correlid, AS_ORIGINAL), VIA_REQUEST);
        reach(links, hash_of_txn(&entry, &entry.get, AS_PUT_TXN), VIA_TXN);
        reach(links, hash_of_txn(&entry, &entry.put, AS_GET_TXN), VIA_TXN);
    }
}

void story_free(struct story_links *links)
{
    stay_index_free(&links->index);
    free(links->frontier.items);
}
