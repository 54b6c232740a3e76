/* A byte buffer that grows, and is meant to be cleared and used again. All zeros is empty. */
#ifndef MQLOG_BASE_BUF_H
#define MQLOG_BASE_BUF_H

#include <stdarg.h>

#include "base/compiler.h"
#include "base/span.h"

struct buf {
    char *ptr;
    size_t len, capacity;
};

void buf_grow(struct buf *buf, size_t more);
void buf_free(struct buf *buf);

/* Returns room for `more` bytes at the end. The caller adds what it used to `len`. */
static inline char *buf_room(struct buf *buf, size_t more)
{
    if (buf->capacity - buf->len <= more)
        buf_grow(buf, more);
    return buf->ptr + buf->len;
}

static inline struct span buf_span(const struct buf *buf)
{
    return span_at(buf->ptr, buf->len);
}

/* Empties the buffer and returns it, so that a call can read f(buf_clear(&buffer)). */
static inline struct buf *buf_clear(struct buf *buf)
{
    buf->len = 0;
    return buf;
}

static inline void buf_add(struct buf *buf, struct span bytes)
{
    span_copy(buf_room(buf, bytes.len), bytes);
    buf->len += bytes.len;
}

static inline void buf_add_char(struct buf *buf, char c)
{
    *buf_room(buf, 1) = c;
    buf->len++;
}

static inline void buf_add_string(struct buf *buf, const char *string)
{
    buf_add(buf, span_of(string));
}

/* Replaces the content, and returns the copy. */
static inline struct span buf_set(struct buf *buf, struct span bytes)
{
    buf_add(buf_clear(buf), bytes);
    return buf_span(buf);
}

/* Adds `separator` unless the buffer is empty, for building a list. */
static inline void buf_separate(struct buf *buf, const char *separator)
{
    if (buf->len)
        buf_add_string(buf, separator);
}

/* The content with a NUL after it. */
const char *buf_string(struct buf *buf);

void buf_add_repeated(struct buf *buf, char c, size_t count);
void buf_add_padded(struct buf *buf, struct span text, size_t width);
void buf_add_u64(struct buf *buf, uint64_t value);
void buf_add_i64(struct buf *buf, int64_t value);
void buf_printf(struct buf *buf, const char *format, ...) PRINTF_LIKE(2, 3);
void buf_vprintf(struct buf *buf, const char *format, va_list args) PRINTF_LIKE(2, 0);

/* Writes up to DECIMAL_SIZE digits, and returns the end. */
enum { DECIMAL_SIZE = 20 };
char *write_decimal(char *to, uint64_t value);

#endif
