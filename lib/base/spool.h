/*
 * Bytes that must wait. They are added at the end, read or changed anywhere by offset, and
 * released from the front. What does not fit in `memory_limit` goes to an unlinked file in TMPDIR,
 * whose released space is used again. Set the limit, and zero the rest.
 */
#ifndef MQLOG_BASE_SPOOL_H
#define MQLOG_BASE_SPOOL_H

#include "base/buf.h"
#include "base/memory.h"

struct spool_block {
    char *memory;  /* NULL when the block is in the file */
    size_t extent; /* its place there */
};

struct spool {
    size_t memory_limit;
    uint64_t end; /* the offset of the next byte to be added */

    ARRAY(struct spool_block) blocks;
    uint64_t first_block; /* the number of blocks.items[0] */
    size_t released;      /* how many of the blocks are gone */
    size_t in_memory;
    ARRAY(char *) spare_memory;

    bool has_file;
    int fd;
    size_t extents;
    ARRAY(size_t) spare_extents;
    struct buf cache; /* one block of the file */
    uint64_t cached_block;
    struct buf joined;

    uint64_t run_block; /* the block of the file that was last changed */
    size_t writes_in_run;
    bool has_recalled;
    uint64_t recalled; /* an offset in the one block that is back in memory to be changed */
};

void spool_add(struct spool *spool, struct span bytes);

/* The view is good until the next call on the spool. */
struct span spool_view(struct spool *spool, uint64_t offset, size_t len);
void spool_copy(struct spool *spool, uint64_t offset, void *into, size_t len);

/* The same, for reading here and there: it reads no more of the file than is asked for. */
void spool_read(struct spool *spool, uint64_t offset, void *into, size_t len);

/* Changes bytes that have been added. */
void spool_write(struct spool *spool, uint64_t offset, struct span bytes);

/* Nothing before `offset` will be asked for again. */
void spool_release(struct spool *spool, uint64_t offset);
void spool_free(struct spool *spool);

#endif
