#include "mq/dead_letter.h"

#include "mq/advice.h"

const struct no_route_name no_route_names[NO_ROUTE_COUNT] = {
    [NO_ROUTE_NONE] = {"", ""},
    [NO_ROUTE_UNSAID] = {"unsaid", "no MQDLH, JMS destination or earlier stay in the input says "
                                   "where it was going"},
    [NO_ROUTE_BLANK] = {"blank", "its MQDLH names no queue"},
    [NO_ROUTE_BAD_HEADER] = {"badheader", "its Format is MQDEAD, but it has no valid MQDLH"},
    [NO_ROUTE_TOPIC] = {"topic", "no MQDLH, and it was published to a topic, not sent to a queue"},
    [NO_ROUTE_ITSELF] = {"itself", "no MQDLH, and it is on the queue that it was sent to"},
    [NO_ROUTE_SEVERAL] = {"several", "no MQDLH, and copies of it were on several queues before"},
};

bool row_has_dlh(const struct row *row)
{
    return span_starts(row_attr(row, ATTR_HEADERS), SPAN("DLH"));
}

bool row_claims_dlh(const struct row *row)
{
    return row_has_dlh(row) || span_is(row->col[COL_FORMAT], "MQDEAD");
}

struct destination jms_destination(const struct row *row)
{
    struct span uri = row_attr(row, ATTR_JMS_DST);

    if (!span_take(&uri, SPAN("queue://")))
        return (struct destination){NO_SPAN, NO_SPAN};
    const struct span qmgr = span_take_until(&uri, '/');

    return (struct destination){span_take_until(&uri, '?'), qmgr};
}

struct destination letter_destination(const struct row *row)
{
    if (row_has_dlh(row) && !row_has(row, ATTR_FORQ))
        return (struct destination){row_attr(row, ATTR_DLH_DESTQ), row_attr(row, ATTR_DLH_DESTQM)};
    return (struct destination){row_attr(row, ATTR_FORQ), row_attr(row, ATTR_FORQM)};
}

enum no_route letter_no_route(const struct row *row)
{
    for (enum no_route cause = NO_ROUTE_UNSAID; cause < NO_ROUTE_COUNT; cause++)
        if (span_is(row_attr(row, ATTR_NOROUTE), no_route_names[cause].word))
            return cause;
    return NO_ROUTE_NONE;
}

struct span letter_reason(const struct row *row)
{
    return row_has_dlh(row) ? row_attr(row, ATTR_DLH_REASON) : NO_SPAN;
}

/* A PutTime is when the message was first sent, so the header's time is better than that. */
struct window letter_window(const struct row *row)
{
    const struct window time = row_window(row);

    if (time.from != NO_MOMENT && !row_assumes(row, ASSUMED_PUTTIME))
        return time;
    const moment in_header = moment_parse(attrs_find(row->col[COL_ATTRS], SPAN("dlh.puttime")));

    return in_header != NO_MOMENT ? (struct window){in_header, in_header} : time;
}

const char *letter_advice(const struct row *row)
{
    const enum no_route cause = letter_no_route(row);

    if (cause)
        return no_route_names[cause].explanation;
    if (row_has_dlh(row))
        return reason_advice(letter_reason(row));
    return "no MQDLH gives a reason; most often the consumer kept rolling it back, so read that "
           "application's log first";
}
