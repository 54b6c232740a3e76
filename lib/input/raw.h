/* What a message's own first bytes say about it, where nothing else does. */
#ifndef MQLOG_INPUT_RAW_H
#define MQLOG_INPUT_RAW_H

#include "mq/descriptor.h"

/* Whether the bytes start with an MQMD, a header or PCF. */
bool raw_is_recognised(struct span bytes);

/* Sets the Format, Encoding and CCSID if the body starts with a header or PCF. */
void raw_guess_labels(struct descriptor *md, struct span body);

#endif
