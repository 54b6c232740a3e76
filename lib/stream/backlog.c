#include "stream/backlog.h"

#include "stream/line.h"

/* In the spool a row is its note, this, and its line. */
struct frame {
    struct place place;
    uint64_t len; /* with the newline */
};

void backlog_open(struct backlog *backlog, size_t note_size, size_t memory_limit)
{
    *backlog = (struct backlog){.spool.memory_limit = memory_limit, .note_size = note_size};
}

void backlog_free(struct backlog *backlog)
{
    spool_free(&backlog->spool);
    buf_free(&backlog->writer.pending);
    buf_free(&backlog->line);
}

void backlog_push(struct backlog *backlog, const struct row *row, const void *note)
{
    struct buf *pending = &backlog->writer.pending;
    const uint64_t start = backlog->spool.end;
    struct frame frame = {row->place, 0};

    backlog->writer.spool = &backlog->spool;
    buf_add(pending, span_at(note, backlog->note_size));
    buf_add(pending, span_at(&frame, sizeof frame));
    line_write_row(&backlog->writer, row);
    frame.len = backlog->spool.end + pending->len - start - backlog->note_size - sizeof frame;
    if (backlog->spool.end == start) {
        memcpy(pending->ptr + backlog->note_size, &frame, sizeof frame);
        sink_flush(&backlog->writer);
    } else { /* a long row has pushed its frame into the spool already */
        sink_flush(&backlog->writer);
        spool_write(&backlog->spool, start + backlog->note_size, span_at(&frame, sizeof frame));
    }
}

bool backlog_peek(struct backlog *backlog, void *note)
{
    if (backlog_is_empty(backlog))
        return false;
    spool_copy(&backlog->spool, backlog->front, note, backlog->note_size);
    return true;
}

static struct span pop(struct backlog *backlog, struct frame *frame)
{
    const uint64_t at = backlog->front + backlog->note_size;

    spool_release(&backlog->spool, backlog->front);
    spool_copy(&backlog->spool, at, frame, sizeof *frame);
    backlog->front = at + sizeof *frame + frame->len;
    return spool_view(&backlog->spool, at + sizeof *frame, (size_t)frame->len);
}

static void parse(struct row *row, struct span line, const struct frame *frame)
{
    if (row_parse(row, span_first(line, line.len - 1)) != ROW_OK)
        fault(&frame->place, "a row has changed while it waited in TMPDIR");
    row->place = frame->place;
}

struct span backlog_pop_line(struct backlog *backlog)
{
    struct frame frame;

    return pop(backlog, &frame);
}

void backlog_pop(struct backlog *backlog, struct row *row)
{
    struct frame frame;
    const struct span line = pop(backlog, &frame);

    parse(row, line, &frame);
}

uint64_t backlog_read(struct backlog *backlog, uint64_t offset, struct row *row)
{
    const uint64_t at = offset + backlog->note_size;
    struct frame frame;

    spool_read(&backlog->spool, at, &frame, sizeof frame);
    char *line = buf_room(&backlog->line, (size_t)frame.len);

    spool_read(&backlog->spool, at + sizeof frame, line, (size_t)frame.len);
    parse(row, span_at(line, (size_t)frame.len), &frame);
    return at + sizeof frame + frame.len;
}
