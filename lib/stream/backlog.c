#include "stream/backlog.h"

/* In the spool a row is its note, this, and its columns with nothing between them. */
struct frame {
    uint64_t pos;
    struct place place;
    uint32_t lens[COLUMN_COUNT], total;
    unsigned unescaped;
    enum op op;
    enum outcome outcome;
};

void backlog_open(struct backlog *backlog, size_t note_size, size_t memory_limit)
{
    *backlog = (struct backlog){.spool.memory_limit = memory_limit, .note_size = note_size};
}

void backlog_free(struct backlog *backlog)
{
    spool_free(&backlog->spool);
    buf_free(&backlog->packed);
}

void backlog_push(struct backlog *backlog, const struct row *row, const void *note)
{
    struct frame frame = {row->pos, row->place, {0}, 0, row->unescaped, row->op, row->outcome};

    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        frame.lens[i] = (uint32_t)row->col[i].len;
        frame.total += frame.lens[i];
    }
    buf_set(&backlog->packed, span_at(note, backlog->note_size));
    buf_add(&backlog->packed, span_at(&frame, sizeof frame));
    for (size_t i = 0; i < COL_ATTRS; i++)
        buf_add(&backlog->packed, row->col[i]);
    spool_add(&backlog->spool, buf_span(&backlog->packed));
    for (size_t i = COL_ATTRS; i < COLUMN_COUNT; i++)
        spool_add(&backlog->spool, row->col[i]);
}

bool backlog_peek(struct backlog *backlog, void *note)
{
    if (backlog_is_empty(backlog))
        return false;
    spool_copy(&backlog->spool, backlog->front, note, backlog->note_size);
    return true;
}

static void unpack(const struct frame *frame, struct span columns, struct row *row)
{
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        row->col[i] = span_first(columns, frame->lens[i]);
        columns = span_from(columns, frame->lens[i]);
    }
    row->pos = frame->pos;
    row->place = frame->place;
    row->unescaped = frame->unescaped;
    row->op = frame->op;
    row->outcome = frame->outcome;
    row_set_words(row, row->col[COL_ATTRS]);
}

void backlog_pop(struct backlog *backlog, struct row *row)
{
    const uint64_t at = backlog->front + backlog->note_size;
    struct frame frame;

    spool_release(&backlog->spool, backlog->front);
    spool_copy(&backlog->spool, at, &frame, sizeof frame);
    unpack(&frame, spool_view(&backlog->spool, at + sizeof frame, frame.total), row);
    backlog->front = at + sizeof frame + frame.total;
}

uint64_t backlog_read(struct backlog *backlog, uint64_t offset, struct row *row)
{
    const uint64_t at = offset + backlog->note_size;
    struct frame frame;

    spool_read(&backlog->spool, at, &frame, sizeof frame);
    char *columns = buf_room(buf_clear(&backlog->packed), frame.total);

    spool_read(&backlog->spool, at + sizeof frame, columns, frame.total);
    unpack(&frame, span_at(columns, frame.total), row);
    return at + sizeof frame + frame.total;
}
