/* The setters of a row's `attrs`, which keep its index true. They are declared in stream/row.h. */
#include "stream/escape.h"
#include "stream/row.h"

/* In the order of their bits. */
#define ASSUMPTIONS "order,compaction,puttime,gap,version,layout"
#define DOUBTS "lossy,squeezed,unclosed,uneven,unterminated,properties,descriptor"

static void index_value(struct row *row, enum attr attr, size_t at, size_t len)
{
    row->keys[row->key_count++] = (uint16_t)attr;
    row->has_key[attr] = true;
    row->value_at[attr] = (uint32_t)at;
    row->value_len[attr] = (uint32_t)len;
}

/* Of a key that is repeated, the first counts. */
static void index_words(struct row *row, size_t from)
{
    const struct span attrs = row->col[COL_ATTRS];

    for (size_t at = from; at < attrs.len;) {
        const struct span word = span_part(attrs, at, span_index(span_from(attrs, at), ' '));
        const enum attr attr = attr_named(word);

        if (attr != ATTR_COUNT && !row_has(row, attr) && word.len > attr_keys[attr].len)
            index_value(row, attr, at + attr_keys[attr].len + 1,
                        word.len - attr_keys[attr].len - 1);
        at += word.len + 1;
    }
}

void row_set_words(struct row *row, struct span words)
{
    row->col[COL_ATTRS] = words;
    memset(row->has_key, 0, sizeof row->has_key);
    row->key_count = 0;
    index_words(row, 0);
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
    index_words(row, text->len - words.len);
}

void row_drop(struct row *row, enum attr attr)
{
    if (!row_has(row, attr))
        return;
    const uint32_t start = row->value_at[attr] - (uint32_t)attr_keys[attr].len - 1,
                   next = row->value_at[attr] + row->value_len[attr] + 1;
    size_t kept = 0;

    row->has_key[attr] = false;
    for (size_t i = 0; i < row->key_count; i++) {
        const uint16_t other = row->keys[i];

        row->value_at[other] -= row->value_at[other] > start ? next - start : 0;
        if (other != attr)
            row->keys[kept++] = other;
    }
    row->key_count = kept;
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

/* Starts the key's word at the end. The caller adds the value, and calls close_word. */
static inline struct buf *open_word(struct row *row, enum attr attr)
{
    if (row_has(row, attr))
        row_drop(row, attr);
    attrs_open(edit(row), attr_keys[attr]);
    row->value_at[attr] = (uint32_t)row->edited.len;
    return &row->edited;
}

static void close_word(struct row *row, enum attr attr)
{
    index_value(row, attr, row->value_at[attr], row->edited.len - row->value_at[attr]);
    row->col[COL_ATTRS] = buf_span(&row->edited);
}

static void set_text(struct row *row, enum attr attr, struct span value,
                     void (*add)(struct buf *, struct span))
{
    if (value.len == 0) {
        row_drop(row, attr);
        return;
    }
    add(open_word(row, attr), value);
    close_word(row, attr);
}

void row_set_attr(struct row *row, enum attr attr, struct span escaped)
{
    set_text(row, attr, escaped, buf_add);
}

void row_set_attr_bytes(struct row *row, enum attr attr, struct span bytes)
{
    set_text(row, attr, bytes, escape_add_word);
}

void row_set_number(struct row *row, enum attr attr, uint64_t value)
{
    buf_add_u64(open_word(row, attr), value);
    close_word(row, attr);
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
    return members_of(row_attr(row, ATTR_ASSUMED), SPAN(ASSUMPTIONS));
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
