/*
 * Prints each message for a person. Only headings start in the first column, so nothing in a
 * message can pass for another message or section.
 */
#ifndef MQLOG_SHOW_SHEET_H
#define MQLOG_SHOW_SHEET_H

#include "base/sink.h"
#include "mq/shown_message.h"

/* Set the first member, and zero the rest. */
struct sheet {
    bool wants_hex;

    uint64_t shown;
    struct sink *out;
    struct shown_message message;
    struct buf name, value;
};

/* The rows given to the consumer must be as row_parse leaves them, with every column escaped. */
struct row_consumer sheet_open(struct sheet *sheet, struct sink *out);
void sheet_free(struct sheet *sheet);

#endif
