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

    /*
     * Undoes it, taking from `text` until that is empty or `most` bytes are made. Returns their
     * number, or NOT_FOUND where a % lacks its two digits.
     */
    size_t (*unescape)(char *to, struct span *text, size_t most);

    size_t (*count)(struct span text, char c);

    /*
     * Cuts the text at each `separator`, into at most `most` parts, and returns their number. The
     * last has all the rest. A part that is only "-" comes out empty. The text must not be empty.
     */
    size_t (*split)(struct span text, char separator, struct span *parts, size_t most);
};

static inline struct span part_between(const char *start, const char *end)
{
    const size_t len = (size_t)(end - start);

    return span_at(start, len == 1 && *start == '-' ? 0 : len);
}

const struct kernels *kernels(void);

extern const struct kernels portable_kernels;

/* NULL where this build or this processor has none. */
const struct kernels *avx2_kernels(void);
const struct kernels *ssse3_kernels(void);

#endif
