/* Packs the facts of rows into a spool, and reads those of one stream back in log order. */
#ifndef MQLOG_LOG_CURSOR_H
#define MQLOG_LOG_CURSOR_H

#include "log/streams.h"

/* `facts` is changed during the call, and is put back. */
void facts_store_add(struct facts_store *store, struct row_facts *facts);
void facts_store_free(struct facts_store *store);

struct cursor {
    struct row_facts facts; /* good until the next move */
    const struct stream *stream;

    struct facts_store *store;
    uint64_t offset, next_offset; /* of `facts`, and of what follows in the spool */
    size_t rank;                  /* in the stream's `order` */
    struct buf chunk;
    uint64_t chunk_offset;
};

/* The cursor stands before the first row. */
struct cursor cursor_open(struct facts_store *store, const struct stream *stream);

/* False after the last row. */
bool cursor_next(struct cursor *cursor);
bool cursor_next_record(struct cursor *cursor);
void cursor_close(struct cursor *cursor);

#endif
