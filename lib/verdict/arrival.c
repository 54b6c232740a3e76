#include "verdict/arrival.h"

#include "ledger/stay_table.h"
#include "verdict/kin.h"

static bool is_in_names(char c)
{
    return is_lower(to_lower(c)) || is_digit(c) || is_one_of(c, "._/");
}

static bool is_padding(char c)
{
    return c == ' ' || c == '\0';
}

/*
 * In a cluster, the CorrelId of a transmission message is the channel's name, padded. Elsewhere it
 * is the MsgId of the message inside.
 */
struct channel_name stay_channel(const struct ledger_entry *stay)
{
    const struct span field = span_at(stay->ids.correlid, CHANNEL_NAME_SIZE);
    struct channel_name name = {{0}};
    size_t len = 0;

    while (len < field.len && is_in_names(field.ptr[len]))
        len++;
    if (stay->has_xqh && span_all(span_from(field, len), is_padding) &&
        memcmp(stay->ids.correlid, stay->xqh_msgid, ID_SIZE) != 0)
        memcpy(name.text, field.ptr, len);
    return name;
}

static bool take_suffix(struct span *text, struct span suffix)
{
    if (text->len < suffix.len || !span_equal(span_from(*text, text->len - suffix.len), suffix))
        return false;
    text->len -= suffix.len;
    return true;
}

/* As QMB, TO.QMB, QMA_QMB and QMB.XMITQ are named after QMB. */
static bool is_named_after(struct span route, struct span qmgr)
{
    static const char *const endings[] = {".XMITQ", ".XMIT", ".XQ"};

    for (size_t i = 0; i < COUNT_OF(endings); i++)
        take_suffix(&route, span_of(endings[i]));
    return qmgr.len && take_suffix(&route, qmgr) &&
           (route.len == 0 || is_one_of(route.ptr[route.len - 1], "._"));
}

/*
 * A queue manager's name may have dots, so TO.QM.PAY is named after both PAY and QM.PAY. The longer
 * name wins, if the transmission header or another log shows that there is such a queue manager.
 */
static bool has_longer_namesake(const struct streams *streams, const struct ledger_entry *stay,
                                struct span route, struct span qmgr)
{
    const struct span last = stay_noted(stay, ATTR_XQH_DESTQM);

    for (size_t i = 0; i < streams->logs.count; i++) {
        const struct span other = streams->logs.items[i]->qmgr;

        if (other.len > qmgr.len && is_named_after(route, other))
            return true;
    }
    return last.len > qmgr.len && is_named_after(route, last);
}

/*
 * Whether the log spans the sending, with a margin at each end since clocks may differ either way.
 * It needs no margin at its start if it shows an earlier message arriving.
 */
static bool covers(const struct clues *clues, const struct log *log,
                   const struct ledger_entry *stay)
{
    const struct window sent = stay->get.time;
    const moment lead = clues_show_earlier_arrival(clues, stay, log) ? 0 : CLOCK_SKEW;

    return log->first_time != NO_MOMENT && log->first_time + lead <= sent.from &&
           log->last_time - CLOCK_SKEW >= (sent.until == NO_MOMENT ? sent.from : sent.until);
}

enum hold doubt_of_loss(const struct clues *clues, const struct ledger_entry *stay,
                        const struct log **next_log)
{
    const struct streams *streams = &clues->ledger->streams;
    const struct channel_name channel = stay_channel(stay);
    const struct span route = channel.text[0] ? span_of(channel.text) : queue_label(stay->queue);

    *next_log = NULL;
    for (size_t i = 0; i < streams->logs.count; i++) {
        const struct log *log = streams->logs.items[i];

        if (log->first_pos == 0 || span_equal(log->qmgr, stay->qmgr) ||
            !is_named_after(route, log->qmgr) ||
            has_longer_namesake(streams, stay, route, log->qmgr))
            continue;
        *next_log = log;
        if (covers(clues, log, stay))
            return clues->blind[i].missing ? HOLD_UNSEEN : HOLD_NONE;
    }
    return HOLD_NEXT_LOG;
}
