/* Reads DISPLAY CFSTATUS output, in the console's framing or the command server's. */
#ifndef MQLOG_RECOVERY_CFSTATUS_H
#define MQLOG_RECOVERY_CFSTATUS_H

#include "recovery/history.h"

/* `prefix` is that of the member that answered. */
void cfstatus_read(struct history *history, const struct console_message *message,
                   struct span prefix);

#endif
