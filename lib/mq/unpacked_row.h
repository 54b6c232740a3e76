/* A message taken back out of a decoded row: its descriptor, properties, body and header chain. */
#ifndef MQLOG_MQ_UNPACKED_ROW_H
#define MQLOG_MQ_UNPACKED_ROW_H

#include "mq/content.h"

/* All zeros is ready for use, for one row after another. */
struct unpacked_row {
    struct descriptor md;
    struct buf body, properties;
    struct chain chain; /* points into `body` */
    struct buf scratch;
    struct content content;
};

enum unpack_result {
    UNPACK_WHOLE,
    UNPACK_DAMAGED, /* what there is has been unpacked */
    UNPACK_NO_DATA, /* the dump was made without data */
    UNPACK_EDITED   /* all is unpacked, but `text` is not what the body says */
};

/* Reports any damage that it finds, unless the row already has error=. */
MUST_CHECK enum unpack_result unpack_row(struct unpacked_row *message, const struct row *row);

/*
 * The same, for a message that is to be sent on, and alone in giving UNPACK_EDITED. Someone who
 * corrects `text` expects the correction to be sent, but only the body is.
 */
MUST_CHECK enum unpack_result unpack_row_to_send(struct unpacked_row *message,
                                                 const struct row *row);

/* Why a message's row lacks its body, with the remedy. NULL if it has one, or has error=. */
const char *missing_body_cause(const struct row *row);
void unpacked_row_free(struct unpacked_row *message);

#endif
