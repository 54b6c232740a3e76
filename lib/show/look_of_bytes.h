/* What bytes look like, whatever their labels say. It is only ever shown, never acted on. */
#ifndef MQLOG_SHOW_LOOK_OF_BYTES_H
#define MQLOG_SHOW_LOOK_OF_BYTES_H

#include "mq/chain.h"

/* If the id is all text, in ASCII or EBCDIC, adds a blank and that text in quotes. */
void id_text_add(struct buf *out, struct span id);

/* The name of the code page that a string looks like, if that is not its own. Otherwise NULL. */
const char *likelier_code_page(struct span payload, const struct labels *labels);

#endif
