#include "log/cursor.h"

/*
 * Most of a row's facts are zero, so they are packed as this head, the 64-bit words that are not
 * zero, and the text of the spans.
 */
struct packed_head {
    uint64_t words; /* a bit for each word that follows */
    uint32_t size;  /* of it all */
    uint32_t lens[6];
};

enum { WORDS = offsetof(struct row_facts, note) / sizeof(uint64_t), CHUNK = 128 * 1024 };
_Static_assert(WORDS <= 64 && offsetof(struct row_facts, note) % sizeof(uint64_t) == 0,
               "all before the spans is whole words, with a bit for each");

#define SPANS_OF(facts)                                                                            \
    {                                                                                              \
        &(facts)->note, &(facts)->qmgr, &(facts)->queue, &(facts)->qid, &(facts)->xid,             \
            &(facts)->open_transactions                                                            \
    }

void facts_pack(struct buf *out, const struct row_facts *facts)
{
    const struct span *spans[] = SPANS_OF(facts);
    struct packed_head head;
    char *to = buf_room(buf_clear(out), sizeof head + sizeof *facts) + sizeof head;

    memset(&head, 0, sizeof head);
    for (size_t i = 0; i < WORDS; i++) {
        uint64_t word;

        memcpy(&word, (const char *)facts + i * sizeof word, sizeof word);
        memcpy(to, &word, sizeof word);
        head.words |= (uint64_t)(word != 0) << i;
        to += word ? sizeof word : 0;
    }
    out->len = (size_t)(to - out->ptr);
    for (size_t i = 0; i < COUNT_OF(spans); i++) {
        head.lens[i] = (uint32_t)spans[i]->len;
        buf_add(out, *spans[i]);
    }
    head.size = (uint32_t)out->len;
    memcpy(out->ptr, &head, sizeof head);
}

/* Each cursor reads ahead into its own chunk, since several may be at work in one spool. */
static const char *bytes_at(struct cursor *cursor, uint64_t offset, size_t len)
{
    if (offset < cursor->chunk_offset || offset + len > cursor->chunk_offset + cursor->chunk.len) {
        const uint64_t left = cursor->stream->to - offset;
        const size_t wanted = len + (cursor->stream->order.count ? KIB : CHUNK);
        const size_t size = left < wanted ? (size_t)left : wanted;

        spool_read(cursor->spool, offset, buf_room(buf_clear(&cursor->chunk), size), size);
        cursor->chunk.len = size;
        cursor->chunk_offset = offset;
    }
    return cursor->chunk.ptr + (offset - cursor->chunk_offset);
}

static void unpack(struct cursor *cursor, uint64_t offset)
{
    struct row_facts *facts = &cursor->facts;
    struct span *spans[] = SPANS_OF(facts);
    struct packed_head head;

    memcpy(&head, bytes_at(cursor, offset, sizeof head), sizeof head);
    const char *from = bytes_at(cursor, offset, head.size) + sizeof head;

    memset(facts, 0, sizeof *facts);
    for (size_t i = 0; head.words; i++, head.words >>= 1) {
        if (head.words & 1) {
            memcpy((char *)facts + i * sizeof(uint64_t), from, sizeof(uint64_t));
            from += sizeof(uint64_t);
        }
    }
    for (size_t i = 0; i < COUNT_OF(spans); from += head.lens[i++])
        *spans[i] = span_at(from, head.lens[i]);
    cursor->offset = offset;
    cursor->next_offset = offset + head.size;
}

struct cursor cursor_open(struct spool *spool, const struct stream *stream, enum cursor_rows rows)
{
    const uint64_t start = rows == CURSOR_UNFINISHED ? stream->unfinished_from : stream->from;

    return (struct cursor){.stream = stream, .spool = spool, .rows = rows, .next_offset = start};
}

struct cursor cursor_again(const struct cursor *cursor)
{
    return (struct cursor){.stream = cursor->stream,
                           .spool = cursor->spool,
                           .rows = cursor->rows,
                           .rank = cursor->rank ? cursor->rank - 1 : 0,
                           .next_offset = cursor->offset};
}

bool cursor_next(struct cursor *cursor)
{
    const struct stream *stream = cursor->stream;

    if (cursor->rows == CURSOR_RECORDS && stream->order.count) {
        if (cursor->rank == stream->order.count)
            return false;
        unpack(cursor, stream->order.items[cursor->rank++].offset);
        return true;
    }
    while (cursor->next_offset < stream->to) {
        unpack(cursor, cursor->next_offset);
        if (cursor->rows == (cursor->facts.op == OP_MSG        ? CURSOR_MESSAGES
                             : cursor->facts.op == OP_INFLIGHT ? CURSOR_UNFINISHED
                                                               : CURSOR_RECORDS))
            return true;
    }
    return false;
}

void cursor_close(struct cursor *cursor)
{
    buf_free(&cursor->chunk);
}
