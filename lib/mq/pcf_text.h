/* PCF as one line of NAME=value words, so that grep finds an event by MQ's own names. */
#ifndef MQLOG_MQ_PCF_TEXT_H
#define MQLOG_MQ_PCF_TEXT_H

#include "mq/pcf.h"

/*
 * Adds the names and values of all PCF in the message (in MQEPH headers of the chain, and a payload
 * whose Format is MQADMIN, MQEVENT or MQPCF) to `text` as plain UTF-8, not escaped. Adds nothing if
 * there is none. Returns what is wrong (a static string; what was understood is still added), or
 * NULL.
 */
const char *pcf_text_add(struct buf *text, const struct chain *chain);

/* Adds what follows "NAME=" for any parameter but a group. False if a string's CCSID is at fault.
 */
bool pcf_values_add(struct buf *text, const struct pcf_parameter *parameter);

#endif
