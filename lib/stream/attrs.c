#include "stream/attrs.h"

#include "stream/escape.h"

#define AS_SPAN(name, text) SPAN_INIT(text),
const struct span attr_keys[ATTR_COUNT] = {ATTR_KEYS(AS_SPAN)};

static const char *const assumption_names[] = {"order", "compaction", "puttime", "gap"};

enum { LOOKUP_SIZE = 1024 };

static size_t lookup_slot(struct span key)
{
    return (key.len * 149 + (size_t)span_byte(key, 0) * 31 + span_byte(key, key.len - 1)) %
           LOOKUP_SIZE;
}

enum attr attr_named(struct span key)
{
    static uint8_t lookup[LOOKUP_SIZE]; /* each key's number plus one, in its slot or after it */
    static bool filled;

    for (size_t attr = 0; !filled && attr < ATTR_COUNT; attr++) {
        size_t slot = lookup_slot(attr_keys[attr]);

        while (lookup[slot])
            slot = (slot + 1) % LOOKUP_SIZE;
        lookup[slot] = (uint8_t)(attr + 1);
    }
    filled = true;
    if (key.len == 0)
        return ATTR_COUNT;
    for (size_t slot = lookup_slot(key); lookup[slot]; slot = (slot + 1) % LOOKUP_SIZE)
        if (span_equal(key, attr_keys[lookup[slot] - 1]))
            return (enum attr)(lookup[slot] - 1);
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

void attrs_add_except(struct buf *out, struct span attrs, attr_set dropped)
{
    while (attrs.len) {
        const struct span word = span_take_until(&attrs, ' ');
        const enum attr attr = attr_named(span_first(word, span_index(word, '=')));

        if (word.len && (attr == ATTR_COUNT || !(dropped & ATTR_BIT(attr)))) {
            buf_separate(out, " ");
            buf_add(out, word);
        }
    }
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

void attrs_add_time(struct buf *out, enum attr attr, moment when)
{
    struct moment_text text;

    attrs_add_escaped(out, attr, moment_format(&text, when));
}

void attrs_add_number(struct buf *out, enum attr attr, uint64_t value)
{
    attrs_open(out, attr_keys[attr]);
    buf_add_u64(out, value);
}

unsigned assumed_parse(struct span list)
{
    unsigned assumptions = 0;

    while (list.len) {
        const struct span name = span_take_until(&list, ',');

        for (size_t i = 0; i < COUNT_OF(assumption_names); i++)
            if (span_is(name, assumption_names[i]))
                assumptions |= 1U << i;
    }
    return assumptions;
}

void attrs_add_assumed(struct buf *out, unsigned assumptions)
{
    if (assumptions == 0)
        return;
    attrs_open(out, attr_keys[ATTR_ASSUMED]);
    for (size_t i = 0; i < COUNT_OF(assumption_names); i++) {
        if (assumptions >> i & 1) {
            buf_add_string(out, assumption_names[i]);
            buf_add_char(out, ',');
        }
    }
    out->len--;
}
