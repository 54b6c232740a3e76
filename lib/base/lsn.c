#include "base/lsn.h"

#include "base/buf.h"

bool lsn_take(struct span *text, uint64_t *pos)
{
    struct span rest = span_skip_blanks(*text);
    const bool bracketed = span_take(&rest, SPAN("<"));
    const char *at = rest.ptr, *const end = rest.len ? at + rest.len : at;
    uint64_t sum = 0;

    for (int i = 0; i < 4; i++) {
        if ((i > 0 && (at == end || *at++ != ':')) || at == end || !is_digit(*at))
            return false;
        uint32_t word = 0;

        while (at < end && is_digit(*at) && word <= UINT16_MAX)
            word = word * 10 + (uint32_t)(*at++ - '0');
        if (word > UINT16_MAX)
            return false;
        sum = sum << 16 | word;
    }
    rest = span_at(at, (size_t)(end - at));
    if (bracketed && !span_take(&rest, SPAN(">")))
        return false;
    *pos = sum;
    *text = rest;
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
