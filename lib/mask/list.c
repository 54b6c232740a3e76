#include "mask/list.h"

#define RULE(treatment, words) (&(const struct mask_rule){treatment, NULL, words})

#define MQ_FORMATS                                                                                 \
    "MQADMIN MQAMQP MQCHCOM MQCICS MQCMD1 MQCMD2 MQDEAD MQEVENT MQHDIST MQHEPCF MQHMDE MQHREF "    \
    "MQHRF MQHRF2 MQHSAP MQHWIH MQIMS MQIMSVS MQPCF MQSTR MQTRIG MQXMIT"

const struct mask_rule *const column_rules[COLUMN_COUNT] = {
    [COL_LSN] = RULE(MASK_LSN, NULL),
    [COL_TIME] = RULE(MASK_TIME, NULL),
    [COL_QUEUE] = RULE(MASK_QUEUE, NULL),
    [COL_TXN] = RULE(MASK_TXN, NULL),
    [COL_MSGID] = RULE(MASK_ID, NULL),
    [COL_CORRELID] = RULE(MASK_ID, NULL),
    [COL_GROUPID] = RULE(MASK_ID, NULL),
    [COL_PUTTIME] = RULE(MASK_TIME, NULL),
    [COL_FORMAT] = RULE(MASK_FORMAT, MQ_FORMATS),
    [COL_LENGTH] = RULE(MASK_NUMBERS, NULL),
    [COL_SLOT] = RULE(MASK_NUMBERS, NULL),
    [COL_XID] = RULE(MASK_XID, NULL),
};

const struct mask_rule key_rules[] = {
    /* The log, and what is in doubt. The text of an error can quote the input. */
    {MASK_NUMBERS,
     "prev first parts size lrecsize logged joined slack skipped gap intact put displaced puts "
     "gets rows",
     NULL},
    {MASK_NUMBERS, "log.logactive log.loginactive log.logsize log.hflag1 log.headextentid", NULL},
    {MASK_LSN,
     "log.baselsn log.headlsn log.lowtranlsn log.nextlsn log.oldestlsn log.tailsn log.taillsn",
     NULL},
    {MASK_WORDS, "log.kind", "linear circular"},
    {MASK_TIME, "until arrival", "end"},
    {MASK_WORDS, "last maybeslot nodata partial live unjoined", "yes no unknown"},
    {MASK_WORDS, "clock unknown unread joins", "arrival type op xid queue slot broken"},
    {MASK_WHY, "why", NULL},
    {MASK_TYPE, "type", NULL},
    {MASK_OPEN, "open", NULL},
    {MASK_QID, "qid", NULL},
    {MASK_OBJECT, "qmgr", NULL},
    {MASK_PRESENCE, "error warning closed", NULL},
    {MASK_PRESENCE, "assumed doubt", NULL}, /* the masker puts back the words that it knows */

    /* The descriptor. */
    {MASK_FIELD,
     "version report msgtype expiry feedback encoding ccsid priority persistence backoutcount "
     "appltype seqnumber offset msgflags originallength propslength",
     NULL},
    {MASK_OBJECT, "replyq replyqm", NULL},
    {MASK_NAME, "user appl identity origin", NULL},
    {MASK_ID, "token", NULL},

    /* The business reference, from mqlog-where. */
    {MASK_NAME, "key", NULL},

    /* Headers. Their keys may end in .2, .3 and so on. */
    {MASK_HEADERS, "headers", NULL},
    {MASK_REASON, "dlh.reason", NULL},
    {MASK_OBJECT, "dlh.destq dlh.destqm xqh.destq xqh.destqm xqh.replyq xqh.replyqm", NULL},
    {MASK_NAME, "dlh.appl xqh.user xqh.appl", NULL},
    {MASK_ID, "xqh.msgid xqh.correlid mde.groupid", NULL},
    {MASK_TIME, "dlh.puttime xqh.puttime", NULL},
    {MASK_FIELD,
     "dlh.appltype mde.seqnumber mde.offset mde.msgflags mde.originallength cih.returncode "
     "cih.compcode cih.reason dh.records rmh.datalength",
     NULL},
    {MASK_FORMAT, "*.format", MQ_FORMATS},
    {MASK_FIELD, "*.encoding *.ccsid", NULL},

    /* mqlog-dlq. It takes the destination of a message on a backout queue from this property. */
    {MASK_QUEUE_URI, "prop.jms.Dst", NULL},
    {MASK_NUMBERS, "rule fallback", "none"},
    {MASK_WORDS, "action", "DISCARD IGNORE RETRY FWD"},
    {MASK_OBJECT, "target targetqm destqm forq forqm", NULL},
    {MASK_NO_ROUTE, "noroute", NULL},

    {0},
};
