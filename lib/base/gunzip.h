/*
 * Unpacks gzip data by running `gzip -dc`, without a shell. The first bytes have been read to
 * recognise the data, and a pipe cannot be rewound, so a second child feeds gzip.
 */
#ifndef MQLOG_BASE_GUNZIP_H
#define MQLOG_BASE_GUNZIP_H

#include <sys/types.h>

#include "base/notice.h"
#include "base/span.h"

#define GZIP_MAGIC SPAN("\x1F\x8B")

/* All zeros is "not running". */
struct gunzip {
    pid_t gzip, feeder;
    int packed; /* the descriptor that the feeder reads */
};

/* `start` is what has been read from `packed` already. Returns the descriptor to read instead. */
int gunzip_start(struct gunzip *gunzip, int packed, struct span start, const struct place *place);

/* Call it at the end of the unpacked bytes. False, with a failure reported, if they are not all. */
MUST_CHECK bool gunzip_finish(struct gunzip *gunzip, const struct place *place);

/* Ends the children, if the bytes were not read to their end. */
void gunzip_abandon(struct gunzip *gunzip);

#endif
