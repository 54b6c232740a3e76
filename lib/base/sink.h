/* Buffered output to a file descriptor. A write that fails is a fault. */
#ifndef MQLOG_BASE_SINK_H
#define MQLOG_BASE_SINK_H

#include "base/spool.h"

struct sink {
    int fd;
    const char *name;
    struct spool *spool;        /* takes the place of `fd`, if it is set */
    void (*before_write)(void); /* if it is set, is called before bytes go to `fd` */
    struct buf pending;         /* may be added to directly; then call sink_settle */
};

enum { SINK_BLOCK = 64 * 1024 };

void sink_flush(struct sink *sink);
void sink_write(struct sink *sink, struct span bytes);

/* Call after adding to `pending`: writes it out once it holds a whole block. */
static inline void sink_settle(struct sink *sink)
{
    if (sink->pending.len >= SINK_BLOCK)
        sink_flush(sink);
}

/* Flushes, closes the descriptor and checks that too. */
void sink_close(struct sink *sink);

#endif
