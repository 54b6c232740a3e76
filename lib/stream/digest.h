/* A short stand-in for a message's bytes, to tell whether two rows hold the same ones. */
#ifndef MQLOG_STREAM_DIGEST_H
#define MQLOG_STREAM_DIGEST_H

#include "stream/row.h"

/* Of the body, or from `digest` if the body was left out. 0 if the bytes are not all there. */
uint64_t row_digest(const struct row *row);

/* Removes `text` and `body`. A put gets `digest` in their place. */
void row_leave_out_body(struct row *row);

#endif
