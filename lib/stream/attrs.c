#include "stream/attrs.h"

#include "stream/escape.h"

#define AS_SPAN(name, text) SPAN_INIT(text),
const struct span attr_keys[ATTR_COUNT] = {ATTR_KEYS(AS_SPAN)};

/* Keys are looked up by their first three characters, which every listed key has. */
enum { PREFIX = 3, LOOKUP_SIZE = 2048 * (1 + ATTR_COUNT / 256) };

static uint16_t lookup[LOOKUP_SIZE]; /* each key's number plus one, in its slot or after it */

static size_t lookup_slot(struct span text)
{
    return ((size_t)span_byte(text, 0) * 961 + (size_t)span_byte(text, 1) * 31 +
            span_byte(text, 2)) %
           LOOKUP_SIZE;
}

static void fill_lookup(void)
{
    for (size_t attr = 0; attr < ATTR_COUNT; attr++) {
        size_t slot = lookup_slot(attr_keys[attr]);

        while (lookup[slot])
            slot = (slot + 1) % LOOKUP_SIZE;
        lookup[slot] = (uint16_t)(attr + 1);
    }
}

enum attr attr_named(struct span text)
{
    static bool is_filled;

    if (!is_filled) {
        fill_lookup();
        is_filled = true;
    }
    if (text.len < PREFIX)
        return ATTR_COUNT;
    for (size_t slot = lookup_slot(text); lookup[slot]; slot = (slot + 1) % LOOKUP_SIZE) {
        const struct span key = attr_keys[lookup[slot] - 1];

        if ((text.len == key.len || (text.len > key.len && text.ptr[key.len] == '=')) &&
            memcmp(text.ptr, key.ptr, key.len) == 0)
            return (enum attr)(lookup[slot] - 1);
    }
    return ATTR_COUNT;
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
