/* A message taken back out of a decoded row: its descriptor, properties, body and header chain. */
#ifndef MQLOG_MQ_LOADED_H
#define MQLOG_MQ_LOADED_H

#include "mq/chain.h"

/* All zeros is ready for use, for one row after another. */
struct loaded {
    struct descriptor md;
    struct buf body, properties;
    struct chain chain; /* points into `body` */
    struct buf scratch;
};

enum load_result {
    LOAD_WHOLE,
    LOAD_DAMAGED, /* what there is has been loaded */
    LOAD_NO_DATA  /* the dump was made without data */
};

/* Reports any damage that it finds, unless the row already has error=. */
MUST_CHECK enum load_result loaded_read(struct loaded *message, const struct row *row);
void loaded_free(struct loaded *message);

#endif
