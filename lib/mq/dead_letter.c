#include "mq/dead_letter.h"

#include "mq/constants.h"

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

enum no_route no_route_named(struct span word)
{
    for (enum no_route cause = NO_ROUTE_UNSAID; cause < NO_ROUTE_COUNT; cause++)
        if (span_is(word, no_route_names[cause].word))
            return cause;
    return NO_ROUTE_NONE;
}

enum no_route letter_no_route(const struct row *row)
{
    return no_route_named(row_attr(row, ATTR_NOROUTE));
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

static const char *const advice[][2] = {
    {"MQRC_Q_FULL",
     "the queue reached MAXDEPTH; get its consumer going or raise the limit, then retry"},
    {"MQRC_NOT_AUTHORIZED", "the channel's user may not put to the queue; grant it with setmqaut "
                            "(on z/OS, in RACF), then retry"},
    {"MQRC_UNKNOWN_OBJECT_NAME",
     "the queue does not exist there; define it or correct the sender's name for it"},
    {"MQRC_UNKNOWN_REMOTE_Q_MGR",
     "there is no route to that queue manager; define a transmission queue or an alias"},
    {"MQRC_UNKNOWN_ALIAS_BASE_Q",
     "the alias points to a queue that does not exist; correct its TARGET"},
    {"MQRC_UNKNOWN_XMIT_Q", "the transmission queue does not exist; define it or correct XMITQ"},
    {"MQRC_PUT_INHIBITED", "the queue has PUT(DISABLED); find out why, enable it, then retry"},
    {"MQRC_MSG_TOO_BIG_FOR_Q", "the message exceeds the queue's MAXMSGL; raise it, then retry"},
    {"MQRC_MSG_TOO_BIG_FOR_Q_MGR",
     "the message exceeds the queue manager's MAXMSGL; raise it, then retry"},
    {"MQRC_MSG_TOO_BIG_FOR_CHANNEL",
     "the message exceeds the channel's MAXMSGL; raise it at both ends, then retry"},
    {"MQRC_Q_SPACE_NOT_AVAILABLE", "the queue's disk or file is full; make room, then retry"},
    {"MQRC_PERSISTENT_NOT_ALLOWED",
     "a persistent message went to a temporary queue; use a permanent one"},
    {"MQRC_Q_DELETED", "a dynamic reply queue was gone; the requester had stopped waiting"},
    {"MQRC_CLUSTER_RESOLUTION_ERROR",
     "the cluster could not resolve the name; check the channels to the full repositories"},
    {"MQRC_BACKOUT_THRESHOLD_REACHED",
     "the consumer kept rolling it back; mend the message or the application first"},
    {"MQRC_FORMAT_ERROR", "a channel could not convert it; correct the Format, or set CONVERT(NO)"},
    {"MQRC_NOT_CONVERTED", "a channel could not convert it; check the CCSIDs, or set CONVERT(NO)"},
    {"MQFB_XMIT_Q_MSG_ERROR",
     "it was put straight on a transmission queue, or a CCSID mismatch put an RFH2 ahead of its "
     "XQH; put to a remote queue, or check the CCSIDs"},
    {"MQFB_APPL_CANNOT_BE_STARTED",
     "a trigger monitor could not start the program; check the process's APPLICID"},
};

const char *reason_advice(struct span reason)
{
    int32_t number;

    if (span_to_i32(reason, &number) && number >= FEEDBACK_APPL_FIRST &&
        number <= FEEDBACK_APPL_LAST)
        return "the application in dlh.appl chose the code (MQFB_APPL_FIRST and up are not MQ's); "
               "ask its owner what it means";
    for (size_t i = 0; i < COUNT_OF(advice); i++)
        if (span_is(reason, advice[i][0]))
            return advice[i][1];
    return NULL;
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
