/* Writes JSON values. */
#ifndef MQLOG_STREAM_JSON_TEXT_H
#define MQLOG_STREAM_JSON_TEXT_H

#include "base/sink.h"

/* Base64 is that of RFC 4648, with padding. The name of such a member ends in IN_BASE64. */
enum json_type { JSON_NO_VALUE, JSON_STRING, JSON_NUMBER, JSON_BASE64 };

#define IN_BASE64 "_base64"

/* `text` must be valid UTF-8. All that could act on a terminal is written as an escape. */
void json_put_string(struct sink *out, struct span text);

/* A number that is malformed, or too large for a double, is written as a string. */
void json_put_value(struct sink *out, enum json_type type, struct span bytes);

/* "name":value. No bytes give null, and bytes that are not UTF-8 are written in base64. */
void json_put_member(struct sink *out, struct span name, enum json_type type, struct span bytes);

#endif
