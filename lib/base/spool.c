#include "base/spool.h"

#include <errno.h>
#include <unistd.h>

#include "base/io.h"
#include "base/notice.h"

enum { BLOCK = 128 * 1024 };

static _Noreturn void file_fault(const char *action)
{
    fault(NULL, "cannot %s a temporary file in %s: %s; set TMPDIR to a folder with room", action,
          io_temporary_folder(), strerror(errno));
}

static void open_file(struct spool *spool)
{
    spool->fd = io_open_temporary();
    if (spool->fd < 0)
        file_fault("make");
    spool->has_file = true;
}

static struct spool_block *block_at(const struct spool *spool, uint64_t offset)
{
    return &spool->blocks.items[offset / BLOCK - spool->first_block];
}

static uint64_t file_offset(const struct spool_block *block)
{
    return (uint64_t)block->extent * BLOCK;
}

/* Returns the memory that the block had. */
static char *move_to_file(struct spool *spool, struct spool_block *block)
{
    char *memory = block->memory;

    if (!spool->has_file)
        open_file(spool);
    block->extent = spool->spare_extents.count
                        ? spool->spare_extents.items[--spool->spare_extents.count]
                        : spool->extents++;
    if (!io_write_at(spool->fd, file_offset(block), span_at(memory, BLOCK)))
        file_fault("write");
    block->memory = NULL;
    return memory;
}

static char *take_memory(struct spool *spool)
{
    spool->in_memory++;
    return spool->spare_memory.count ? spool->spare_memory.items[--spool->spare_memory.count]
                                     : memory_resize(NULL, BLOCK);
}

/* Over the limit it is the newest full block that leaves memory, since it is read last. */
static void add_block(struct spool *spool)
{
    struct spool_block *block = ARRAY_PUSH(spool->blocks);

    if (spool->in_memory * BLOCK >= spool->memory_limit &&
        spool->blocks.count - spool->released > 1) {
        block->memory = move_to_file(spool, block - 1);
        return;
    }
    block->memory = take_memory(spool);
}

void spool_add(struct spool *spool, struct span bytes)
{
    while (bytes.len) {
        const size_t at = (size_t)(spool->end % BLOCK), len = smaller(bytes.len, BLOCK - at);

        if (at == 0)
            add_block(spool);
        memcpy(block_at(spool, spool->end)->memory + at, bytes.ptr, len);
        spool->end += len;
        bytes = span_from(bytes, len);
    }
}

static bool is_cached(const struct spool *spool, uint64_t offset)
{
    return spool->cache.len && spool->cached_block == offset / BLOCK;
}

/* The bytes from `offset` to the end of its block. */
static struct span rest_of_block(struct spool *spool, uint64_t offset)
{
    const struct spool_block *block = block_at(spool, offset);

    if (!block->memory && !is_cached(spool, offset)) {
        if (!io_read_at(spool->fd, file_offset(block), buf_room(buf_clear(&spool->cache), BLOCK),
                        BLOCK))
            file_fault("read");
        spool->cache.len = BLOCK;
        spool->cached_block = offset / BLOCK;
    }
    return span_from(span_at(block->memory ? block->memory : spool->cache.ptr, BLOCK),
                     (size_t)(offset % BLOCK));
}

void spool_copy(struct spool *spool, uint64_t offset, void *into, size_t len)
{
    for (size_t done = 0; done < len;) {
        const struct span part = span_first(rest_of_block(spool, offset + done), len - done);

        memcpy((char *)into + done, part.ptr, part.len);
        done += part.len;
    }
}

struct span spool_view(struct spool *spool, uint64_t offset, size_t len)
{
    if (len == 0)
        return NO_SPAN;
    if (offset % BLOCK + len <= BLOCK)
        return span_first(rest_of_block(spool, offset), len);
    spool_copy(spool, offset, buf_room(&spool->joined, len), len);
    return span_at(spool->joined.ptr, len);
}

void spool_read(struct spool *spool, uint64_t offset, void *into, size_t len)
{
    for (char *to = into; len;) {
        const struct spool_block *block = block_at(spool, offset);
        const size_t at = (size_t)(offset % BLOCK), part = smaller(len, BLOCK - at);

        if (block->memory)
            memcpy(to, block->memory + at, part);
        else if (is_cached(spool, offset))
            memcpy(to, spool->cache.ptr + at, part);
        else if (!io_read_at(spool->fd, file_offset(block) + at, to, part))
            file_fault("read");
        to += part;
        offset += part;
        len -= part;
    }
}

/* Brings a block back into memory, in place of the one that was last brought back. */
static void recall(struct spool *spool, uint64_t offset)
{
    struct spool_block *block = block_at(spool, offset);
    const bool has_one =
        spool->has_recalled && spool->recalled / BLOCK >= spool->first_block + spool->released;

    block->memory =
        has_one ? move_to_file(spool, block_at(spool, spool->recalled)) : take_memory(spool);
    if (!io_read_at(spool->fd, file_offset(block), block->memory, BLOCK))
        file_fault("read");
    *ARRAY_PUSH(spool->spare_extents) = block->extent;
    spool->has_recalled = true;
    spool->recalled = offset;
}

/* A run of writes to one block of the file is likely to go on, and is cheaper in memory. */
static void count_file_write(struct spool *spool, uint64_t offset)
{
    enum { LONG_RUN = 16 };

    spool->writes_in_run = spool->run_block == offset / BLOCK ? spool->writes_in_run + 1 : 1;
    spool->run_block = offset / BLOCK;
    if (spool->writes_in_run == LONG_RUN)
        recall(spool, offset);
}

void spool_write(struct spool *spool, uint64_t offset, struct span bytes)
{
    while (bytes.len) {
        const struct spool_block *block = block_at(spool, offset);
        const size_t at = (size_t)(offset % BLOCK);
        const struct span part = span_first(bytes, BLOCK - at);

        if (!block->memory)
            count_file_write(spool, offset);
        if (block->memory)
            span_copy(block->memory + at, part);
        else if (!io_write_at(spool->fd, file_offset(block) + at, part))
            file_fault("write");
        if (spool->cached_block == offset / BLOCK)
            buf_clear(&spool->cache);
        offset += part.len;
        bytes = span_from(bytes, part.len);
    }
}

void spool_release(struct spool *spool, uint64_t offset)
{
    while (spool->first_block + spool->released < offset / BLOCK) {
        const struct spool_block *block = &spool->blocks.items[spool->released];

        if (block->memory) {
            *ARRAY_PUSH(spool->spare_memory) = block->memory;
            spool->in_memory--;
        } else {
            *ARRAY_PUSH(spool->spare_extents) = block->extent;
        }
        spool->released++;
    }
    if (spool->released > spool->blocks.count / 2) {
        spool->blocks.count -= spool->released;
        memmove(spool->blocks.items, spool->blocks.items + spool->released,
                spool->blocks.count * sizeof *spool->blocks.items);
        spool->first_block += spool->released;
        spool->released = 0;
    }
}

void spool_free(struct spool *spool)
{
    for (size_t i = spool->released; i < spool->blocks.count; i++)
        free(spool->blocks.items[i].memory);
    for (size_t i = 0; i < spool->spare_memory.count; i++)
        free(spool->spare_memory.items[i]);
    free(spool->blocks.items);
    free(spool->spare_memory.items);
    free(spool->spare_extents.items);
    buf_free(&spool->cache);
    buf_free(&spool->joined);
    if (spool->has_file)
        close(spool->fd);
    *spool = (struct spool){.memory_limit = spool->memory_limit};
}
