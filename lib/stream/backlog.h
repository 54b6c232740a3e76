/*
 * Rows that must wait, first in and first out, in a spool. Each has a note of a fixed size, in
 * which the stage keeps what it has worked out.
 */
#ifndef MQLOG_STREAM_BACKLOG_H
#define MQLOG_STREAM_BACKLOG_H

#include "base/spool.h"
#include "stream/row.h"

struct backlog {
    struct spool spool;
    size_t note_size;
    uint64_t front;
    struct sink writer; /* holds the newest rows; most leave before it passes them to the spool */
    struct buf line;
};

void backlog_open(struct backlog *backlog, size_t note_size, size_t memory_limit);
void backlog_free(struct backlog *backlog);

/* The offset that the next row will have. */
static inline uint64_t backlog_end(const struct backlog *backlog)
{
    return backlog->spool.end + backlog->writer.pending.len;
}

static inline bool backlog_is_empty(const struct backlog *backlog)
{
    return backlog->front == backlog_end(backlog);
}

void backlog_push(struct backlog *backlog, const struct row *row, const void *note);

/* Copies the first row's note. False if there is no row. */
bool backlog_peek(struct backlog *backlog, void *note);

/* Takes the first row, which is good until the next call on the backlog. */
void backlog_pop(struct backlog *backlog, struct row *row);

/* The same, as the line that it would be written as, with its newline. */
struct span backlog_pop_line(struct backlog *backlog);

/* Gives any row again by its offset, if none has been popped. Returns the offset of the next. */
uint64_t backlog_read(struct backlog *backlog, uint64_t offset, struct row *row);

#endif
