#include "log/cursor.h"

/*
 * Most of a row's facts are zero, so they are packed as this head, the 64-bit words that are not
 * zero, and the length and text of each span that is not empty.
 */
struct packed_head {
    uint64_t words; /* a bit for each word that follows */
    uint32_t spans; /* and for each span */
    uint32_t size;  /* of it all */
};

enum { WORDS = offsetof(struct row_facts, note) / sizeof(uint64_t), CHUNK = 128 * 1024 };
_Static_assert(WORDS <= 64 && offsetof(struct row_facts, note) % sizeof(uint64_t) == 0,
               "all before the spans is whole words, with a bit for each");

#define SPANS_OF(facts)                                                                            \
    {                                                                                              \
        &(facts)->note, &(facts)->qmgr, &(facts)->queue, &(facts)->qid, &(facts)->xid,             \
            &(facts)->type, &(facts)->open_transactions, &(facts)->checkpoint,                     \
            &(facts)->expired_id                                                                   \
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
        const uint32_t len = (uint32_t)spans[i]->len;

        if (len == 0)
            continue;
        head.spans |= 1U << i;
        buf_add(out, KEY_OF(len));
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
    for (size_t i = 0; head.spans; i++, head.spans >>= 1) {
        uint32_t len;

        if (head.spans & 1) {
            memcpy(&len, from, sizeof len);
            *spans[i] = span_at(from + sizeof len, len);
            from += sizeof len + len;
        }
    }
    facts->stream = cursor->stream->number;
    cursor->offset = offset;
    cursor->next_offset = offset + head.size;
}

struct cursor cursor_open(struct spool *spool, const struct stream *stream)
{
    return (struct cursor){.stream = stream, .spool = spool, .next_offset = stream->from};
}

bool cursor_next(struct cursor *cursor)
{
    const struct stream *stream = cursor->stream;

    if (stream->order.count ? cursor->rank == stream->order.count
                            : cursor->next_offset == stream->to)
        return false;
    unpack(cursor,
           stream->order.count ? stream->order.items[cursor->rank++].offset : cursor->next_offset);
    return true;
}

bool cursor_next_record(struct cursor *cursor)
{
    while (cursor_next(cursor))
        if (op_is_log_record(cursor->facts.op))
            return true;
    return false;
}

void cursor_close(struct cursor *cursor)
{
    buf_free(&cursor->chunk);
}
