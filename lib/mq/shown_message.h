/* A row's body taken apart, as far as it goes, and whether its payload can be read as text. */
#ifndef MQLOG_MQ_SHOWN_MESSAGE_H
#define MQLOG_MQ_SHOWN_MESSAGE_H

#include "mq/unpacked_row.h"

#define UNICODE_NEXT_LINE 0x85U /* the line end of EBCDIC */

/* All zeros is ready for use, for one row after another. */
struct shown_message {
    struct unpacked_row parts;
    struct buf converted;
};

/* Reports damage, but a body that was left out on purpose is none. */
void shown_message_read(struct shown_message *message, const struct row *row);
void shown_message_free(struct shown_message *message);

/* Whether the row has a descriptor. One that is damaged, or from a dump without data, may not. */
bool row_has_descriptor(const struct row *row);

/* Gives the payload as UTF-8, if it is text in its code page. */
bool payload_as_text(struct shown_message *message, struct span *text);

/* Whether bytes are UTF-8 with no control characters but tabs and the ends of lines and pages. */
bool is_plain_text(struct span bytes);

#endif
