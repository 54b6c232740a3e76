/* Facts are packed because a report spools those of every row, and most of their bytes repeat. */
#include "log/cursor.h"

/*
 * Rows with one `op` are much alike. So a row's facts are packed as how they differ from those of
 * the first such row: this head, an item for each 64-bit word that differs, and for each span that
 * is not empty an item with its length, and its text.
 */
struct packed_head {
    uint32_t size; /* of it all */
    uint8_t op;
    uint8_t words, spans; /* how many items of each kind follow */
    uint8_t unused;
};

/* An item is a byte that says which word or span it is, and a number of 16, 32 or 64 bits. */
enum { ITEM_INDEX = 0x3F, ITEM_32 = 0x40, ITEM_64 = 0x80, LONGEST_ITEM = 9 };

enum { WORDS = offsetof(struct row_facts, note) / sizeof(uint64_t), CHUNK = 128 * 1024 };
_Static_assert(WORDS <= (size_t)ITEM_INDEX &&
                   offsetof(struct row_facts, note) % sizeof(uint64_t) == 0,
               "all before the spans is whole words, which an item can number");

#define SPANS_OF(facts)                                                                            \
    {                                                                                              \
        &(facts)->note, &(facts)->qmgr, &(facts)->queue, &(facts)->qid, &(facts)->xid,             \
            &(facts)->type, &(facts)->open_transactions, &(facts)->checkpoint,                     \
            &(facts)->expired_id                                                                   \
    }

static inline char *put_item(char *to, size_t index, uint64_t number)
{
    const uint16_t as_16 = (uint16_t)number;
    const uint32_t as_32 = (uint32_t)number;

    if (number == as_16) {
        *to = (char)index;
        return span_copy(to + 1, KEY_OF(as_16));
    }
    if (number == as_32) {
        *to = (char)(index | ITEM_32);
        return span_copy(to + 1, KEY_OF(as_32));
    }
    *to = (char)(index | ITEM_64);
    return span_copy(to + 1, KEY_OF(number));
}

static inline void take_bytes(const char **from, void *into, size_t size)
{
    memcpy(into, *from, size);
    *from += size;
}

static inline uint64_t take_item(const char **from, size_t *index)
{
    uint8_t tag;
    uint16_t as_16;
    uint32_t as_32;
    uint64_t as_64;

    take_bytes(from, &tag, sizeof tag);
    *index = tag & ITEM_INDEX;
    if (tag & ITEM_64) {
        take_bytes(from, &as_64, sizeof as_64);
        return as_64;
    }
    if (tag & ITEM_32) {
        take_bytes(from, &as_32, sizeof as_32);
        return as_32;
    }
    take_bytes(from, &as_16, sizeof as_16);
    return as_16;
}

static uint64_t word_at(const struct row_facts *facts, size_t index)
{
    uint64_t word;

    memcpy(&word, (const char *)facts + index * sizeof word, sizeof word);
    return word;
}

/*
 * Some members usually equal another member. XOR with that member makes them zero, so that they
 * pack into nothing. A second call undoes the first.
 */
static void fold_repeats(struct row_facts *facts)
{
    facts->first ^= facts->pos;
    facts->place.pos ^= facts->pos;
    facts->logged ^= facts->size;
    facts->time.until ^= facts->time.from;
}

void facts_store_add(struct facts_store *store, struct row_facts *facts)
{
    const struct span *spans[] = SPANS_OF(facts);
    const struct row_facts *first = &store->firsts[facts->op];
    struct packed_head head = {.op = (uint8_t)facts->op};
    size_t room = sizeof head + (WORDS + COUNT_OF(spans)) * LONGEST_ITEM;

    fold_repeats(facts);
    if (!store->has_first[facts->op])
        memcpy(&store->firsts[facts->op], facts, WORDS * sizeof(uint64_t));
    store->has_first[facts->op] = true;
    for (size_t i = 0; i < COUNT_OF(spans); i++)
        room += spans[i]->len;
    char *const start = buf_room(&store->packed, room), *to = start + sizeof head;

    for (size_t i = 0; i < WORDS; i++) {
        const uint64_t difference = word_at(facts, i) ^ word_at(first, i);

        if (difference) {
            head.words++;
            to = put_item(to, i, difference);
        }
    }
    for (size_t i = 0; i < COUNT_OF(spans); i++) {
        if (spans[i]->len) {
            head.spans++;
            to = span_copy(put_item(to, i, spans[i]->len), *spans[i]);
        }
    }
    head.size = (uint32_t)(to - start);
    memcpy(start, &head, sizeof head);
    store->spool.memory_limit = 4 * MIB;
    spool_add(&store->spool, span_at(start, head.size));
    fold_repeats(facts);
}

void facts_store_free(struct facts_store *store)
{
    spool_free(&store->spool);
    buf_free(&store->packed);
}

/* Each cursor reads ahead into its own chunk, since several may be at work in one spool. */
static const char *bytes_at(struct cursor *cursor, uint64_t offset, size_t len)
{
    if (offset < cursor->chunk_offset || offset + len > cursor->chunk_offset + cursor->chunk.len) {
        const uint64_t left = cursor->stream->to - offset;
        const size_t wanted = len + (cursor->stream->order.count ? KIB : CHUNK);
        const size_t size = left < wanted ? (size_t)left : wanted;

        spool_read(&cursor->store->spool, offset, buf_room(buf_clear(&cursor->chunk), size), size);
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

    *facts = cursor->store->firsts[head.op];
    for (size_t index; head.words--;) {
        const uint64_t difference = take_item(&from, &index),
                       word = word_at(facts, index) ^ difference;

        memcpy((char *)facts + index * sizeof word, &word, sizeof word);
    }
    for (size_t index; head.spans--;) {
        const size_t len = (size_t)take_item(&from, &index);

        *spans[index] = span_at(from, len);
        from += len;
    }
    fold_repeats(facts);
    facts->stream = cursor->stream->number;
    cursor->offset = offset;
    cursor->next_offset = offset + head.size;
}

struct cursor cursor_open(struct facts_store *store, const struct stream *stream)
{
    return (struct cursor){.stream = stream, .store = store, .next_offset = stream->from};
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
