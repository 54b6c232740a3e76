#include "where/explain.h"

#include <inttypes.h>

#include "base/lsn.h"
#include "base/zone.h"
#include "ledger/stay_table.h"
#include "mq/dead_letter.h"

enum { LINE_WIDTH = 78 };

struct explainer {
    struct ledger *ledger;
    struct buf sentence;
    struct sink *out;
};

void explain_add_details(struct buf *note, const struct row *row)
{
    static const enum attr keys[] = {ATTR_EXPIRY,     ATTR_DLH_REASON, ATTR_DLH_DESTQ,
                                     ATTR_DLH_DESTQM, ATTR_DLH_APPL,   ATTR_XQH_DESTQ};

    for (size_t i = 0; i < COUNT_OF(keys); i++)
        attrs_add_escaped(note, keys[i], row_attr(row, keys[i]));
}

static void PRINTF_LIKE(2, 3) say(struct explainer *explainer, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    buf_vprintf(&explainer->sentence, format, args);
    va_end(args);
}

/* Names stay escaped, so that none can act on a terminal, but for the harmless blank and percent.
 */
static void say_name(struct explainer *explainer, const char *before, struct span escaped,
                     const char *after)
{
    if (escaped.len == 0)
        return;
    say(explainer, "%s", before);
    while (escaped.len) {
        const bool is_space = span_starts(escaped, SPAN("%20"));

        buf_add_char(&explainer->sentence, (char)(is_space ? ' ' : escaped.ptr[0]));
        escaped = span_from(escaped, is_space || span_starts(escaped, SPAN("%25")) ? 3 : 1);
    }
    say(explainer, "%s", after);
}

/* Writes what has been said after `opening`, folded into lines. */
static void end_item(struct explainer *explainer, const char *opening)
{
    struct buf *out = &explainer->out->pending;
    struct span words = buf_span(&explainer->sentence);
    size_t column = strlen(opening);

    buf_add_string(out, opening);
    for (bool is_first = true; words.len; is_first = false) {
        const struct span word = span_take_until(&words, ' ');

        if (!is_first && column + 1 + word.len > LINE_WIDTH) {
            buf_add_char(out, '\n');
            buf_add_repeated(out, ' ', column = strlen(opening));
        } else if (!is_first) {
            buf_add_char(out, ' ');
            column++;
        }
        buf_add(out, word);
        column += word.len;
    }
    buf_add_char(out, '\n');
    buf_clear(&explainer->sentence);
    sink_settle(explainer->out);
}

static void end_point(struct explainer *explainer)
{
    end_item(explainer, "  * ");
}

static void say_moment(struct explainer *explainer, const char *before, moment when)
{
    struct zone_text text;

    say(explainer, "%s%.*s", before, SPAN_ARG(zone_format(&text, when)));
}

static void say_when(struct explainer *explainer, const struct stay_event *event)
{
    const struct window time = event->time;
    struct lsn_text lsn;

    if (window_is_exact(time)) {
        say_moment(explainer, " at ", time.from);
    } else if (time.from != NO_MOMENT) {
        say_moment(explainer, " between ", time.from);
        say_moment(explainer, time.until == NO_MOMENT ? " and the end of the dump" : " and ",
                   time.until);
    } else {
        say_moment(explainer, time.until == NO_MOMENT ? " at an unknown time" : " no later than ",
                   time.until);
    }
    if (event->pos)
        say(explainer, " (LSN %s)", lsn_format(&lsn, event->pos).ptr);
}

static void say_ending(struct explainer *explainer, const struct stay_event *event)
{
    const struct stay_event ending = {.pos = event->end_pos, .time = event->end_time};
    struct number_text id;

    if (!event->in_syncpoint && event->outcome == OUTCOME_COMMITTED) {
        say(explainer, ", outside syncpoint, so it took effect at once.");
        return;
    }
    say(explainer, ". Its transaction %.*s ", SPAN_ARG(txn_format(&id, event->txn)));
    if (event->outcome == OUTCOME_COMMITTED || event->outcome == OUTCOME_ROLLEDBACK) {
        say(explainer, event->outcome == OUTCOME_COMMITTED ? "committed" : "rolled back");
        if (ending.pos)
            say_when(explainer, &ending);
        say(explainer, ".");
    } else if (event->outcome == OUTCOME_INDOUBT) {
        say(explainer, "was prepared, and is in doubt when the dump ends.");
    } else if (event->outcome == OUTCOME_INFLIGHT) {
        say(explainer, "is still in flight when the dump ends.");
    } else {
        say(explainer, "has an unknown outcome.");
    }
}

static void explain_heading(struct explainer *explainer, const struct ledger_entry *stay,
                            enum via via)
{
    static const char *const links[VIA_COUNT] = {
        [VIA_MSGID] = "This is another stay of the same MsgId.",
        [VIA_REPLY] = "This is a reply: its CorrelId is the MsgId of another message here.",
        [VIA_REQUEST] = "This is a request: its MsgId is the CorrelId of another message here.",
        [VIA_XQH] = "A transmission header links this to another message here.",
        [VIA_TXN] =
            "A unit of work links this to another message here: it got one, and put the other.",
    };
    char msgid[2 * ID_SIZE];
    const struct span id = id_format(msgid, stay->ids.msgid);

    say(explainer, "Message %.*s", SPAN_ARG(id.len ? id : SPAN("with no known MsgId")));
    end_item(explainer, "");
    if (stay_noted(stay, ATTR_KEY).len) {
        say_name(explainer, "with key ", stay_noted(stay, ATTR_KEY), "");
        end_item(explainer, "");
    }
    say_name(explainer, "on ",
             queue_label(stay->queue).len ? queue_label(stay->queue)
                                          : SPAN("a queue that the input does not name"),
             "");
    say_name(explainer, " at ", stay->qmgr, "");
    say(explainer, ": %s", fate_names[stay->fate]);
    end_item(explainer, "");
    if (via != VIA_NONE) {
        say(explainer, "%s", links[via]);
        end_point(explainer);
    }
}

/* A message that is passed on keeps its context, so this need not be who made this put. */
static void explain_put(struct explainer *explainer, const struct ledger_entry *stay)
{
    if (!stay->has_put_row) {
        say(explainer, "Its put is not among these rows.");
    } else {
        say(explainer, "It was put");
        say_when(explainer, &stay->put);
        if (stay->is_from_file)
            say(explainer, ".");
        else
            say_ending(explainer, &stay->put);
    }
    if (stay_noted(stay, ATTR_APPL).len || stay_noted(stay, ATTR_USER).len) {
        say(explainer, " Its descriptor says that it was put by");
        say_name(explainer, " application \"", stay_noted(stay, ATTR_APPL), "\"");
        say_name(explainer, stay_noted(stay, ATTR_APPL).len ? " as user \"" : " user \"",
                 stay_noted(stay, ATTR_USER), "\"");
        say(explainer, ".");
    }
    if (stay->put.assumed & ASSUMED_COMPACTION)
        say(explainer, " It had arrived long before, so this may only be the queue manager moving "
                       "an older message.");
    if (stay->put.assumed & ASSUMED_GAP)
        say(explainer, " Records of that transaction are missing, so its outcome is not certain.");
    if (stay->is_damaged)
        say(explainer, " The record of it is damaged.");
    end_point(explainer);
}

static void explain_headers(struct explainer *explainer, const struct ledger_entry *stay)
{
    const struct span reason = stay_noted(stay, ATTR_DLH_REASON);

    if (reason.len) {
        say_name(explainer, "It is a dead letter, with reason ", reason, ".");
        say_name(explainer, " It was meant for ", stay_noted(stay, ATTR_DLH_DESTQ), "");
        if (stay_noted(stay, ATTR_DLH_DESTQ).len) {
            say_name(explainer, " at ", stay_noted(stay, ATTR_DLH_DESTQM), "");
            say(explainer, ".");
        }
        say_name(explainer, " The header was added by \"", stay_noted(stay, ATTR_DLH_APPL), "\".");
        say_name(explainer, " Usually ", span_of(reason_advice(reason)), ".");
        end_point(explainer);
    }
    if (stay->has_xqh) {
        char original[2 * ID_SIZE];

        say(explainer, "It has a transmission header, and carries");
        say_name(explainer, " message ", id_format(original, stay->xqh_msgid), "");
        say_name(explainer, id_is_zero(stay->xqh_msgid) ? " a message to " : " to ",
                 stay_noted(stay, ATTR_XQH_DESTQ), "");
        say_name(explainer, " at ", stay_noted(stay, ATTR_XQH_DESTQM), "");
        say(explainer, ".");
        end_point(explainer);
    }
}

static void explain_get(struct explainer *explainer, const struct stay_event *get)
{
    say(explainer, "It was got");
    say_when(explainer, get);
    say_ending(explainer, get);
    if (get->assumed & ASSUMED_GAP)
        say(explainer,
            " Part of the log is missing around this get, so it may have taken another message.");
    end_point(explainer);
}

static void explain_backouts(struct explainer *explainer, const struct ledger_entry *stay)
{
    struct backouts backouts;

    ledger_read_backouts(explainer->ledger, stay, &backouts);
    if (stay->backouts <= BACKOUTS_KEPT) {
        for (size_t i = 0; i < stay->backouts; i++)
            explain_get(explainer, &backouts.first[i]);
        return;
    }
    const struct window first = backouts.first[0].time, last = backouts.last.time;

    say(explainer, "It was got and rolled back %" PRIu64 " times: first", stay->backouts);
    say_when(explainer, &backouts.first[0]);
    say(explainer, ", last");
    say_when(explainer, &backouts.last);
    if (window_is_exact(first) && window_is_exact(last) && last.from > first.from) {
        const double rate =
            (double)(stay->backouts - 1) * (double)SECOND / (double)(last.from - first.from);

        say(explainer,
            rate >= 1 ? ", about %.1f times a second" : ", about once every %.1f seconds",
            rate >= 1 ? rate : 1 / rate);
    }
    say(explainer, ".");
    end_point(explainer);
}

static const char *fate_sentence(const struct ledger_entry *stay)
{
    static const char *const fates[] = {
        [FATE_CONSUMED] = "So it was consumed. The log does not name the application that got it.",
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

static void explain_fate(struct explainer *explainer, const struct ledger_entry *stay)
{
    if (stay->was_compacted)
        say(explainer,
            "The queue manager moved it within the queue (compaction), which made no copy. ");
    if (stay->fate == FATE_UNKNOWN)
        say(explainer, "%s is not known, because %s. What to do: %s.",
            stay->is_gone ? "It left the queue, but how" : "Where it is now",
            why_texts[stay->why].cause, why_texts[stay->why].remedy);
    else
        say(explainer, "%s", fate_sentence(stay));
    if (stay->fate == FATE_PURGED) {
        say_when(explainer, &stay->get);
        say(explainer, ".");
    }
    if (stay->fate == FATE_ON_QUEUE && !stay->is_from_file && stay->log->last_time != NO_MOMENT) {
        say_moment(explainer, " The last time in the dump is ", stay->log->last_time);
        say(explainer, ".");
    }
    if (stay_noted(stay, ATTR_EXPIRY).len &&
        (stay->fate == FATE_CONSUMED || stay->fate == FATE_SENT))
        say(explainer,
            " It had an expiry, so it may have expired instead: the log shows both as a get.");
    else if (stay_noted(stay, ATTR_EXPIRY).len && stay->fate == FATE_ON_QUEUE)
        say(explainer, " It has an expiry, so it may have expired since.");
    end_point(explainer);
}

static void explain_onward(struct explainer *explainer, const struct trail *trail)
{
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

    ledger_peek(explainer->ledger, trail->onward_index, &next);
    say(explainer, "%s", openings[trail->onward]);
    if (trail->onward >= ONWARD_REPLY)
        say_name(explainer, " ", id_format(msgid, next.ids.msgid),
                 trail->onward == ONWARD_REPLY ? " was put" : "");
    say_name(explainer, " on ", queue_label(next.queue), "");
    say_name(explainer, " at ", next.qmgr, "");
    say(explainer, ".");
}

static void explain_trail(struct explainer *explainer, const struct ledger_entry *stay,
                          const struct trail *trail)
{
    const enum hold doubt = trail_doubt(trail);

    if (stay->is_from_file || (stay->fate != FATE_CONSUMED && stay->fate != FATE_SENT))
        return;
    if (trail->onward != ONWARD_NONE)
        explain_onward(explainer, trail);
    else if (doubt == HOLD_NEXT_LOG && explainer->ledger->streams.logs.count == 1)
        say(explainer,
            "This log cannot show that it arrived: that is in the log of the next queue manager.");
    else if (doubt)
        say(explainer, "What came of it is not known, because %s. What to do: %s.",
            hold_names[doubt].explanation, hold_names[doubt].remedy);
    else if (trail->holds & HOLD_BIT(HOLD_DUPLICATE))
        say(explainer, "Nothing is shown to have come of this get, but %s.",
            hold_names[HOLD_DUPLICATE].explanation);
    else if (stay->fate == FATE_SENT)
        say(explainer,
            "Its trail ends here: the log of the next queue manager does not show it arriving.");
    else
        say(explainer, "Its trail ends here: the input shows no reply to it, no later put of it, "
                       "and no put by the unit of work that got it.");
    end_point(explainer);
}

void explain_stays(struct query *query, struct sink *out)
{
    struct ledger *ledger = &query->ledger;
    const struct choice *choices = query->choices;
    struct explainer *explainer = &(struct explainer){.ledger = ledger, .out = out};
    struct ledger_entry *stay = &(struct ledger_entry){0};
    unsigned assumed = 0;
    bool is_first = true;

    for (size_t i = 0; i < ledger_count(ledger); i++) {
        if (!choices[i].is_chosen)
            continue;
        ledger_read(ledger, i, stay);
        if (!is_first)
            buf_add_char(&out->pending, '\n');
        is_first = false;
        explain_heading(explainer, stay, (enum via)choices[i].via);
        explain_put(explainer, stay);
        explain_headers(explainer, stay);
        if (stay->backouts)
            explain_backouts(explainer, stay);
        if (entry_has_get(stay))
            explain_get(explainer, &stay->get);
        explain_fate(explainer, stay);
        const struct trail trail = judge_stay(&query->judge, i, stay);

        explain_trail(explainer, stay, &trail);
        assumed |= stay->put.assumed | stay->get.assumed;
    }
    if (assumed & ASSUMED_PUTTIME) {
        buf_add_char(&out->pending, '\n');
        say(explainer, "Times here rest on the messages' PutTime, which may come from another "
                       "machine's clock.");
        end_item(explainer, "");
    }
    buf_free(&explainer->sentence);
}
