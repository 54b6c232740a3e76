/* The names of MQ's numbers. */
#ifndef MQLOG_MQ_CONSTANTS_H
#define MQLOG_MQ_CONSTANTS_H

#include "base/buf.h"

enum family {
    FAMILY_REASON,         /* MQRC_ and MQFB_, which share only 0 */
    FAMILY_APPL_TYPE,      /* MQAT_ */
    FAMILY_MSG_TYPE,       /* MQMT_ */
    FAMILY_PERSISTENCE,    /* MQPER_ */
    FAMILY_COMP_CODE,      /* MQCC_ */
    FAMILY_COMMAND,        /* MQCMD_ */
    FAMILY_STRUCTURE_TYPE, /* MQCFT_ */
    FAMILY_OPERATOR,       /* MQCFOP_ */
    FAMILY_CHANNEL_TYPE,   /* MQCHT_ */
    FAMILY_OPERATION,      /* MQOPER_ */
    FAMILY_CALL,           /* MQXF_ */
    FAMILY_PARAMETER       /* the ids of PCF parameters: MQIA_, MQCA_, MQGACF_ and the rest */
};

/* The reasons that are an application's own. They are shown as numbers. */
enum { FEEDBACK_APPL_FIRST = 65536, FEEDBACK_APPL_LAST = 999999999 };

/* NULL if the value has no name. Of several names, the usual one. */
const char *constant_name(enum family family, int32_t value);

/* Adds the name, or the number if it has none. */
void constant_add(struct buf *out, enum family family, int32_t value);

/* Takes a whole name, in either case. */
bool constant_value(enum family family, struct span name, int32_t *value);

#endif
