#include "where/answer.h"

#include <inttypes.h>

#include "ledger/expiry.h"
#include "ledger/stay_table.h"
#include "stream/escape.h"
#include "where/prose.h"

enum { MOST_LISTED = 3 };

/* Adds the map's keys, which are escaped unless `are_bytes`. */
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

/* A message's way from stay to stay, as far as its MsgId shows that. */
struct journey {
    struct map passed;          /* the index of each stay */
    struct ledger_entry last;   /* its note is good until the next ledger_read */
    struct aftermath aftermath; /* of the last */
    struct ledger_entry tried;  /* the latest with a get that rolled back; all zeros if none */
};

static void travel(struct journey *journey, struct query *query, size_t index)
{
    do {
        map_add(&journey->passed, KEY_OF(index), 0);
        ledger_read(&query->ledger, index, &journey->last);
        journey->aftermath = judge_stay(&query->judge, index, &journey->last);
        if (journey->last.backouts)
            journey->tried = journey->last;
        index = journey->aftermath.onward_index;
    } while (
        entry_was_taken(&journey->last) &&
        (journey->aftermath.onward == ONWARD_MSGID || journey->aftermath.onward == ONWARD_XQH) &&
        !map_find(&journey->passed, KEY_OF(index)));
}

static void say_waiting(struct buf *text, const struct ledger_entry *stay)
{
    const struct span reason = stay_noted(stay, ATTR_DLH_REASON);
    const moment deadline = expiry_deadline(stay);

    buf_add_string(text, stay->is_from_file ? " was" : " is");
    buf_add_string(text, reason.len ? " a dead letter" : " waiting");
    say_place(text, stay);
    buf_add_string(text, stay->is_from_file ? " when the file was made" : "");
    if (!stay->is_from_file && window_is_exact(stay->put.time)) {
        say_moment(text, " since ", stay->put.time.from);
    } else if (!stay->is_from_file) {
        buf_add_string(text, ", where it was put");
        say_window(text, stay->put.time);
    }
    if (reason.len) {
        say_name(text, ", because of ", reason, "");
    } else if (stay->has_xqh) {
        buf_add_string(text, ", to be sent by ");
        say_route(text, stay);
    } else if (!stay->is_from_file) {
        buf_add_string(text,
                       stay->backouts ? ": no get of it has committed" : ": nothing has got it");
    }
    buf_add_char(text, '.');
    if (deadline != NO_MOMENT && deadline < stay->log->last_time)
        buf_add_string(text, " Its time has run out, so no application can get it.");
}

static void say_event(struct buf *text, const char *what, const struct ledger_entry *stay,
                      const struct stay_event *event)
{
    buf_add_string(text, what);
    say_place(text, stay);
    if (!stay->is_from_file)
        say_window(text, event->time);
}

static void say_open_transaction(struct buf *text, const struct stay_event *event)
{
    struct number_text id;

    buf_printf(text, ", by transaction %.*s, which is %s.", SPAN_ARG(txn_format(&id, event->txn)),
               event->outcome == OUTCOME_INDOUBT ? "in doubt" : "still in flight");
}

static void say_sent(struct buf *text, struct query *query, const struct journey *journey)
{
    const struct ledger_entry *stay = &journey->last;
    const struct sent_arrival arrival =
        aftermath_arrival(&query->judge.clues, stay, &journey->aftermath);

    say_name(text, " left ", stay->qmgr.len ? stay->qmgr : SPAN("the queue manager"), " by ");
    say_route(text, stay);
    say_window(text, stay->get.time);
    if (arrival.state == ARRIVAL_DISPROVED)
        say_name(text, ", and did not arrive: the log of ", arrival.next_log->qmgr,
                 ", the next hop, lacks it");
    else if (arrival.doubt == HOLD_NEXT_LOG && !arrival.next_log)
        buf_add_string(text, ". Whether it arrived is in doubt: no log given is known to be of "
                             "that channel's other end");
    else if (arrival.state == ARRIVAL_IN_DOUBT)
        buf_printf(text, ". Whether it arrived is in doubt: %s",
                   hold_names[arrival.doubt].explanation);
    buf_add_char(text, '.');
}

static void say_consumed(struct buf *text, struct query *query, const struct ledger_entry *stay)
{
    say_event(text, stay->is_from_file ? " is no longer" : " was consumed", stay, &stay->get);
    if (getters_of_stay(&query->getters, stay) == 1)
        say_name(text, ", by ", query->getters.found.items[0]->getter, "");
    buf_add_char(text, '.');
}

static void say_fate(struct buf *text, struct query *query, const struct journey *journey)
{
    const struct ledger_entry *stay = &journey->last;

    switch (stay->fate) {
    case FATE_ON_QUEUE:
        say_waiting(text, stay);
        break;
    case FATE_CONSUMED:
        say_consumed(text, query, stay);
        break;
    case FATE_SENT:
        say_sent(text, query, journey);
        break;
    case FATE_EXPIRED:
        say_event(text, " expired, and was discarded", stay, &stay->get);
        buf_add_string(text, ": no application got it");
        if (stay->expiry) {
            buf_add_string(text, " within ");
            say_duration(text, expiry_length(stay));
        }
        buf_add_char(text, '.');
        break;
    case FATE_PURGED:
        say_event(text, " was destroyed", stay, &stay->get);
        buf_add_string(text, ", when the queue was cleared or deleted.");
        break;
    case FATE_GET_PENDING:
        say_event(text, " is locked: it was got", stay, &stay->get);
        say_open_transaction(text, &stay->get);
        break;
    case FATE_PUT_PENDING:
        say_event(text, " cannot be got yet: it was put", stay, &stay->put);
        say_open_transaction(text, &stay->put);
        break;
    case FATE_PUT_ROLLEDBACK:
        say_event(text, " was never delivered: it was put", stay, &stay->put);
        buf_add_string(text, ", but that put was rolled back.");
        break;
    default:
        say_event(text, " was put", stay, &stay->put);
        buf_printf(text, ". Its fate is UNKNOWN, because %s.", why_texts[stay->why].cause);
    }
}

/* What came of a message that ends here under its own MsgId. */
static void say_sequel(struct buf *text, struct query *query, const struct journey *journey)
{
    static const char *const sequels[ONWARD_COUNT] = {[ONWARD_REPLY] = " It was answered",
                                                      [ONWARD_TXN] =
                                                          " The same unit of work put a message",
                                                      [ONWARD_KEY] = " Its key was put again"};
    const struct aftermath *aftermath = &journey->aftermath;
    struct ledger_entry next;

    if (sequels[aftermath->onward]) {
        ledger_peek(&query->ledger, aftermath->onward_index, &next);
        buf_add_string(text, sequels[aftermath->onward]);
        say_place(text, &next);
        buf_printf(text, " (%s).", fate_names[next.fate]);
    } else if (journey->last.fate == FATE_CONSUMED && !journey->last.is_from_file) {
        buf_add_string(text, aftermath->onward || aftermath_doubt(aftermath) ||
                                     (aftermath->holds & HOLD_BIT(HOLD_DUPLICATE))
                                 ? " What came of it is in doubt."
                                 : " The input shows nothing that came of it.");
    }
}

/* The subscribers' copies of a publication, and other stays of the MsgId that are not over. */
static void say_copies(struct buf *text, const struct stories *stories,
                       const struct journey *journey)
{
    struct ledger *ledger = &stories->query->ledger;
    struct ledger_entry subject, other;
    size_t count = 0;

    ledger_read(ledger, stories->subject, &subject);
    const uint64_t publication = hash_of_publication(&subject);

    say_name(text, " It was published on the topic \"", stay_noted(&subject, ATTR_TOPIC), "\".");
    for (size_t i = 0; i < stories->stays.count; i++) {
        const size_t index = stories->stays.items[i];

        ledger_read(ledger, index, &other);
        const bool is_copy = publication != NO_HASH && hash_of_publication(&other) == publication;
        const bool is_left = !entry_was_taken(&other) && other.fate != FATE_PUT_ROLLEDBACK &&
                             !other.is_expiry_report &&
                             memcmp(own_msgid(&other), own_msgid(&subject), ID_SIZE) == 0;

        if (map_find(&journey->passed, KEY_OF(index)) || !(is_copy || is_left) ||
            count++ >= MOST_LISTED)
            continue;
        buf_add_string(text, count > 1 ? ","
                             : is_copy ? " Other subscribers' copies:"
                                       : " Its MsgId is also");
        say_place(text, &other);
        buf_printf(text, " (%s)", fate_names[other.fate]);
    }
    if (count > MOST_LISTED)
        buf_printf(text, ", and %zu more", count - MOST_LISTED);
    buf_add_string(text, count ? "." : "");
}

void say_answer(struct buf *text, const struct stories *stories)
{
    struct query *query = stories->query;
    struct journey journey = {0};

    travel(&journey, query, stories->subject);
    buf_add_string(text, "The message");
    say_name(text, " with key ", stay_noted(&journey.last, ATTR_KEY), "");
    say_fate(text, query, &journey);
    if (journey.tried.backouts) {
        if (journey.tried.backouts == 1)
            buf_add_string(text, " It was rolled back once");
        else
            buf_printf(text, " It was rolled back %" PRIu64 " times", journey.tried.backouts);
        say_name(text, " on ", queue_label(journey.tried.queue), "");
        buf_add_char(text, '.');
    }
    say_sequel(text, query, &journey);
    say_copies(text, stories, &journey);
    map_free(&journey.passed);
}
