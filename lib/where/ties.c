#include "where/ties.h"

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

void story_index(struct story_ties *ties)
{
    struct stay_index *index = &ties->index;
    struct ledger_entry entry;

    stay_index_expect(index, ledger_count(ties->ledger) * (ties->follows_transactions ? 5 : 3));
    for (size_t i = 0; i < ledger_count(ties->ledger); i++) {
        ledger_read(ties->ledger, i, &entry);
        stay_index_add(index, hash_of_id(entry.ids.msgid, AS_MSGID), i);
        stay_index_add(index, hash_of_id(entry.ids.correlid, AS_CORRELID), i);
        stay_index_add(index, hash_of_id(entry.xqh_msgid, AS_ORIGINAL), i);
        if (ties->has_publications)
            stay_index_add(index, hash_of_publication(&entry), i);
        if (ties->follows_transactions) {
            stay_index_add(index, hash_of_txn(&entry, &entry.put, AS_PUT_TXN), i);
            stay_index_add(index, hash_of_txn(&entry, &entry.get, AS_GET_TXN), i);
        }
    }
    stay_index_sort(index);
    ties->is_indexed = true;
}

/* A hash's bearers are used up as they are reached, which keeps the whole search linear. */
static void reach(struct story_ties *ties, uint64_t hash, enum via via)
{
    const struct bearers found = stay_index_find(&ties->index, hash);

    for (size_t i = 0; i < found.count && found.items[i].index != USED_UP; i++) {
        struct choice *choice = &ties->choices[found.items[i].index];

        if (!choice->is_chosen) {
            choice->is_chosen = true;
            choice->via = (uint8_t)via;
            *ARRAY_PUSH(ties->frontier) = found.items[i].index;
        }
        found.items[i].index = USED_UP;
    }
}

void story_follow(struct story_ties *ties, size_t start)
{
    struct ledger_entry entry;

    if (ties->choices[start].is_chosen)
        return;
    ties->choices[start].is_chosen = true;
    ties->frontier.count = 0;
    *ARRAY_PUSH(ties->frontier) = (uint32_t)start;
    for (size_t i = 0; ties->is_indexed && i < ties->frontier.count; i++) {
        struct choice *choice = &ties->choices[ties->frontier.items[i]];

        (ties->has_publications ? ledger_read : ledger_peek)(ties->ledger, ties->frontier.items[i],
                                                             &entry);
        if (entry.is_expiry_report && choice->via == VIA_REPLY)
            choice->via = VIA_REPORT;

        /* A transmission message's CorrelId is its original's MsgId, so these come first. */
        reach(ties, hash_of_id(entry.xqh_msgid, AS_MSGID), VIA_XQH);
        reach(ties, hash_of_id(entry.xqh_msgid, AS_ORIGINAL), VIA_XQH);
        reach(ties, hash_of_id(entry.ids.msgid, AS_ORIGINAL), VIA_XQH);
        reach(ties, hash_of_id(entry.ids.msgid, AS_MSGID), VIA_MSGID);
        reach(ties, hash_of_id(entry.ids.msgid, AS_CORRELID), VIA_REPLY);
        reach(ties, hash_of_id(entry.xqh_msgid, AS_CORRELID), VIA_REPLY);
        reach(ties, hash_of_id(entry.ids.correlid, AS_MSGID), VIA_REQUEST);
        reach(ties, hash_of_id(entry.ids.correlid, AS_ORIGINAL), VIA_REQUEST);
        reach(ties, hash_of_publication(&entry), VIA_TOPIC);
        reach(ties, hash_of_txn(&entry, &entry.get, AS_PUT_TXN), VIA_TXN);
        reach(ties, hash_of_txn(&entry, &entry.put, AS_GET_TXN), VIA_TXN);
    }
}

void story_free(struct story_ties *ties)
{
    stay_index_free(&ties->index);
    free(ties->frontier.items);
}
