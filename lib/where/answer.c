#include "where/answer.h"

#include <inttypes.h>

#include "ledger/expiry.h"
#include "ledger/stay_table.h"
#include "where/ends.h"
#include "where/prose.h"

enum { MOST_LISTED = 3 };

/* Nobody can get a message before its put has committed. */
static bool committed_later(const struct ledger_entry *stay)
{
    return stay->put.in_syncpoint && window_is_exact(stay->put.time) &&
           window_is_exact(stay->put.end_time) &&
           stay->put.end_time.from - stay->put.time.from >= SECOND;
}

static void say_since(struct buf *text, const struct ledger_entry *stay)
{
    if (stay->is_from_file) {
        buf_add_string(text, " when the file was made");
    } else if (committed_later(stay)) {
        say_moment(text, " since its put committed at ", stay->put.end_time.from);
    } else if (window_is_exact(stay->put.time)) {
        say_moment(text, " since ", stay->put.time.from);
    } else {
        buf_add_string(text, ", where it was put");
        say_window(text, stay->put.time);
    }
}

static void say_waiting(struct buf *text, const struct ledger_entry *stay)
{
    const struct span reason = stay_noted(stay, ATTR_DLH_REASON);

    buf_add_string(text, stay->is_from_file ? " was" : " is");
    buf_add_string(text, reason.len ? " a dead letter" : " waiting");
    /* A transmission queue often has its destination's name, which would read as an arrival. */
    if (stay->has_xqh && !reason.len && queue_label(stay->queue).len) {
        say_name(text, " on transmission queue ", queue_label(stay->queue), "");
        say_name(text, " at ", stay->qmgr, "");
    } else {
        say_place(text, stay);
    }
    say_since(text, stay);
    if (reason.len) {
        say_name(text, ", because of ", reason, "");
    } else if (stay->has_xqh) {
        buf_add_string(text, ", to be sent by ");
        say_route(text, stay);
    } else if (!stay->is_from_file) {
        buf_add_string(text,
                       stay->backouts ? ": no get of it had committed" : ": nothing had got it");
        buf_add_string(text, " by the end of the dump");
    }
    buf_add_char(text, '.');
    if (stay->put.assumed & ASSUMED_COMPACTION)
        buf_add_string(text,
                       " It may have been there longer, and only been moved within the queue.");
    if (expiry_has_passed(stay))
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

static void say_sent(struct buf *text, struct query *query, const struct ledger_entry *stay,
                     const struct aftermath *aftermath)
{
    const struct sent_arrival arrival = aftermath_arrival(&query->judge.clues, stay, aftermath);

    say_name(text, " left ", stay->qmgr.len ? stay->qmgr : SPAN("the queue manager"), " by ");
    say_route(text, stay);
    say_window(text, stay->get.time);
    if (arrival.state == ARRIVAL_DISPROVED) {
        say_name(text, ", and did not arrive: the log of ", arrival.next_log->qmgr, " lacks it.");
        buf_printf(text, " That this is the next hop is taken from the name of the %s",
                   arrival.channel.text[0] ? "channel" : "transmission queue");
    } else if (arrival.doubt == HOLD_NEXT_LOG && arrival.next_log) {
        say_name(text, ". Whether it arrived is in doubt: the log of ", arrival.next_log->qmgr,
                 " lacks it, but does not cover a minute before and after that time");
    } else if (arrival.doubt == HOLD_NEXT_LOG) {
        buf_add_string(text, ". Whether it arrived is in doubt: none of the logs is known to be "
                             "from the other end of that channel");
    } else if (arrival.state == ARRIVAL_IN_DOUBT) {
        buf_printf(text, ". Whether it arrived is in doubt: %s",
                   hold_names[arrival.doubt].explanation);
    }
    buf_add_char(text, '.');
}

static void say_consumed(struct buf *text, struct query *query, const struct ledger_entry *stay,
                         const struct aftermath *aftermath)
{
    say_event(text, stay->is_from_file ? " is no longer" : " was consumed", stay, &stay->get);
    say_name(text, ", by ", getters_only_one(&query->getters, stay), "");
    if (!aftermath->onward && expiry_is_possible(stay) && !getters_of_stay(&query->getters, stay))
        buf_add_string(text, ", or else it expired then: the log shows both as a get");
    buf_add_char(text, '.');
}

static void say_expired(struct buf *text, const struct ledger_entry *stay)
{
    say_event(text, " expired, and was discarded", stay, &stay->get);
    if (stay->expiry && committed_later(stay) && stay->put.end_time.from >= expiry_deadline(stay)) {
        buf_add_string(text, ": its time ran out before its put committed.");
        return;
    }
    buf_add_string(text, stay->has_xqh ? ": no channel sent it" : ": no application got it");
    if (stay->expiry) {
        buf_add_string(text, " within ");
        say_duration(text, expiry_length(stay));
    }
    buf_add_char(text, '.');
}

/* Ends a sentence whose subject has been said. */
static void say_fate(struct buf *text, struct query *query, const struct ledger_entry *stay,
                     const struct aftermath *aftermath)
{
    if (stay->fate != FATE_ON_QUEUE && entry_put_committed(stay))
        say_name(text, " became a dead letter, because of ", stay_noted(stay, ATTR_DLH_REASON),
                 ". It");
    switch (stay->fate) {
    case FATE_ON_QUEUE:
        say_waiting(text, stay);
        break;
    case FATE_CONSUMED:
        say_consumed(text, query, stay, aftermath);
        break;
    case FATE_SENT:
        say_sent(text, query, stay, aftermath);
        break;
    case FATE_EXPIRED:
        say_expired(text, stay);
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

/* As " is waiting on Q at QM1", for a message that is not the subject. */
static void say_briefly(struct buf *text, struct query *query, size_t index)
{
    static const char *const fates[FATE_COUNT] = {
        [FATE_CONSUMED] = " was consumed",
        [FATE_SENT] = " was got by a channel",
        [FATE_ON_QUEUE] = " is waiting",
        [FATE_GET_PENDING] = " is locked by a get that has not committed",
        [FATE_PUT_PENDING] = " is waiting for its put to commit",
        [FATE_PUT_ROLLEDBACK] = " was rolled back",
        [FATE_PURGED] = " was purged",
        [FATE_EXPIRED] = " expired",
        [FATE_UNKNOWN] = " has an unknown fate"};
    struct ledger_entry stay;

    ledger_peek(&query->ledger, index, &stay);
    if (!query->judge.clues.stays[index].is_dead_letter)
        buf_add_string(text, fates[stay.fate]);
    else if (stay.fate == FATE_ON_QUEUE)
        buf_add_string(text, " is a dead letter");
    else
        buf_printf(text, " became a dead letter and%s", fates[stay.fate]);
    say_place(text, &stay);
}

/* Counts by fate the stays of the list that there was no room to tell of. */
static void say_unlisted(struct buf *text, struct query *query, const stay_list *list)
{
    size_t fates[FATE_COUNT] = {0}, dead_letters = 0;
    const char *before = " The rest: ";
    struct ledger_entry stay;

    if (list->count <= MOST_LISTED)
        return;
    for (size_t i = MOST_LISTED; i < list->count; i++) {
        ledger_peek(&query->ledger, list->items[i], &stay);
        fates[stay.fate]++;
        dead_letters += query->judge.clues.stays[list->items[i]].is_dead_letter;
    }
    for (size_t fate = 0; fate < FATE_COUNT; fate++) {
        if (fates[fate]) {
            buf_printf(text, "%s%zu %s", before, fates[fate], fate_names[fate]);
            before = ", ";
        }
    }
    if (dead_letters)
        buf_printf(text, ", among them %zu dead letter%s", dead_letters, plural(dead_letters));
    buf_add_char(text, '.');
}

/* One sentence, in which `first` is the subject of the first clause. */
static void say_list(struct buf *text, struct query *query, const char *first,
                     const stay_list *list)
{
    for (size_t i = 0; i < smaller(list->count, MOST_LISTED); i++) {
        buf_add_string(text, i ? "; another" : first);
        say_briefly(text, query, list->items[i]);
    }
    buf_add_string(text, list->count ? "." : "");
    say_unlisted(text, query, list);
}

static bool is_wanted(const struct query *query, const char id[ID_SIZE])
{
    return map_find(&query->ids, span_at(id, ID_SIZE)) != NULL;
}

static bool story_has_msgid(const struct stories *stories, const char id[ID_SIZE])
{
    struct ledger_entry stay;

    for (size_t i = 0; i < stories->stays.count; i++) {
        ledger_peek(&stories->query->ledger, stories->stays.items[i], &stay);
        if (memcmp(own_msgid(&stay), id, ID_SIZE) == 0)
            return true;
    }
    return false;
}

/* An id may find only a reply or a report, which must not pass for the message of that id. */
static void say_subject(struct buf *text, const struct stories *stories)
{
    const struct query *query = stories->query;
    struct ledger_entry subject;

    ledger_peek(&stories->query->ledger, stories->subject, &subject);
    if (is_wanted(query, subject.ids.correlid) && !is_wanted(query, subject.ids.msgid) &&
        !is_wanted(query, subject.xqh_msgid)) {
        if (!story_has_msgid(stories, subject.ids.correlid))
            buf_add_string(text, "No message in the input has that MsgId. ");
        buf_add_string(text, subject.is_expiry_report ? "A report that it expired"
                                                      : "A message with that CorrelId");
    } else if (subject.is_expiry_report) {
        buf_add_string(text, "A report that a message expired");
    } else {
        buf_add_string(text, is_wanted(query, subject.ids.groupid) ? "A message of that group"
                                                                   : "The message");
    }
}

/* What came of a message that ends here under its own MsgId. */
static void say_sequel(struct buf *text, struct query *query, const struct story_ends *ends,
                       const struct ledger_entry *stay, const struct aftermath *aftermath)
{
    static const char *const openings[ONWARD_COUNT] = {
        [ONWARD_REPLY] = " It was answered, and the reply",
        [ONWARD_TXN] = " The same unit of work put a message that",
        [ONWARD_KEY] = " Its key was put again, in a message that"};
    const enum hold doubt = aftermath_doubt(aftermath);
    const bool needs_no_more = stay->is_from_file || ends->own.count > 1 || aftermath->onward;

    if (ends->sequel != NOT_FOUND) {
        buf_add_string(text, openings[aftermath->onward]);
        say_briefly(text, query, ends->sequel);
        buf_add_char(text, '.');
    }
    if (needs_no_more)
        return;
    if ((aftermath->holds & HOLD_BIT(HOLD_DUPLICATE)) && stay->fate != FATE_SENT)
        buf_printf(text, " But %s.", hold_names[HOLD_DUPLICATE].explanation);
    else if (stay->fate == FATE_CONSUMED && doubt)
        buf_printf(text, " What came of it is in doubt: %s.", hold_names[doubt].explanation);
    else if (stay->fate == FATE_CONSUMED && !ends->was_answered)
        buf_add_string(text, " The input shows no reply, and no later put of it.");
}

/* Returns whether a time that was said rests on PutTime. */
static bool say_own_ends(struct buf *text, const struct stories *stories,
                         const struct story_ends *ends)
{
    struct query *query = stories->query;
    struct ledger_entry stay;
    bool rests_on_put_time = false;

    if (ends->own.count > 1)
        buf_printf(text,
                   ends->are_of_one_message ? "The input shows %zu copies of the message. One"
                                            : "%zu messages share this MsgId. One",
                   ends->own.count);
    else
        say_subject(text, stories);
    for (size_t i = 0; i < smaller(ends->own.count, MOST_LISTED); i++) {
        ledger_read(&query->ledger, ends->own.items[i], &stay);
        const struct aftermath aftermath = judge_stay(&query->judge, ends->own.items[i], &stay);

        buf_add_string(text, i ? " Another" : "");
        say_name(text, " with key ", stay_noted(&stay, ATTR_KEY), "");
        say_fate(text, query, &stay, &aftermath);
        if (i == 0)
            say_sequel(text, query, ends, &stay, &aftermath);
        rests_on_put_time |=
            !stay.is_from_file && ((stay.put.assumed | stay.get.assumed) & ASSUMED_PUTTIME);
    }
    say_unlisted(text, query, &ends->own);
    return rests_on_put_time;
}

static void say_past(struct buf *text, struct query *query, const struct story_ends *ends)
{
    const char *it = ends->own.count > 1         ? " One"
                     : ends->sequel != NOT_FOUND ? " The message"
                                                 : " It";
    struct ledger_entry stay;

    if (ends->was_answered && ends->sequel == NOT_FOUND)
        buf_add_string(text, " The input also has a reply to it.");
    if (ends->consumed_once != NOT_FOUND) {
        ledger_peek(&query->ledger, ends->consumed_once, &stay);
        buf_add_string(text, it);
        say_event(text, " was put more than once, and had already been consumed", &stay, &stay.get);
        buf_add_char(text, '.');
    }
    if (ends->last_tried != NOT_FOUND) {
        ledger_peek(&query->ledger, ends->last_tried, &stay);
        if (ends->rollbacks == 1)
            buf_printf(text, "%s was rolled back once", it);
        else
            buf_printf(text, "%s was rolled back %" PRIu64 " times", it, ends->rollbacks);
        say_name(text, " on ", queue_label(stay.queue), "");
        buf_add_char(text, '.');
    }
    if (ends->undone_put != NOT_FOUND) {
        ledger_peek(&query->ledger, ends->undone_put, &stay);
        say_event(text, " Another put of it,", &stay, &stay.put);
        buf_add_string(text, ", was rolled back.");
    }
}

void say_answer(struct buf *text, const struct stories *stories)
{
    struct query *query = stories->query;
    struct ledger_entry subject;
    struct story_ends ends;

    story_ends_find(&ends, stories);
    const bool rests_on_put_time = say_own_ends(text, stories, &ends);

    say_past(text, query, &ends);
    ledger_read(&query->ledger, stories->subject, &subject);
    say_name(text, " It was published on the topic \"", stay_noted(&subject, ATTR_TOPIC), "\".");
    say_list(text, query, " Another subscriber's copy", &ends.siblings);
    say_list(text, query, " A related message", &ends.others);
    if (rests_on_put_time)
        buf_add_string(text, " The time may be too early: it rests on PutTime, which a message "
                             "keeps when it is moved.");
    story_ends_free(&ends);
}
