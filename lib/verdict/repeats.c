#include "verdict/repeats.h"

#include "ledger/stay_table.h"
#include "mq/business_key.h"
#include "verdict/clues.h"

/* With `across_qmgrs`, queues of one name are one queue, as they are in a cluster. */
static uint64_t hash_of_queue(const struct ledger_entry *stay, bool across_qmgrs)
{
    const uint64_t name = hash_bytes(queue_label(stay->queue));

    if (across_qmgrs && !stay->has_xqh && !queue_is_unnamed(queue_label(stay->queue)))
        return name;
    /* Logs without names may be of different queue managers. */
    return hash_mix(name, stay->qmgr.len ? hash_bytes(stay->qmgr) : stay->log->number);
}

static void index_likeness(struct stay_index *index, size_t at, const struct ledger_entry *stay,
                           bool by_key)
{
    const uint64_t queue = hash_of_queue(stay, by_key);

    if (by_key)
        for (struct span keys = stay_noted(stay, ATTR_KEY), key; key_set_next(&keys, &key);)
            stay_index_add(index, hash_mix(queue, hash_of_key(key)), at);
    else if (stay_payload(stay) && stay_payload(stay) != EMPTY_PAYLOAD)
        stay_index_add(index, hash_mix(queue, stay_payload(stay)), at);
}

struct unweighed_puts repeats_find(struct ledger *ledger, bool by_key, repeat_found *found,
                                   void *context)
{
    struct stay_index index = {0};
    struct ledger_entry stay;
    size_t unsettled = 0, unread = 0;

    stay_index_expect(&index, ledger_count(ledger));
    for (size_t i = 0; i < ledger_count(ledger); i++) {
        ledger_read(ledger, i, &stay);
        if (entry_put_committed(&stay))
            index_likeness(&index, i, &stay, by_key);
        else
            unsettled += stay.fate != FATE_PUT_ROLLEDBACK;
        unread += !by_key && stay_payload(&stay) == 0;
    }
    stay_index_sort(&index);
    for (size_t part = 0; part < INDEX_PARTS; part++) {
        const struct bearer *all = index.parts[part].items;

        for (size_t i = 1; i < index.parts[part].count; i++)
            if (all[i].high == all[i - 1].high && all[i].low == all[i - 1].low)
                found(context, all[i - 1].index, all[i].index);
    }
    stay_index_free(&index);
    return (struct unweighed_puts){unsettled, unread};
}
