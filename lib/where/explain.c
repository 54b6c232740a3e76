#include "where/explain.h"

#include <inttypes.h>

#include "base/lsn.h"
#include "ledger/expiry.h"
#include "ledger/stay_table.h"
#include "mq/dead_letter.h"
#include "where/answer.h"
#include "where/prose.h"
#include "where/question.h"

struct explainer {
    struct query *query;
    struct buf *text; /* of the item at hand */
    struct sink *out;
    bool has_written;
};

void explain_add_details(struct buf *note, const struct row *row)
{
    static const enum attr keys[] = {ATTR_EXPIRY,     ATTR_DLH_REASON, ATTR_DLH_DESTQ,
                                     ATTR_DLH_DESTQM, ATTR_DLH_APPL,   ATTR_XQH_DESTQ};

    for (size_t i = 0; i < COUNT_OF(keys); i++)
        attrs_add_escaped(note, keys[i], row_attr(row, keys[i]));
}

static void end_point(struct explainer *explainer)
{
    write_folded(explainer->out, "  * ", explainer->text);
}

static void say_when(struct buf *text, const struct stay_event *event)
{
    struct lsn_text lsn;

    say_window(text, event->time);
    if (event->pos)
        buf_printf(text, " (LSN %s)", lsn_format(&lsn, event->pos).ptr);
}

static void say_ending(struct buf *text, const struct stay_event *event)
{
    const struct stay_event ending = {.pos = event->end_pos, .time = event->end_time};
    struct number_text id;

    if (!event->in_syncpoint && event->outcome == OUTCOME_COMMITTED) {
        buf_add_string(text, ", outside syncpoint, so it took effect at once.");
        return;
    }
    buf_printf(text, ". Its transaction %.*s ", SPAN_ARG(txn_format(&id, event->txn)));
    if (event->outcome == OUTCOME_COMMITTED || event->outcome == OUTCOME_ROLLEDBACK) {
        buf_add_string(text, event->outcome == OUTCOME_COMMITTED ? "committed" : "rolled back");
        if (ending.pos)
            say_when(text, &ending);
        buf_add_string(text, ".");
    } else if (event->outcome == OUTCOME_INDOUBT) {
        buf_add_string(text, "was prepared, and is in doubt when the dump ends.");
    } else if (event->outcome == OUTCOME_INFLIGHT) {
        buf_add_string(text, "is still in flight when the dump ends.");
    } else {
        buf_add_string(text, "has an unknown outcome.");
    }
}

/* NULL unless a queue manager made the message, about another. */
static const char *report_sentence(const struct ledger_entry *stay)
{
    switch (span_u64_or(stay_noted(stay, ATTR_FEEDBACK), 0)) {
    case MQFB_EXPIRATION:
        return "This is a queue manager's report that a message expired.";
    case MQFB_COA:
        return "This is a queue manager's report that a message arrived on its queue.";
    case MQFB_COD:
        return "This is a queue manager's report that a message was got.";
    default:
        return NULL;
    }
}

static void explain_heading(struct explainer *explainer, const struct ledger_entry *stay,
                            enum via via)
{
    struct buf *text = explainer->text;
    static const char *const ties[VIA_COUNT] = {
        [VIA_MSGID] = "This is another stay of the same MsgId.",
        [VIA_REPLY] = "This is a reply: its CorrelId is the MsgId of another message here.",
        [VIA_REQUEST] = "This is a request: its MsgId is the CorrelId of another message here.",
        [VIA_XQH] = "A transmission header links this to another message here.",
        [VIA_TXN] =
            "A unit of work links this to another message here: it got one, and put the other.",
        [VIA_TOPIC] = "This is another subscriber's copy of the same publication.",
    };
    const char *report = report_sentence(stay);
    char msgid[2 * ID_SIZE];
    const struct span id = id_format(msgid, stay->ids.msgid);

    buf_printf(text, "Message %.*s", SPAN_ARG(id.len ? id : SPAN("with no known MsgId")));
    write_folded(explainer->out, "", explainer->text);
    if (stay_noted(stay, ATTR_KEY).len) {
        say_name(text, "with key ", stay_noted(stay, ATTR_KEY), "");
        write_folded(explainer->out, "", explainer->text);
    }
    say_place(text, stay);
    buf_printf(text, ": %s", fate_names[stay->fate]);
    write_folded(explainer->out, "", explainer->text);
    if (report || ties[via]) {
        buf_add_string(text, report ? report : ties[via]);
        end_point(explainer);
    }
}

/* A message that is passed on keeps its context, so this need not be who made this put. */
static void explain_put(struct explainer *explainer, const struct ledger_entry *stay)
{
    struct buf *text = explainer->text;

    if (!stay->has_put_row) {
        buf_add_string(text, "Its put is not among these rows.");
    } else {
        buf_add_string(text, "It was put");
        say_when(text, &stay->put);
        if (stay->is_from_file)
            buf_add_string(text, ".");
        else
            say_ending(text, &stay->put);
    }
    if (stay_noted(stay, ATTR_APPL).len || stay_noted(stay, ATTR_USER).len) {
        buf_add_string(text, " Its descriptor says that it was put by");
        say_name(text, " application \"", stay_noted(stay, ATTR_APPL), "\"");
        say_name(text, stay_noted(stay, ATTR_APPL).len ? " as user \"" : " user \"",
                 stay_noted(stay, ATTR_USER), "\"");
        buf_add_string(text, ".");
    }
    if (stay->put.assumed & ASSUMED_COMPACTION)
        buf_add_string(text,
                       " It had arrived long before, so this may only be the queue manager moving "
                       "an older message.");
    if (stay->put.assumed & ASSUMED_GAP)
        buf_add_string(text,
                       " Records of that transaction are missing, so its outcome is not certain.");
    if (stay->is_damaged)
        buf_add_string(text, " The record of it is damaged.");
    end_point(explainer);
}

static void explain_headers(struct explainer *explainer, const struct ledger_entry *stay)
{
    struct buf *text = explainer->text;
    const struct span reason = stay_noted(stay, ATTR_DLH_REASON);

    if (reason.len) {
        say_name(text, "It is a dead letter, with reason ", reason, ".");
        say_name(text, " It was meant for ", stay_noted(stay, ATTR_DLH_DESTQ), "");
        if (stay_noted(stay, ATTR_DLH_DESTQ).len) {
            say_name(text, " at ", stay_noted(stay, ATTR_DLH_DESTQM), "");
            buf_add_string(text, ".");
        }
        say_name(text, " The header was added by \"", stay_noted(stay, ATTR_DLH_APPL), "\".");
        say_name(text, " Usually ", span_of(reason_advice(reason)), ".");
        end_point(explainer);
    }
    if (stay_noted(stay, ATTR_TOPIC).len) {
        say_name(text, "It is a publication on the topic \"", stay_noted(stay, ATTR_TOPIC), "\".");
        end_point(explainer);
    }
    if (stay->has_xqh) {
        const struct channel_name channel = stay_channel(stay);
        char original[2 * ID_SIZE];

        buf_add_string(text, "It has a transmission header, and carries");
        say_name(text, " message ", id_format(original, stay->xqh_msgid), "");
        say_name(text, id_is_zero(stay->xqh_msgid) ? " a message to " : " to ",
                 stay_noted(stay, ATTR_XQH_DESTQ), "");
        say_name(text, " at ", stay_noted(stay, ATTR_XQH_DESTQM), "");
        say_name(text, ", by channel ", span_of(channel.text), "");
        buf_add_string(text, ".");
        end_point(explainer);
    }
}

static void explain_get(struct explainer *explainer, const struct stay_event *get)
{
    struct buf *text = explainer->text;

    buf_add_string(text, "It was got");
    say_when(text, get);
    say_ending(text, get);
    if (get->assumed & ASSUMED_GAP)
        buf_add_string(
            text,
            " Part of the log is missing around this get, so it may have taken another message.");
    end_point(explainer);
}

static void explain_backouts(struct explainer *explainer, const struct ledger_entry *stay)
{
    struct buf *text = explainer->text;
    struct backouts backouts;

    ledger_read_backouts(&explainer->query->ledger, stay, &backouts);
    if (stay->backouts <= BACKOUTS_KEPT) {
        for (size_t i = 0; i < stay->backouts; i++)
            explain_get(explainer, &backouts.first[i]);
        return;
    }
    const struct window first = backouts.first[0].time, last = backouts.last.time;

    buf_printf(text, "It was got and rolled back %" PRIu64 " times: first", stay->backouts);
    say_when(text, &backouts.first[0]);
    buf_add_string(text, ", last");
    say_when(text, &backouts.last);
    if (window_is_exact(first) && window_is_exact(last) && last.from > first.from) {
        const double rate =
            (double)(stay->backouts - 1) * (double)SECOND / (double)(last.from - first.from);

        buf_printf(text,
                   rate >= 1 ? ", about %.1f times a second" : ", about once every %.1f seconds",
                   rate >= 1 ? rate : 1 / rate);
    }
    buf_add_string(text, ".");
    end_point(explainer);
}

static const char *fate_sentence(const struct ledger_entry *stay)
{
    static const char *const fates[] = {
        [FATE_CONSUMED] = "So it was consumed.",
        [FATE_SENT] = "So it was sent.",
        [FATE_ON_QUEUE] = "It is still on the queue when the dump ends.",
        [FATE_GET_PENDING] =
            "So no one else can get it. It returns to the queue if that transaction rolls back.",
        [FATE_PUT_PENDING] = "So no one can get it until that transaction commits.",
        [FATE_PUT_ROLLEDBACK] = "So it was never delivered: the put was undone.",
        [FATE_EXPIRED] = "So it expired: that get was the queue manager discarding it.",
        [FATE_PURGED] = "It was removed when the queue was cleared or deleted",
    };

    if (stay->is_from_file)
        return stay->fate == FATE_ON_QUEUE
                   ? "It was on the queue when the file was made."
                   : "It is no longer on the queue: it was consumed, or its put never committed.";
    return fates[stay->fate];
}

static void say_expiry(struct buf *text, const struct ledger_entry *stay)
{
    if (stay->fate == FATE_EXPIRED && expiry_deadline(stay) != NO_MOMENT) {
        say_moment(text, " Its time had run out by ", expiry_deadline(stay));
        buf_add_char(text, '.');
    }
    if (stay->fate == FATE_EXPIRED)
        buf_add_string(text, stay->was_reported ? " An expiry report names it." : "");
    else if (expiry_is_possible(stay))
        buf_add_string(
            text,
            " It had an expiry, so it may have expired instead: the log shows both as a get.");
    else if (expiry_has_passed(stay))
        buf_add_string(text,
                       " Its time has run out, but the queue manager has not yet discarded it.");
    else if (stay->fate == FATE_ON_QUEUE && stay_noted(stay, ATTR_EXPIRY).len)
        buf_add_string(text, " It has an expiry, so it may have expired since.");
}

static void explain_fate(struct explainer *explainer, const struct ledger_entry *stay)
{
    struct buf *text = explainer->text;

    if (stay->was_compacted)
        buf_add_string(
            text, "The queue manager moved it within the queue (compaction), which made no copy. ");
    if (stay->fate == FATE_UNKNOWN)
        buf_printf(text, "%s is not known, because %s. What to do: %s.",
                   stay->is_gone ? "It left the queue, but how" : "Where it is now",
                   why_texts[stay->why].cause, why_texts[stay->why].remedy);
    else
        buf_add_string(text, fate_sentence(stay));
    if (stay->fate == FATE_CONSUMED && !stay->is_from_file &&
        !getters_of_stay(&explainer->query->getters, stay))
        buf_add_string(text, " The log does not name the application that got it.");
    if (stay->fate == FATE_PURGED) {
        say_when(text, &stay->get);
        buf_add_string(text, ".");
    }
    if (stay->fate == FATE_ON_QUEUE && !stay->is_from_file && stay->log->last_time != NO_MOMENT) {
        say_moment(text, " The last time in the dump is ", stay->log->last_time);
        buf_add_string(text, ".");
    }
    say_expiry(text, stay);
    end_point(explainer);
}

static void explain_onward(struct explainer *explainer, const struct aftermath *aftermath)
{
    struct buf *text = explainer->text;
    static const char *const openings[ONWARD_COUNT] = {
        [ONWARD_MSGID] = "It moved on: the same MsgId was put",
        [ONWARD_XQH] = "It arrived: it was put",
        [ONWARD_REPLY] = "It was answered: message",
        [ONWARD_TXN] =
            "It may have moved on under a new MsgId: the unit of work that got it also put message",
        [ONWARD_KEY] = "It moved on: its key was put again, in message",
    };
    struct ledger_entry next;
    char msgid[2 * ID_SIZE];

    ledger_peek(&explainer->query->ledger, aftermath->onward_index, &next);
    buf_add_string(text, openings[aftermath->onward]);
    if (aftermath->onward >= ONWARD_REPLY)
        say_name(text, " ", id_format(msgid, next.ids.msgid),
                 aftermath->onward == ONWARD_REPLY ? " was put" : "");
    say_place(text, &next);
    buf_add_string(text, ".");
}

static void say_missing_hop(struct buf *text, const struct ledger_entry *stay)
{
    buf_add_string(text, "The input cannot show that it arrived, or that it did not. It left by ");
    say_route(text, stay);
    buf_printf(text, ", and may be safe at the next hop. What to do: %s.",
               hold_names[HOLD_NEXT_LOG].remedy);
}

static void explain_aftermath(struct explainer *explainer, const struct ledger_entry *stay,
                              const struct aftermath *aftermath)
{
    struct buf *text = explainer->text;
    const enum hold doubt = aftermath_doubt(aftermath);

    if (stay->is_from_file || (stay->fate != FATE_CONSUMED && stay->fate != FATE_SENT))
        return;
    if (aftermath->onward != ONWARD_NONE)
        explain_onward(explainer, aftermath);
    else if (doubt == HOLD_NEXT_LOG)
        say_missing_hop(text, stay);
    else if (doubt)
        buf_printf(text, "What came of it is not known, because %s. What to do: %s.",
                   hold_names[doubt].explanation, hold_names[doubt].remedy);
    else if (aftermath->holds & HOLD_BIT(HOLD_DUPLICATE))
        buf_printf(text, "Nothing is shown to have come of this get, but %s.",
                   hold_names[HOLD_DUPLICATE].explanation);
    else if (stay->fate == FATE_SENT)
        buf_add_string(
            text,
            "Its trail ends here: the log of the next queue manager does not show it arriving.");
    else
        buf_add_string(text,
                       "Its trail ends here: the input shows no reply to it, no later put of it, "
                       "and no put by the unit of work that got it.");
    end_point(explainer);
}

static void explain_getter(struct explainer *explainer, const struct ledger_entry *stay)
{
    if (getters_of_stay(&explainer->query->getters, stay)) {
        getters_say(&explainer->query->getters, explainer->text);
        end_point(explainer);
    }
}

/* Returns the assumptions that the stay rests on. */
static unsigned explain_stay(struct explainer *explainer, size_t index)
{
    struct query *query = explainer->query;
    struct ledger_entry stay;

    ledger_read(&query->ledger, index, &stay);
    explain_heading(explainer, &stay, (enum via)query->choices[index].via);
    explain_put(explainer, &stay);
    explain_headers(explainer, &stay);
    if (stay.backouts)
        explain_backouts(explainer, &stay);
    if (entry_has_get(&stay))
        explain_get(explainer, &stay.get);
    explain_getter(explainer, &stay);
    explain_fate(explainer, &stay);
    const struct aftermath aftermath = judge_stay(&query->judge, index, &stay);

    explain_aftermath(explainer, &stay, &aftermath);
    return stay.put.assumed | stay.get.assumed;
}

/* Paragraphs have an empty line between them. */
static void start_paragraph(struct explainer *explainer)
{
    buf_add_repeated(&explainer->out->pending, '\n', explainer->has_written);
    explainer->has_written = true;
}

/* A message that was not persistent is in no log, but the activity trace may know it. */
static void explain_traced_ids(struct explainer *explainer)
{
    struct query *query = explainer->query;

    MAP_EACH (wanted, &query->ids, char) {
        if (!query_id_is_absent(wanted) || !getters_of_id(&query->getters, map_key(wanted).ptr))
            continue;
        start_paragraph(explainer);
        say_id(explainer->text, "Asked for id ", map_key(wanted).ptr, ".");
        write_folded(explainer->out, "", explainer->text);
        buf_add_string(explainer->text, "The input does not hold the message itself. ");
        getters_say(&query->getters, explainer->text);
        write_folded(explainer->out, "", explainer->text);
    }
}

void explain_stays(struct query *query, struct sink *out)
{
    struct buf text = {0};
    struct explainer explainer = {.query = query, .text = &text, .out = out};
    const size_t count = stories_count(query);
    struct stories stories = stories_open(query);
    unsigned assumed = 0;

    for (size_t number = 1; stories_next(&stories); number++) {
        start_paragraph(&explainer);
        say_question(&text, &stories);
        if (count > 1)
            buf_printf(&text, " This is story %zu of %zu.", number, count);
        write_folded(out, "", &text);
        say_answer(&text, &stories);
        write_folded(out, "", &text);
        for (size_t i = 0; i < stories.stays.count; i++) {
            if (query->choices[stories.stays.items[i]].is_chosen) {
                start_paragraph(&explainer);
                assumed |= explain_stay(&explainer, stories.stays.items[i]);
            }
        }
    }
    explain_traced_ids(&explainer);
    if (assumed & ASSUMED_PUTTIME) {
        start_paragraph(&explainer);
        buf_add_string(&text, "Times here rest on the messages' PutTime, which may come from "
                              "another machine's clock.");
        write_folded(out, "", &text);
    }
    stories_close(&stories);
    buf_free(&text);
}
