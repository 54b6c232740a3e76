#include "base/conveyor.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/io.h"

enum { BLOCK = 128 * KIB, BLOCKS = 8, RING = BLOCK * BLOCKS };
enum { READ_END, WRITE_END };

/* The file is written first, since a full disk would end a write to the mapping with a signal. */
static char *map_ring(void)
{
    static const char zeros[4 * KIB];
    const int fd = io_open_temporary();
    size_t size = 0;

    if (fd < 0)
        return NULL;
    while (size < RING && io_write(fd, span_at(zeros, sizeof zeros)))
        size += sizeof zeros;
    void *ring =
        size < RING ? MAP_FAILED : mmap(NULL, RING, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);

    close(fd);
    return ring == MAP_FAILED ? NULL : ring;
}

static void close_end(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

bool conveyor_open(struct conveyor *conveyor)
{
    *conveyor = (struct conveyor){.ring = map_ring(), .filled = {-1, -1}, .emptied = {-1, -1}};
    conveyor->at = conveyor->end = conveyor->ring;
    if (conveyor->ring && pipe(conveyor->filled) == 0 && pipe(conveyor->emptied) == 0)
        return true;
    conveyor_close(conveyor);
    return false;
}

void conveyor_close(struct conveyor *conveyor)
{
    for (int end = READ_END; end <= WRITE_END; end++) {
        close_end(&conveyor->filled[end]);
        close_end(&conveyor->emptied[end]);
    }
    if (conveyor->ring)
        munmap(conveyor->ring, RING);
    buf_free(&conveyor->gathered);
}

static bool give_token(const int ends[2])
{
    return io_write(ends[WRITE_END], SPAN("."));
}

static bool await_token(const int ends[2])
{
    char token;

    return io_read(ends[READ_END], &token, 1) == 1;
}

static void start_block(struct conveyor *conveyor)
{
    conveyor->at = conveyor->ring + conveyor->blocks++ % BLOCKS * BLOCK;
    conveyor->end = conveyor->at + BLOCK;
}

static size_t left_in_block(const struct conveyor *conveyor)
{
    return (size_t)(conveyor->end - conveyor->at);
}

void conveyor_start_sending(struct conveyor *conveyor)
{
    close_end(&conveyor->filled[READ_END]);
    close_end(&conveyor->emptied[WRITE_END]);
    start_block(conveyor);
}

void conveyor_send(struct conveyor *conveyor, struct span bytes)
{
    while (bytes.len > left_in_block(conveyor)) {
        const struct span part = span_first(bytes, left_in_block(conveyor));

        span_copy(conveyor->at, part);
        bytes = span_from(bytes, part.len);
        if (!give_token(conveyor->filled) ||
            (conveyor->blocks >= BLOCKS && !await_token(conveyor->emptied)))
            _exit(EXIT_FAILURE);
        start_block(conveyor);
    }
    conveyor->at = span_copy(conveyor->at, bytes);
}

void conveyor_finish_sending(struct conveyor *conveyor)
{
    _exit(give_token(conveyor->filled) ? EXIT_SUCCESS : EXIT_FAILURE);
}

/* Both ends of `emptied` stay open, so that a write after the child's end raises no SIGPIPE. */
void conveyor_start_receiving(struct conveyor *conveyor)
{
    close_end(&conveyor->filled[WRITE_END]);
}

static bool receive_block(struct conveyor *conveyor)
{
    if ((conveyor->blocks && !give_token(conveyor->emptied)) || !await_token(conveyor->filled))
        return false;
    start_block(conveyor);
    return true;
}

static struct span take_from_block(struct conveyor *conveyor, size_t most)
{
    const struct span bytes = span_at(conveyor->at, smaller(most, left_in_block(conveyor)));

    conveyor->at += bytes.len;
    return bytes;
}

struct span conveyor_take(struct conveyor *conveyor, size_t size)
{
    if (size <= left_in_block(conveyor))
        return take_from_block(conveyor, size);
    struct buf *gathered = buf_clear(&conveyor->gathered);

    do
        buf_add(gathered, take_from_block(conveyor, size - gathered->len));
    while (gathered->len < size && receive_block(conveyor));
    return buf_span(gathered);
}
