/* JSON strings, quotes included. */
#ifndef MQLOG_SHOW_JSON_TEXT_H
#define MQLOG_SHOW_JSON_TEXT_H

#include "base/sink.h"

/* `text` must be valid UTF-8. All that could act on a terminal is written as an escape. */
void json_put_string(struct sink *out, struct span text);

/* RFC 4648, with padding. */
void json_put_base64(struct sink *out, struct span bytes);

#endif
