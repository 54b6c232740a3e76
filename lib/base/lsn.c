#include "base/lsn.h"

#include "base/buf.h"

/* Takes a 16-bit number from `at`, and shifts it into `sum`. NULL if there is none. */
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

/*
 * A step that leaves no room for a record shows the overhead. One that differs from what is known
 * must be shown twice. Returns the bytes that an earlier step is now shown to have lacked.
 */
static uint64_t learn_from_short_step(struct page_overhead *paging, uint64_t per_page)
{
    const uint64_t lacking = per_page == paging->overhead ? 0 : paging->unproved;

    if (!paging->is_known || (per_page && per_page == paging->rival))
        paging->overhead = per_page;
    paging->is_sure |= paging->is_known && per_page == paging->overhead;
    paging->rival = per_page;
    paging->unproved = 0;
    paging->is_known = true;
    return lacking;
}

/* A dump may start with a long message. Its step counts only once a second step agrees. */
static void learn_from_long_step(struct page_overhead *paging, uint64_t per_page, uint64_t excess)
{
    if (paging->unproved && per_page == paging->overhead) {
        paging->unproved = 0;
        paging->is_known = paging->is_sure = true;
    } else if (!paging->is_known && !paging->unproved && per_page < LSN_SMALLEST_RECORD) {
        paging->overhead = per_page;
        paging->unproved = excess;
    }
}

uint64_t lsn_missing(struct page_overhead *paging, uint64_t pos, uint64_t size, uint64_t slack,
                     uint64_t next)
{
    if (next < pos || next - pos < size)
        return pos + size - next > LSN_PAGE_OVERHEAD + slack ? LSN_OVERLAP : 0;
    const uint64_t pages = next / LSN_PAGE_SIZE - pos / LSN_PAGE_SIZE, excess = next - pos - size;

    /* The usual overhead is believed at once, unless this log has shown what its own is. */
    if (pages && excess == pages * LSN_PAGE_OVERHEAD && !paging->unproved && !paging->is_sure)
        *paging = (struct page_overhead){.overhead = LSN_PAGE_OVERHEAD, .is_known = true};
    else if (pages && excess % pages == 0 && excess < LSN_SMALLEST_RECORD)
        return learn_from_short_step(paging, excess / pages);
    else if (pages && excess % pages == 0 && slack == 0)
        learn_from_long_step(paging, excess / pages, excess);
    const uint64_t overhead = pages * paging->overhead;

    return excess >= overhead + LSN_SMALLEST_RECORD + slack ? excess - overhead : 0;
}
