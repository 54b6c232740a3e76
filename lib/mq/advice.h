/* The usual cause and cure of the common dead-letter reasons. */
#ifndef MQLOG_MQ_ADVICE_H
#define MQLOG_MQ_ADVICE_H

#include "base/span.h"

/* `reason` is a name, such as MQRC_Q_FULL, or a number. NULL if there is nothing to say. */
const char *reason_advice(struct span reason);

#endif
