#include "where/links.h"

#include "ledger/stay_table.h"

const char *const via_names[VIA_COUNT] = {"",    "msgid", "reply",  "request",
                                          "xqh", "txn",   "report", "topic"};

#define USED_UP UINT32_MAX

#define PUBLISHED_KEY SPAN("published")

bool publication_note(struct buf *note, const struct row *row, struct unpacked_row *scratch)
{
    struct span topic = row_attr(row, ATTR_JMS_DST);

    if (row_has(row, ATTR_TOPIC))
        topic = row_attr(row, ATTR_TOPIC);
    else if (span_take(&topic, SPAN("topic://")))
        topic = span_take_until(&topic, '?');
    else
        return false;
    attrs_add_escaped(note, ATTR_TOPIC, topic);
    attrs_open(note, PUBLISHED_KEY);
    buf_add_u64(note, hash_bytes(row->col[COL_PUTTIME]));
    if (attrs_find(buf_span(note), attr_keys[ATTR_DIGEST]).len == 0)
        payload_note(note, row, scratch);
    return true;
}

/* Each copy has its own MsgId. They share a topic, a payload, and a unit of work or else a PutTime.
 */
uint64_t hash_of_publication(const struct ledger_entry *stay)
{
    const struct span topic = stay_noted(stay, ATTR_TOPIC);

    if (topic.len == 0 || stay_payload(stay) == 0)
        return NO_HASH;
    return hash_mix(hash_mix(hash_bytes(topic), stay_payload(stay)),
                    stay->put.in_syncpoint ? hash_mix(stay->put.txn, stay->log->number)
                                           : hash_bytes(attrs_find(stay->note, PUBLISHED_KEY)));
}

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
        if (links->has_publications)
            stay_index_add(index, hash_of_publication(&entry), i);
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
        struct choice *choice = &links->choices[links->frontier.items[i]];

        (links->has_publications ? ledger_read : ledger_peek)(links->ledger,
                                                              links->frontier.items[i], &entry);
        if (entry.is_expiry_report && choice->via == VIA_REPLY)
            choice->via = VIA_REPORT;

        /* A transmission message's CorrelId is its original's MsgId, so these come first. */
        reach(links, hash_of_id(entry.xqh_msgid, AS_MSGID), VIA_XQH);
        reach(links, hash_of_id(entry.xqh_msgid, AS_ORIGINAL), VIA_XQH);
        reach(links, hash_of_id(entry.ids.msgid, AS_ORIGINAL), VIA_XQH);
        reach(links, hash_of_id(entry.ids.msgid, AS_MSGID), VIA_MSGID);
        reach(links, hash_of_id(entry.ids.msgid, AS_CORRELID), VIA_REPLY);
        reach(links, hash_of_id(entry.xqh_msgid, AS_CORRELID), VIA_REPLY);
        reach(links, hash_of_id(entry.ids.correlid, AS_MSGID), VIA_REQUEST);
        reach(links, hash_of_id(entry.ids.correlid, AS_ORIGINAL), VIA_REQUEST);
        reach(links, hash_of_publication(&entry), VIA_TOPIC);
        reach(links, hash_of_txn(&entry, &entry.get, AS_PUT_TXN), VIA_TXN);
        reach(links, hash_of_txn(&entry, &entry.put, AS_GET_TXN), VIA_TXN);
    }
}

void story_free(struct story_links *links)
{
    stay_index_free(&links->index);
    free(links->frontier.items);
}
