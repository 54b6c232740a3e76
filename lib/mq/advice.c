#include "mq/advice.h"

#include "mq/constants.h"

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
