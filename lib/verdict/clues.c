#include "verdict/clues.h"

#include "base/hex.h"
#include "ledger/stay_table.h"
#include "mq/business_key.h"
#include "stream/digest.h"

/* Keys in a stay's note. `boundfor` is D for a dead letter or X for transmission, then a queue. */
#define XQH_CORRELID_KEY SPAN("xqh.correlid")
#define BOUND_FOR_KEY SPAN("boundfor")
#define POSITION_KEY SPAN("position")

static void copy_word(struct buf *note, const struct row *row, struct span key)
{
    const struct span value = attrs_find(row->col[COL_ATTRS], key);

    if (value.len) {
        attrs_open(note, key);
        buf_add(note, value);
    }
}

static bool unpack_if_there(struct unpacked_row *message, const struct row *row)
{
    return (row->col[COL_BODY].len || span_is(row->col[COL_LENGTH], "0")) &&
           !row_has(row, ATTR_MASKED) && unpack_row(message, row) == UNPACK_WHOLE;
}

/* `message` is NULL if the row has not been unpacked. */
static void note_digest(struct buf *note, const struct row *row, const struct unpacked_row *message)
{
    struct number_text text;
    uint64_t digest = 0;

    if (message) {
        struct row payload = {0};

        row_set_body(&payload, message->chain.payload);
        digest = message->chain.payload.len ? row_digest(&payload) : EMPTY_PAYLOAD;
    } else if (!row_has(row, ATTR_HEADERS)) {
        if (row->op == OP_PUT)
            return;
        digest = row_digest(row);
    }
    attrs_add_escaped(note, ATTR_DIGEST, number_format(&text, digest));
}

void payload_note(struct buf *note, const struct row *row, struct unpacked_row *scratch)
{
    note_digest(note, row,
                row_has(row, ATTR_HEADERS) && unpack_if_there(scratch, row) ? scratch : NULL);
}

uint64_t stay_payload(const struct ledger_entry *stay)
{
    return stay->length == 0 ? EMPTY_PAYLOAD
                             : span_u64_or(stay_noted(stay, ATTR_DIGEST), stay->digest);
}

static void note_position(struct buf *note, struct group_position position)
{
    const int64_t numbers[] = {position.seq_number, position.offset, position.flags,
                               position.length};

    if (!position.is_member)
        return;
    attrs_open(note, POSITION_KEY);
    hex_add(note, KEY_OF(position.groupid), HEX_LOWER);
    hex_add(note, KEY_OF(numbers), HEX_LOWER);
}

bool stay_position(const struct ledger_entry *stay, struct group_position *position)
{
    const struct span digits = attrs_find(stay->note, POSITION_KEY);
    const size_t id_digits = (size_t)2 * ID_SIZE;
    int64_t numbers[4];

    if (digits.len != id_digits + 2 * sizeof numbers ||
        !hex_read(numbers, span_from(digits, id_digits)))
        return false;
    *position = (struct group_position){.is_member = true,
                                        .seq_number = (int32_t)numbers[0],
                                        .offset = (int32_t)numbers[1],
                                        .flags = (uint32_t)numbers[2],
                                        .length = numbers[3]};
    return hex_read(position->groupid, span_first(digits, id_digits));
}

void clues_note(struct clues *clues, struct buf *note, const struct row *row)
{
    const struct span headers = row_attr(row, ATTR_HEADERS);
    const bool is_dead_letter = span_starts(headers, SPAN("DLH"));
    const bool is_unpacked =
        (headers.len || row->col[COL_GROUPID].len) && unpack_if_there(&clues->message, row);

    note_digest(note, row, is_unpacked ? &clues->message : NULL);
    if (is_unpacked)
        note_position(note, group_position_of(&clues->message));
    attrs_add_escaped(note, ATTR_FEEDBACK, row_attr(row, ATTR_FEEDBACK));
    if (row_has(row, ATTR_XQH_MSGID))
        copy_word(note, row, XQH_CORRELID_KEY);
    attrs_add_escaped(note, ATTR_XQH_DESTQM, row_attr(row, ATTR_XQH_DESTQM));
    if (is_dead_letter || row_has(row, ATTR_XQH_DESTQ)) {
        attrs_open(note, BOUND_FOR_KEY);
        buf_add_char(note, is_dead_letter ? 'D' : 'X');
        buf_add(note, row_attr(row, is_dead_letter ? ATTR_DLH_DESTQ : ATTR_XQH_DESTQ));
    }
}

/* The queue manager makes these reports itself, whatever the application then does. */
static bool is_automatic_report(const struct ledger_entry *stay)
{
    const uint64_t feedback = span_u64_or(stay_noted(stay, ATTR_FEEDBACK), 0);

    return feedback == MQFB_EXPIRATION || feedback == MQFB_COA || feedback == MQFB_COD;
}

const char *own_msgid(const struct ledger_entry *stay)
{
    return id_is_zero(stay->xqh_msgid) ? stay->ids.msgid : stay->xqh_msgid;
}

void own_correlid(const struct ledger_entry *stay, char correlid[ID_SIZE])
{
    if (id_is_zero(stay->xqh_msgid))
        memcpy(correlid, stay->ids.correlid, ID_SIZE);
    else
        id_parse(correlid, attrs_find(stay->note, XQH_CORRELID_KEY));
}

uint64_t hash_of_key(struct span escaped)
{
    return hash_mix(hash_bytes(escaped), AS_KEY);
}

uint64_t hash_with_payload(uint64_t hash, const struct stay_clues *stay)
{
    return hash != NO_HASH && stay->payload ? hash_mix(hash, stay->payload) : NO_HASH;
}

static struct stay_clues clues_of(const struct ledger_entry *stay)
{
    const struct span bound_for = attrs_find(stay->note, BOUND_FOR_KEY);
    struct stay_clues clues = {.payload = stay_payload(stay),
                               .queue = (uint32_t)hash_bytes(queue_label(stay->queue)),
                               .is_dead_letter = span_starts(bound_for, SPAN("D"))};
    struct group_position position;

    clues.destination =
        bound_for.len > 1 ? (uint32_t)hash_bytes(span_from(bound_for, 1)) : clues.queue;
    if (!stay_position(stay, &position))
        return clues;
    clues.group = (uint32_t)hash_bytes(KEY_OF(position.groupid)) | 1;
    /* Two segments are different messages even if their bytes are the same. */
    if (clues.payload)
        clues.payload = hash_mix(hash_mix(clues.payload, (uint32_t)position.seq_number),
                                 (uint32_t)position.offset) |
                        1;
    return clues;
}

static void index_stay(struct clues *clues, size_t index, const struct ledger_entry *stay)
{
    const uint64_t msgid = hash_of_id(own_msgid(stay), AS_MSGID),
                   putter = hash_of_txn(stay, &stay->put, AS_PUT_TXN),
                   getter =
                       stay->get.txn_got_one ? NO_HASH : hash_of_txn(stay, &stay->get, AS_GET_TXN);
    const uint64_t hashes[] = {msgid, putter, getter};
    char correlid[ID_SIZE];

    for (size_t i = 0; i < (clues->has_only_msgids ? 1 : COUNT_OF(hashes)); i++) {
        stay_index_add(&clues->index, hashes[i], index);
        stay_index_add(&clues->index, hash_with_payload(hashes[i], &clues->stays[index]), index);
    }
    if (clues->has_only_msgids)
        return;
    own_correlid(stay, correlid);
    stay_index_add(&clues->index, hash_of_id(correlid, AS_CORRELID), index);
    for (struct span keys = stay_noted(stay, ATTR_KEY), key; key_set_next(&keys, &key);)
        stay_index_add(&clues->index, hash_of_key(key), index);
}

/* UINT64_MAX if the log may be cut short or has no message data, so that any put may be missing. */
static uint64_t last_missing_put(const struct log *log, const struct model *model)
{
    uint64_t pos = model->blind.total.puts ? model->blind.last_pos : 0;

    if (log->why != WHY_NONE || log->ends_with->lacks_data)
        return UINT64_MAX;
    LIST_EACH (queue, &model->queues.all, struct queue, link)
        if (queue->blind.total.puts && queue->blind.last_pos > pos)
            pos = queue->blind.last_pos;
    return pos;
}

static void raise_to(uint64_t *last, uint64_t pos)
{
    if (pos > *last)
        *last = pos;
}

/* A key of `first_arrivals`. Its value is the pos of the first get whose message arrived so. */
struct way {
    const struct queue *from;
    const struct log *to;
};

/* Whether the put is no compaction copy, and no application put back a message that it had got. */
static bool is_first_put(const struct ledger_entry *stay)
{
    return !(stay->put.assumed & ASSUMED_COMPACTION) && stay->queue &&
           (stay->put.in_syncpoint ? !stay->put.txn_gets_and_puts : stay->queue->stray_gets == 0);
}

/* Only a plain arrival counts: one other stay has the MsgId, on the queue that it was sent to. */
static void note_arrival(struct clues *clues, size_t index)
{
    struct ledger_entry sent, other;

    ledger_peek(clues->ledger, index, &sent);
    const struct bearers same =
        stay_index_find(&clues->index, hash_of_id(own_msgid(&sent), AS_MSGID));

    if (same.count != 2)
        return;
    const size_t other_index = same.items[same.items[0].index == index].index;

    ledger_peek(clues->ledger, other_index, &other);
    if (other.log == sent.log || !is_first_put(&other) ||
        clues->stays[other_index].queue != clues->stays[index].destination)
        return;
    const struct way way = {sent.queue, other.log};
    uint64_t *first = map_obtain(&clues->first_arrivals, KEY_OF(way), sizeof *first);

    if (*first == 0 || sent.get.pos < *first)
        *first = sent.get.pos;
}

bool clues_show_earlier_arrival(const struct clues *clues, const struct ledger_entry *stay,
                                const struct log *log)
{
    const struct way way = {stay->queue, log};
    const uint64_t *first = map_find(&clues->first_arrivals, KEY_OF(way));

    return first && *first < stay->get.pos;
}

void clues_index(struct clues *clues, struct ledger *ledger)
{
    const size_t logs = ledger->streams.logs.count;
    ARRAY(size_t) sent = {0}; /* the stays that may have arrived in another log */
    struct ledger_entry stay;

    clues->ledger = ledger;
    clues->stays = memory_zeroed(ledger_count(ledger) + 1, sizeof *clues->stays);
    clues->blind = memory_zeroed(logs + 1, sizeof *clues->blind);
    for (size_t i = 0; i < logs; i++)
        clues->blind[i].missing =
            last_missing_put(ledger->streams.logs.items[i], &ledger->models[i]);
    stay_index_expect(&clues->index, ledger_count(ledger) * 6);
    for (size_t i = 0; i < ledger_count(ledger); i++) {
        ledger_read(ledger, i, &stay);
        struct blind_places *blind = &clues->blind[stay.log->number];

        clues->stays[i] = clues_of(&stay);
        if (stay.fate == FATE_SENT && logs > 1)
            *ARRAY_PUSH(sent) = i;
        if (stay.fate == FATE_PUT_ROLLEDBACK || is_automatic_report(&stay))
            continue;
        if (stay.is_damaged)
            raise_to(id_is_zero(stay.ids.msgid) ? &blind->missing : &blind->unreadable,
                     stay.put.pos);
        index_stay(clues, i, &stay);
    }
    stay_index_sort(&clues->index);
    for (size_t i = 0; i < sent.count; i++)
        note_arrival(clues, sent.items[i]);
    free(sent.items);
}

void clues_free(struct clues *clues)
{
    unpacked_row_free(&clues->message);
    stay_index_free(&clues->index);
    map_free(&clues->first_arrivals);
    free(clues->stays);
    free(clues->blind);
}
