#include "base/lsn.h"

#include "base/buf.h"

/* Takes a number of 16 bits from `at`, and puts it at the low end of `sum`. NULL if there is none.
 */
static inline const char *take_word(const char *at, const char *end, uint64_t *sum)
{
    if (at == end || !is_digit(*at))
        return NULL;
    unsigned word = (unsigned)(*at++ - '0');

    for (; at < end && is_digit(*at); at++)
        if ((word = word * 10 + (unsigned)(*at - '0')) > UINT16_MAX)
            return NULL;
    *sum = *sum << 16 | word;
    return at;
}

static inline const char *take_next_word(const char *at, const char *end, uint64_t *sum)
{
    return at && at < end && *at == ':' ? take_word(at + 1, end, sum) : NULL;
}

bool lsn_take(struct span *text, uint64_t *pos)
{
    const struct span rest = span_skip_blanks(*text);

    if (rest.len == 0)
        return false;
    const bool bracketed = rest.ptr[0] == '<';
    const char *const end = rest.ptr + rest.len;
    uint64_t sum = 0;
    const char *at = take_word(rest.ptr + bracketed, end, &sum);

    at = take_next_word(at, end, &sum);
    at = take_next_word(at, end, &sum);
    at = take_next_word(at, end, &sum);
    if (!at || (bracketed && (at == end || *at++ != '>')))
        return false;
    *pos = sum;
    *text = span_at(at, (size_t)(end - at));
    return true;
}

struct span lsn_format(struct lsn_text *into, uint64_t pos)
{
    char *to = into->text;

    for (int shift = 48; shift >= 0; shift -= 16) {
        to = write_decimal(to, pos >> shift & UINT16_MAX);
        *to++ = shift ? ':' : '\0';
    }
    return span_at(into->text, (size_t)(to - into->text) - 1);
}

/* The overhead is inferred, so it is allowed for only once a step has shown it exactly. */
uint64_t lsn_missing(struct lsn_steps *steps, uint64_t pos, uint64_t size, uint64_t slack,
                     uint64_t next)
{
    if (next < pos || next - pos < size)
        return pos + size - next > LSN_PAGE_OVERHEAD + slack ? LSN_OVERLAP : 0;
    const uint64_t overhead = (next / LSN_PAGE_SIZE - pos / LSN_PAGE_SIZE) * LSN_PAGE_OVERHEAD;
    uint64_t excess = next - pos - size;

    steps->has_overhead |= overhead && excess == overhead;
    if (steps->has_overhead)
        excess -= excess < overhead ? excess : overhead;
    return excess >= LSN_SMALLEST_RECORD + slack ? excess : 0;
}
