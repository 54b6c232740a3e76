#include "stream/backlog.h"

#include "stream/line.h"

/* In the spool a row is its note, this, and its line. */
struct line_head {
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

/* Makes room in the writer by dropping the rows that have left, once they are most of it. */
static void drop_popped_rows(struct backlog *backlog)
{
    struct buf *newest = &backlog->writer.pending;
    const uint64_t waiting = backlog_end(backlog) - backlog->front;

    if (newest->len < SINK_BLOCK / 4 || waiting > newest->len / 2)
        return;
    memmove(newest->ptr, newest->ptr + newest->len - waiting, (size_t)waiting);
    newest->len = (size_t)waiting;
    backlog->front = backlog->spool.end;
}

void backlog_push(struct backlog *backlog, const struct row *row, const void *note)
{
    struct buf *newest = &backlog->writer.pending;
    struct line_head head = {row->place, 0};

    drop_popped_rows(backlog);
    backlog->writer.spool = &backlog->spool;
    buf_add(newest, span_at(note, backlog->note_size));
    const uint64_t frame_at = backlog_end(backlog);

    buf_add(newest, span_at(&head, sizeof head));
    line_write_row(&backlog->writer, row);
    head.len = backlog_end(backlog) - frame_at - sizeof head;
    if (frame_at >= backlog->spool.end) {
        memcpy(newest->ptr + (frame_at - backlog->spool.end), &head, sizeof head);
    } else { /* the row has begun to go to the spool, and must be whole in one place */
        sink_flush(&backlog->writer);
        spool_write(&backlog->spool, frame_at, span_at(&head, sizeof head));
    }
}

/* `len` bytes of one row. */
static inline const char *view(struct backlog *backlog, uint64_t offset, size_t len)
{
    if (offset < backlog->spool.end)
        return spool_view(&backlog->spool, offset, len).ptr;
    return backlog->writer.pending.ptr + (offset - backlog->spool.end);
}

bool backlog_peek(struct backlog *backlog, void *note)
{
    if (backlog_is_empty(backlog))
        return false;
    memcpy(note, view(backlog, backlog->front, backlog->note_size), backlog->note_size);
    return true;
}

static struct span pop(struct backlog *backlog, struct line_head *head)
{
    const uint64_t at = backlog->front + backlog->note_size;

    if (backlog->front < backlog->spool.end)
        spool_release(&backlog->spool, backlog->front);
    memcpy(head, view(backlog, at, sizeof *head), sizeof *head);
    backlog->front = at + sizeof *head + head->len;
    return span_at(view(backlog, at + sizeof *head, (size_t)head->len), (size_t)head->len);
}

static void parse(struct row *row, struct span line, const struct line_head *head)
{
    if (row_parse(row, span_first(line, line.len - 1)) != ROW_OK)
        fault(&head->place, "a row has changed while it waited in TMPDIR");
    row->place = head->place;
}

struct span backlog_pop_line(struct backlog *backlog)
{
    struct line_head head;

    return pop(backlog, &head);
}

void backlog_pop(struct backlog *backlog, struct row *row)
{
    struct line_head head;
    const struct span line = pop(backlog, &head);

    parse(row, line, &head);
}

uint64_t backlog_read(struct backlog *backlog, uint64_t offset, struct row *row)
{
    const uint64_t at = offset + backlog->note_size;
    struct line_head head;

    sink_flush(&backlog->writer);
    spool_read(&backlog->spool, at, &head, sizeof head);
    char *line = buf_room(&backlog->line, (size_t)head.len);

    spool_read(&backlog->spool, at + sizeof head, line, (size_t)head.len);
    parse(row, span_at(line, (size_t)head.len), &head);
    return at + sizeof head + head.len;
}
