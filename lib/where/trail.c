#include "where/trail.h"

#include "ledger/stay_table.h"

const struct why_text stay_doubt_texts[IN_DOUBT_COUNT] = {
    [IN_DOUBT_DAMAGED] = {"damaged", "the message is damaged, or its put is not in the input",
                          "get a fresh copy of the dump, and give all of the stream"},
    [IN_DOUBT_NO_KEY] = {"nokey", "the message has no key to look for in the list",
                         "read it, or try another -k"},
    [IN_DOUBT_LOOKALIKE] =
        {"lookalike", "an entry of the list may be the key, mistyped or changed by a spreadsheet",
         "correct that entry, or decide on the message by hand"},
    [IN_DOUBT_FATE] = {"fate", "the fate is not known", "-e says why"},
    [IN_DOUBT_WINDOW] = {"window", "the estimated time straddles the window", "widen the window"},
    [IN_DOUBT_PENDING] = {"pending", "a put that would carry it on is not known to have committed",
                          "dump again when that transaction has ended"},
    [IN_DOUBT_NAMESAKE] = {"namesake",
                           "another put has its MsgId, but need not have come of this get",
                           "compare the two with -e -i"},
    [IN_DOUBT_UNSEEN] = {"unseen", "a put that carried it on could be missing from the input",
                         "give the whole stream of a dump that has its data, and no gap or cut"},
    [IN_DOUBT_NEXT_LOG] = {"nextlog", "no log of the next queue manager covers the time of sending",
                           "add a dump of it for that time, named with mqlog-records -m"},
};

#define FEEDBACK_KEY SPAN("feedback")
#define XQH_CORRELID_KEY SPAN("xqh.correlid")

/* How many stays with one id are looked at, before and after the stay at hand. */
enum { NAMESAKES_EACH_WAY = 32 };

static void copy_word(struct buf *note, const struct row *row, struct span key)
{
    const struct span value = attrs_find(row->col[COL_ATTRS], key);

    if (value.len) {
        attrs_open(note, key);
        buf_add(note, value);
    }
}

void trail_add_details(struct buf *note, const struct row *row)
{
    copy_word(note, row, FEEDBACK_KEY);
    if (row_has(row, ATTR_XQH_MSGID))
        copy_word(note, row, XQH_CORRELID_KEY);
    attrs_add_escaped(note, ATTR_XQH_DESTQM, row_attr(row, ATTR_XQH_DESTQM));
}

/* The queue manager makes these reports itself, whatever the application then does. */
static bool is_automatic_report(const struct ledger_entry *stay)
{
    enum { MQFB_EXPIRATION = 258, MQFB_COA = 259, MQFB_COD = 260 };
    const uint64_t feedback = span_u64_or(attrs_find(stay->note, FEEDBACK_KEY), 0);

    return feedback == MQFB_EXPIRATION || feedback == MQFB_COA || feedback == MQFB_COD;
}

/* A transmission message stands for the original inside it. */
static const char *own_msgid(const struct ledger_entry *stay)
{
    return id_is_zero(stay->xqh_msgid) ? stay->ids.msgid : stay->xqh_msgid;
}

static void index_stay(struct trails *trails, size_t index, const struct ledger_entry *stay)
{
    char correlid[ID_SIZE] = {0};

    if (id_is_zero(stay->xqh_msgid))
        memcpy(correlid, stay->ids.correlid, ID_SIZE);
    else
        id_parse(correlid, attrs_find(stay->note, XQH_CORRELID_KEY));
    stay_index_add(&trails->index, hash_of_id(own_msgid(stay), AS_MSGID), index);
    if (memcmp(correlid, own_msgid(stay), ID_SIZE) != 0)
        stay_index_add(&trails->index, hash_of_id(correlid, AS_CORRELID), index);
    stay_index_add(&trails->index, hash_of_txn(stay, &stay->put, AS_PUT_TXN), index);
}

static uint64_t last_unseen_put(const struct log *log, const struct model *model)
{
    uint64_t pos = model->blind.total.puts ? model->blind.last_pos : 0;

    if (log->why != WHY_NONE || log->ends_with->lacks_data)
        return UINT64_MAX;
    LIST_EACH (queue, &model->queues.all, struct queue, link)
        if (queue->blind.total.puts && queue->blind.last_pos > pos)
            pos = queue->blind.last_pos;
    return pos;
}

void trails_open(struct trails *trails, struct ledger *ledger)
{
    struct ledger_entry stay;

    trails->ledger = ledger;
    trails->unseen_until = memory_zeroed(ledger->streams.logs.count + 1, sizeof(uint64_t));
    for (size_t i = 0; i < ledger->streams.logs.count; i++)
        trails->unseen_until[i] =
            last_unseen_put(ledger->streams.logs.items[i], &ledger->models[i]);
    stay_index_expect(&trails->index, ledger_count(ledger) * 3);
    for (size_t i = 0; i < ledger_count(ledger); i++) {
        ledger_read(ledger, i, &stay);
        uint64_t *unseen = &trails->unseen_until[stay.log->number];

        if (stay.fate == FATE_PUT_ROLLEDBACK || is_automatic_report(&stay))
            continue;
        if (stay.is_damaged && id_is_zero(stay.ids.msgid) && stay.put.pos > *unseen)
            *unseen = stay.put.pos;
        index_stay(trails, i, &stay);
    }
    stay_index_sort(&trails->index);
}

/* One stay's search for its trail. */
struct trail_search {
    struct trails *trails;
    size_t index;
    const struct ledger_entry *stay;
    struct trail found;
};

/* The holders that arrived nearest to the stay. An application may give all its messages one id. */
static struct holders near_holders(struct trail_search *search, uint64_t hash)
{
    const struct holders all = stay_index_find(&search->trails->index, hash);
    size_t at = 0;

    if (all.count <= NAMESAKES_EACH_WAY)
        return all;
    for (size_t end = all.count; at < end;) {
        const size_t middle = at + (end - at) / 2;

        if (all.items[middle].index < search->index)
            at = middle + 1;
        else
            end = middle;
    }
    const size_t from = at - smaller(at, NAMESAKES_EACH_WAY),
                 to = smaller(all.count, at + NAMESAKES_EACH_WAY);

    search->found.doubt = IN_DOUBT_NAMESAKE;
    return (struct holders){all.items + from, to - from};
}

/* Takes `other` as the next step. False if its put may come to nothing, or be no new put at all. */
static bool go_on(struct trail_search *search, enum onward onward, size_t index,
                  const struct ledger_entry *other)
{
    if (!entry_put_committed(other)) {
        search->found.doubt = IN_DOUBT_PENDING;
        return false;
    }
    if (other->put.assumed & ASSUMED_COMPACTION) {
        search->found.doubt = IN_DOUBT_NAMESAKE;
        return false;
    }
    if (search->found.onward == ONWARD_NONE || onward < search->found.onward) {
        search->found.onward = onward;
        search->found.onward_index = index;
    }
    return true;
}

/* A copy made with the put is no move, and nor is a twin that was waiting on the same queue. */
static void weigh_namesake(struct trail_search *search, size_t index,
                           const struct ledger_entry *other)
{
    const struct ledger_entry *stay = search->stay;
    const bool follows_get = other->put.pos > stay->get.pos || other->put.txn == stay->get.txn;

    if (other->queue == stay->queue ? !follows_get : other->put.txn == stay->put.txn)
        return;
    if (follows_get && (other->queue != stay->queue || other->digest == stay->digest))
        go_on(search, ONWARD_MSGID, index, other);
    else if (index > search->index)
        search->found.doubt = IN_DOUBT_NAMESAKE;
}

/* Whether that log passed the message on too, so that it may be where the message came from. */
static bool was_sent_from(const struct trail_search *search, struct holders namesakes,
                          const struct log *log)
{
    struct ledger_entry other;

    for (size_t i = 0; i < namesakes.count; i++) {
        ledger_peek(search->trails->ledger, namesakes.items[i].index, &other);
        if (other.log == log && other.has_xqh)
            return true;
    }
    return false;
}

/* Two machines' clocks differ, so an arrival can seem to come before its sending. */
static void find_namesakes(struct trail_search *search)
{
    const struct ledger_entry *stay = search->stay;
    const struct holders namesakes = near_holders(search, hash_of_id(own_msgid(stay), AS_MSGID));
    struct ledger_entry other;

    for (size_t i = 0; i < namesakes.count && search->found.onward != ONWARD_MSGID; i++) {
        const size_t index = namesakes.items[i].index;

        if (index == search->index)
            continue;
        ledger_peek(search->trails->ledger, index, &other);
        if (other.log == stay->log && !other.is_from_file)
            weigh_namesake(search, index, &other);
        else if (index > search->index || (other.is_from_file && other.fate == FATE_ON_QUEUE) ||
                 (stay->has_xqh && !was_sent_from(search, namesakes, other.log)))
            go_on(search, stay->has_xqh && !other.is_from_file ? ONWARD_XQH : ONWARD_MSGID, index,
                  &other);
    }
}

static void find_reply(struct trail_search *search)
{
    const struct holders replies =
        near_holders(search, hash_of_id(own_msgid(search->stay), AS_CORRELID));
    struct ledger_entry other;

    for (size_t i = 0; i < replies.count; i++) {
        const size_t index = replies.items[i].index;

        ledger_peek(search->trails->ledger, index, &other);
        if ((index > search->index || other.log != search->stay->log) &&
            go_on(search, ONWARD_REPLY, index, &other)) {
            search->found.reply = other.put.time;
            return;
        }
    }
}

static void find_put_of_getter(struct trail_search *search)
{
    const struct ledger_entry *stay = search->stay;
    const struct holders puts =
        stay_index_find(&search->trails->index, hash_of_txn(stay, &stay->get, AS_PUT_TXN));
    struct ledger_entry other;

    /* A transaction can get a message that it put itself. */
    const size_t first = puts.count && puts.items[0].index == search->index;

    if (first < puts.count) {
        ledger_peek(search->trails->ledger, puts.items[first].index, &other);
        go_on(search, ONWARD_TXN, puts.items[first].index, &other);
    }
}

/* A transmission queue is commonly named after the queue manager that it leads to. */
static enum stay_doubt doubt_of_arrival(const struct trails *trails,
                                        const struct ledger_entry *stay)
{
    const struct streams *streams = &trails->ledger->streams;
    const struct window sent = stay->get.time;

    for (size_t i = 0; i < streams->logs.count; i++) {
        const struct log *log = streams->logs.items[i];

        if (log == stay->log || log->first_pos == 0 ||
            (log->qmgr.len && !span_equal(log->qmgr, stay_noted(stay, ATTR_XQH_DESTQM)) &&
             !span_equal(log->qmgr, queue_label(stay->queue))))
            continue;
        if (log->first_time != NO_MOMENT && log->first_time <= sent.from &&
            log->last_time >= (sent.until == NO_MOMENT ? sent.from : sent.until))
            return trails->unseen_until[i] ? IN_DOUBT_UNSEEN : IN_NO_DOUBT;
    }
    return IN_DOUBT_NEXT_LOG;
}

static enum stay_doubt doubt_of_end(const struct trails *trails, const struct ledger_entry *stay)
{
    if (id_is_zero(own_msgid(stay)) || trails->unseen_until[stay->log->number] >= stay->get.txn)
        return IN_DOUBT_UNSEEN;
    return stay->fate == FATE_SENT ? doubt_of_arrival(trails, stay) : IN_NO_DOUBT;
}

struct trail trail_of(struct trails *trails, size_t index, const struct ledger_entry *stay)
{
    struct trail_search search = {trails, index, stay, {.reply = NO_WINDOW}};

    /* A file can show that a message has left, but not where to. */
    if (!entry_has_get(stay)) {
        search.found.doubt = stay->fate == FATE_CONSUMED ? IN_DOUBT_UNSEEN : IN_NO_DOUBT;
        return search.found;
    }
    find_namesakes(&search);
    find_reply(&search);
    /* What a channel puts in its batch, such as its own status, says nothing of an arrival. */
    if (search.found.onward == ONWARD_NONE && !stay->has_xqh)
        find_put_of_getter(&search);
    if (search.found.onward != ONWARD_NONE)
        search.found.doubt = IN_NO_DOUBT;
    else if (search.found.doubt == IN_NO_DOUBT)
        search.found.doubt = doubt_of_end(trails, stay);
    return search.found;
}

void trails_free(struct trails *trails)
{
    stay_index_free(&trails->index);
    free(trails->unseen_until);
}

/* The fate SENT says already that an arrival is not known. */
struct span trail_word(const struct trail *trail)
{
    static const char *const words[ONWARD_COUNT] = {"", "msgid", "xqh", "reply", "txn"};

    return span_of(trail->doubt && trail->doubt != IN_DOUBT_NEXT_LOG ? "unknown"
                                                                     : words[trail->onward]);
}
