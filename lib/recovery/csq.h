/* What each CSQ message says of a CF structure or of a member's log. */
#ifndef MQLOG_RECOVERY_CSQ_H
#define MQLOG_RECOVERY_CSQ_H

#include "recovery/history.h"

/* A console_listener, whose context is a struct history. */
void csq_read(void *history, const struct console_message *message);

#endif
