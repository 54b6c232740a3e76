#include "stream/attrs.h"

#include "stream/escape.h"

#define AS_SPAN(name, text) SPAN_INIT(text),
const struct span attr_keys[ATTR_COUNT] = {ATTR_KEYS(AS_SPAN)};

/* Keys are looked up by their first three characters, which every listed key has. */
enum { PREFIX = 3, LOOKUP_SIZE = 2048 * (1 + ATTR_COUNT / 256) };

static inline size_t lookup_slot(struct span text)
{
    return ((size_t)span_byte(text, 0) * 81 + (size_t)span_byte(text, 1) * 9 + span_byte(text, 2)) %
           LOOKUP_SIZE;
}

/* It has each key's number plus one, in the key's slot or after it. */
static const uint16_t *lookup_table(void)
{
    static uint16_t table[LOOKUP_SIZE + ATTR_COUNT];
    static size_t filled;

    for (; filled < ATTR_COUNT; filled++) {
        size_t slot = lookup_slot(attr_keys[filled]);

        while (table[slot])
            slot++;
        table[slot] = (uint16_t)(filled + 1);
    }
    return table;
}

/* The listed key that `text` starts with, if a "=" follows it; otherwise ATTR_COUNT. */
static ALWAYS_INLINE enum attr key_at_start(const uint16_t *table, struct span text)
{
    if (text.len <= PREFIX)
        return ATTR_COUNT;
    for (const uint16_t *slot = table + lookup_slot(text); *slot; slot++) {
        const struct span key = attr_keys[*slot - 1];

        if (text.len > key.len && text.ptr[key.len] == '=' && span_starts(text, key))
            return (enum attr)(*slot - 1);
    }
    return ATTR_COUNT;
}

enum attr attr_named(struct span key)
{
    size_t attr = 0;

    while (attr < ATTR_COUNT && !span_equal(attr_keys[attr], key))
        attr++;
    return (enum attr)attr;
}

void attrs_index_words(struct attrs_index *index, struct span attrs, size_t from)
{
    const uint16_t *table = lookup_table();

    for (size_t at = from; at < attrs.len;) {
        const char *start = attrs.ptr + at, *blank = memchr(start, ' ', attrs.len - at);
        const size_t end = blank ? (size_t)(blank - attrs.ptr) : attrs.len;
        const enum attr attr = key_at_start(table, span_at(start, end - at));

        if (attr != ATTR_COUNT && !index->has[attr]) {
            at += attr_keys[attr].len + 1;
            attrs_index_value(index, attr, at, end - at);
        }
        at = end + 1;
    }
}

bool attrs_next(struct span *attrs, struct span *key, struct span *value)
{
    if (attrs->len == 0)
        return false;
    *value = span_take_until(attrs, ' ');
    *key = span_take_until(value, '=');
    return true;
}

struct span attrs_find(struct span attrs, struct span key)
{
    for (struct span name, value; attrs_next(&attrs, &name, &value);)
        if (span_equal(name, key))
            return value;
    return NO_SPAN;
}

struct span key_without_use(struct span key, unsigned *use)
{
    enum { MOST_DIGITS = 4 };
    size_t at = key.len;

    while (at > 0 && key.len - at < MOST_DIGITS && is_digit(key.ptr[at - 1]))
        at--;
    *use = (unsigned)span_u64_or(span_from(key, at), 0);
    if (*use > 1 && at > 1 && key.ptr[at - 1] == '.' && key.ptr[at] != '0')
        return span_first(key, at - 1);
    *use = 1;
    return key;
}

void attrs_add_bytes(struct buf *out, enum attr attr, struct span bytes)
{
    if (bytes.len) {
        attrs_open(out, attr_keys[attr]);
        escape_add_word(out, bytes);
    }
}

void attrs_add_escaped(struct buf *out, enum attr attr, struct span value)
{
    if (value.len) {
        attrs_open(out, attr_keys[attr]);
        buf_add(out, value);
    }
}
