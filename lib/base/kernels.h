/*
 * The loops that touch every byte. Each has a portable form, and may have vector twins that
 * give the same bytes. kernels() is the one place that chooses; MQLOG_PORTABLE=1 in the
 * environment makes it choose the portable set.
 */
#ifndef MQLOG_BASE_KERNELS_H
#define MQLOG_BASE_KERNELS_H

#include "base/span.h"

/* Output buffers need this many spare bytes: a kernel may write past the end of its result. */
enum { KERNEL_SLACK = 32 };

/*
 * A full hex line of a dump, from its first digit: 16 pairs with a blank after each. Where there
 * is a gutter, three more blanks and 16 characters follow.
 */
enum { HEX_LINE_BYTES = 16, HEX_LINE_PAIRS = 48, HEX_LINE_GUTTER = 51, HEX_LINE_WHOLE = 67 };

struct kernels {
    /*
     * Decodes up to `count` full hex lines with gutters, `stride` bytes apart. Stops before one
     * that is malformed or has a newline in its gutter, or, with `compare`, before one whose gutter
     * does not show a letter or digit that its bytes hold. Returns the lines done.
     */
    size_t (*hex_lines)(char *to, const char *from, size_t stride, size_t count, bool compare);

    /*
     * Copies lines with "0" for every digit and capital A to F, up to the first that starts with a
     * digit or "LO". Returns their length, or NOT_FOUND if `text` ends first.
     */
    size_t (*mask_record)(char *to, struct span text);

    /* The stream's %XX escape. `to` has room for three times the bytes. Returns its length. */
    size_t (*escape)(char *to, struct span bytes);

    /* Undoes it. Returns the length, or NOT_FOUND where a % lacks its two digits. */
    size_t (*unescape)(char *to, struct span text);

    size_t (*count)(struct span text, char c);

    /* Stores the offsets of up to `most` occurrences of `c`, and returns how many it stored. */
    size_t (*locate)(struct span text, char c, uint32_t *offsets, size_t most);
};

const struct kernels *kernels(void);

extern const struct kernels portable_kernels;

/* NULL where this build or this processor has none. */
const struct kernels *avx2_kernels(void);
const struct kernels *ssse3_kernels(void);

#endif
