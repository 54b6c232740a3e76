/* The setters of a row's `attrs`, which keep its index true. They are declared in stream/row.h. */
#include "stream/escape.h"
#include "stream/row.h"

/* In the order of their bits. */
#define ASSUMPTIONS "order,compaction,puttime,gap,version,layout"
#define DOUBTS "lossy,squeezed,unclosed,uneven,unterminated,properties,descriptor"

void row_set_words(struct row *row, struct span words)
{
    row->col[COL_ATTRS] = words;
    memset(row->index.has, 0, sizeof row->index.has);
    row->index.key_count = 0;
    if (words.len)
        attrs_index_words(&row->index, words, 0);
}

/* Gives the row's own copy of `attrs`, which it makes at the first change. */
static inline struct buf *edit(struct row *row)
{
    if (row->col[COL_ATTRS].ptr != row->edited.ptr)
        row->col[COL_ATTRS] = buf_set(&row->edited, row->col[COL_ATTRS]);
    return &row->edited;
}

void row_add_words(struct row *row, struct span words)
{
    if (words.len == 0)
        return;
    struct buf *text = edit(row);

    buf_separate(text, " ");
    buf_add(text, words);
    row->col[COL_ATTRS] = buf_span(text);
    attrs_index_words(&row->index, buf_span(text), text->len - words.len);
}

void row_remove(struct row *row, enum attr attr)
{
    struct attrs_index *index = &row->index;
    const uint32_t start = index->value[attr].at - (uint32_t)attr_keys[attr].len - 1,
                   next = index->value[attr].at + index->value[attr].len + 1;
    const size_t count = index->key_count--;

    index->has[attr] = false;
    for (size_t i = 0, kept = 0; i < count; i++) {
        const uint16_t other = index->keys[i];

        if (other == attr)
            continue;
        index->keys[kept++] = other;
        if (index->value[other].at > start)
            index->value[other].at -= next - start;
    }
    if (start == 0 && row->col[COL_ATTRS].ptr != row->edited.ptr) { /* no need for a copy */
        row->col[COL_ATTRS] = span_from(row->col[COL_ATTRS], next);
        return;
    }
    struct buf *text = edit(row);

    if (next >= text->len) {
        text->len = start - (start > 0);
    } else {
        memmove(text->ptr + start, text->ptr + next, text->len - next);
        text->len -= next - start;
    }
    row->col[COL_ATTRS] = buf_span(text);
}

/* Starts the key's word at the end, and gives room for its value. */
static ALWAYS_INLINE char *open_word(struct row *row, enum attr attr, size_t room)
{
    row_drop(row, attr);
    return attrs_open_with_room(edit(row), attr_keys[attr], room);
}

/* The value runs from `at` to the end. */
static inline void close_word(struct row *row, enum attr attr, size_t at, size_t len)
{
    row->edited.len = at + len;
    row->col[COL_ATTRS] = buf_span(&row->edited);
    attrs_index_value(&row->index, attr, at, len);
}

void row_put_escaped(struct row *row, enum attr attr, struct span escaped)
{
    span_copy(open_word(row, attr, escaped.len), escaped);
    close_word(row, attr, row->edited.len, escaped.len);
}

void row_put_bytes(struct row *row, enum attr attr, struct span bytes)
{
    open_word(row, attr, 0);
    const size_t at = row->edited.len;

    escape_add_word(&row->edited, bytes);
    close_word(row, attr, at, row->edited.len - at);
}

void row_set_number(struct row *row, enum attr attr, uint64_t value)
{
    char *digits = open_word(row, attr, DECIMAL_SIZE);
    const size_t len = (size_t)(write_decimal(digits, value) - digits);

    close_word(row, attr, row->edited.len, len);
}

void row_set_time(struct row *row, enum attr attr, moment when)
{
    struct moment_text text;

    row_set_attr(row, attr, moment_format(&text, when));
}

/* 0 for a name that this release does not know. */
static unsigned member_bit(struct span names, struct span name)
{
    for (unsigned bit = 1; names.len; bit <<= 1)
        if (span_equal(span_take_until(&names, ','), name))
            return bit;
    return 0;
}

static unsigned members_of(struct span list, struct span names)
{
    unsigned members = 0;

    while (list.len)
        members |= member_bit(names, span_take_until(&list, ','));
    return members;
}

/* Members that this release does not know are kept, after the others. */
static void set_members(struct row *row, enum attr attr, struct span names, unsigned members)
{
    struct buf list = {0};

    for (struct span rest = names; members; members >>= 1) {
        const struct span name = span_take_until(&rest, ',');

        if (members & 1) {
            buf_separate(&list, ",");
            buf_add(&list, name);
        }
    }
    for (struct span old = row_attr(row, attr); old.len;) {
        const struct span name = span_take_until(&old, ',');

        if (!member_bit(names, name)) {
            buf_separate(&list, ",");
            buf_add(&list, name);
        }
    }
    row_set_attr(row, attr, buf_span(&list));
    buf_free(&list);
}

unsigned row_assumptions(const struct row *row)
{
    return row_has(row, ATTR_ASSUMED) ? members_of(row_attr(row, ATTR_ASSUMED), SPAN(ASSUMPTIONS))
                                      : 0;
}

unsigned row_doubts(const struct row *row)
{
    return members_of(row_attr(row, ATTR_DOUBT), SPAN(DOUBTS));
}

void row_assume(struct row *row, unsigned assumptions)
{
    if (assumptions || row_has(row, ATTR_ASSUMED))
        set_members(row, ATTR_ASSUMED, SPAN(ASSUMPTIONS), row_assumptions(row) | assumptions);
}

void row_doubt(struct row *row, unsigned doubts)
{
    if (doubts)
        set_members(row, ATTR_DOUBT, SPAN(DOUBTS), row_doubts(row) | doubts);
}

void row_retract(struct row *row, enum assumption assumption)
{
    if (row_assumes(row, assumption))
        set_members(row, ATTR_ASSUMED, SPAN(ASSUMPTIONS),
                    row_assumptions(row) & ~(unsigned)assumption);
}

bool row_is_unjoined(const struct row *row)
{
    /* Saved streams of 1.1.0 lack the key. Their text is fixed, however today's is worded. */
    return row_has(row, ATTR_UNJOINED) ||
           span_is(row_attr(row, ATTR_ERROR),
                   "pieces%20of%20the%20message%20are%20missing%20or%20do%20not%20add%20up");
}
