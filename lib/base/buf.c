#include "base/buf.h"

#include <stdio.h>

#include "base/memory.h"

void buf_grow(struct buf *buf, size_t more)
{
    const size_t needed = more < SIZE_MAX / 2 - buf->len ? buf->len + more + 1 : SIZE_MAX / 2;
    /* Doubling a large buffer would waste address space, which ulimit -v counts. */
    const size_t roomy = buf->capacity + smaller(buf->capacity + 64, 32 * MIB);
    const size_t capacity = needed > roomy ? needed : roomy;

    buf->ptr = memory_resize(buf->ptr, capacity);
    buf->capacity = capacity;
}

void buf_free(struct buf *buf)
{
    free(buf->ptr);
    *buf = (struct buf){0};
}

const char *buf_string(struct buf *buf)
{
    *buf_room(buf, 0) = '\0';
    return buf->ptr;
}

void buf_add_repeated(struct buf *buf, char c, size_t count)
{
    memset(buf_room(buf, count), c, count);
    buf->len += count;
}

void buf_add_padded(struct buf *buf, struct span text, size_t width)
{
    buf_add(buf, text);
    buf_add_repeated(buf, ' ', width - smaller(text.len, width));
}

/* The last `count` digits, one or two, of a number below 100. */
static inline char *write_pair(char *to, unsigned value, size_t count)
{
    static const char pairs[] =
        "000102030405060708091011121314151617181920212223242526272829303132333435363738394041424344"
        "454647484950515253545556575859606162636465666768697071727374757677787980818283848586878889"
        "90919293949596979899";

    memcpy(to, pairs + 2 * ((size_t)value + 1) - count, count);
    return to + count;
}

static inline char *write_four_digits(char *to, unsigned value)
{
    return write_pair(write_pair(to, value / 100, 2), value % 100, 2);
}

static inline char *write_up_to_four_digits(char *to, unsigned value)
{
    if (value < 100)
        return value < 10 ? write_pair(to, value, 1) : write_pair(to, value, 2);
    return value < 1000 ? write_pair(write_pair(to, value / 100, 1), value % 100, 2)
                        : write_four_digits(to, value);
}

char *write_decimal(char *to, uint64_t value)
{
    unsigned groups[4];
    size_t count = 0;

    for (; value >= 10000; value /= 10000)
        groups[count++] = (unsigned)(value % 10000);
    to = write_up_to_four_digits(to, (unsigned)value);
    while (count)
        to = write_four_digits(to, groups[--count]);
    return to;
}

void buf_add_u64(struct buf *buf, uint64_t value)
{
    const char *end = write_decimal(buf_room(buf, DECIMAL_SIZE), value);

    buf->len = (size_t)(end - buf->ptr);
}

void buf_add_i64(struct buf *buf, int64_t value)
{
    if (value < 0)
        buf_add_char(buf, '-');
    buf_add_u64(buf, value < 0 ? 0 - (uint64_t)value : (uint64_t)value);
}

void buf_vprintf(struct buf *buf, const char *format, va_list args)
{
    enum { USUAL = 256 };
    va_list again;

    va_copy(again, args);
    const int len = vsnprintf(buf_room(buf, USUAL), USUAL, format, args);

    if (len >= USUAL)
        vsnprintf(buf_room(buf, (size_t)len), (size_t)len + 1, format, again);
    if (len > 0)
        buf->len += (size_t)len;
    va_end(again);
}

void buf_printf(struct buf *buf, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    buf_vprintf(buf, format, args);
    va_end(args);
}
