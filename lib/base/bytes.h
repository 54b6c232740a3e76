/* Integers from bytes and back, in a named order. The caller has checked that they are there. */
#ifndef MQLOG_BASE_BYTES_H
#define MQLOG_BASE_BYTES_H

#include "base/span.h"

enum byte_order { ORDER_UNKNOWN, ORDER_BIG, ORDER_LITTLE };

static inline uint16_t read_u16(struct span s, size_t at, enum byte_order order)
{
    const uint8_t *p = (const uint8_t *)s.ptr + at;

    return (uint16_t)(order == ORDER_BIG ? p[0] << 8 | p[1] : p[1] << 8 | p[0]);
}

/* Written out in this form, which compilers turn into one load. */
static inline uint32_t read_u32(struct span s, size_t at, enum byte_order order)
{
    const uint8_t *p = (const uint8_t *)s.ptr + at;
    const uint32_t a = p[0], b = p[1], c = p[2], d = p[3];

    return order == ORDER_BIG ? a << 24 | b << 16 | c << 8 | d : d << 24 | c << 16 | b << 8 | a;
}

static inline uint64_t read_u64(struct span s, size_t at, enum byte_order order)
{
    const uint64_t first = read_u32(s, at, order), second = read_u32(s, at + 4, order);

    return order == ORDER_BIG ? first << 32 | second : second << 32 | first;
}

static inline int32_t read_i32(struct span s, size_t at, enum byte_order order)
{
    return (int32_t)read_u32(s, at, order);
}

static inline void write_u32(char *to, uint32_t value, enum byte_order order)
{
    for (unsigned i = 0; i < 4; i++)
        to[order == ORDER_BIG ? 3 - i : i] = (char)(value >> 8 * i & 0xFF);
}

/* Tells the byte order from a 32-bit field that is known to hold 1 to 255, such as a version. */
static inline enum byte_order order_of_small_number(struct span s, size_t at)
{
    if (s.len < at + 4)
        return ORDER_UNKNOWN;
    if (read_u32(s, at, ORDER_BIG) - 1 < 255)
        return ORDER_BIG;
    return read_u32(s, at, ORDER_LITTLE) - 1 < 255 ? ORDER_LITTLE : ORDER_UNKNOWN;
}

static inline size_t round_up_to_4(size_t size)
{
    return (size + 3) & ~(size_t)3;
}

#endif
