/*
 * Carries bytes from a child process to its parent, as a pipe does, but through a ring of blocks in
 * shared memory. That spares the kernel two copies, and a fresh page for all that is written.
 *
 * Open it and fork. The child then calls conveyor_start_sending, and the parent
 * conveyor_start_receiving.
 */
#ifndef MQLOG_BASE_CONVEYOR_H
#define MQLOG_BASE_CONVEYOR_H

#include "base/buf.h"

struct conveyor {
    char *ring;
    int filled[2];  /* a pipe with a byte for each block that the child has filled */
    int emptied[2]; /* a pipe with a byte for each block that the parent has done with */

    uint64_t blocks;     /* how many this process has started on */
    char *at, *end;      /* what is left of the latest, to fill or to take */
    struct buf gathered; /* bytes that were taken from more than one block */
};

/* False if the system cannot provide one, as when TMPDIR is full. */
MUST_CHECK bool conveyor_open(struct conveyor *conveyor);
void conveyor_close(struct conveyor *conveyor);

void conveyor_start_sending(struct conveyor *conveyor);

/* Ends the child if its parent has gone. */
void conveyor_send(struct conveyor *conveyor, struct span bytes);

/*
 * Ends the child. The parent is not told how full the last block is, so it must know from the bytes
 * themselves where they end.
 */
_Noreturn void conveyor_finish_sending(struct conveyor *conveyor);

void conveyor_start_receiving(struct conveyor *conveyor);

/* The next `size` bytes, which last until the next call. Fewer if the child has died. */
struct span conveyor_take(struct conveyor *conveyor, size_t size);

#endif
