/* Prints each row as one JSON object on a line, in the form that mqlog-show(1) gives. */
#ifndef MQLOG_MQ_ROW_JSON_H
#define MQLOG_MQ_ROW_JSON_H

#include "base/map.h"
#include "base/sink.h"
#include "mq/shown_message.h"

/* All zeros, until json_open. */
struct json {
    struct sink *out;
    struct span column_names[COLUMN_COUNT];
    struct map reserved, numeric; /* the names of columns, and the keys that hold numbers */
    struct map members;           /* of this row, by their parent's address and their name */
    struct shown_message message;
    struct buf name, bytes, cells;
};

struct row_consumer json_open(struct json *json, struct sink *out);

/* Whether a key of `attrs` holds a number. */
bool json_key_is_number(const struct json *json, struct span key);
void json_free(struct json *json);

#endif
