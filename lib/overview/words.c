#include "overview/words.h"

#include <inttypes.h>

#include "base/notice.h"
#include "base/zone.h"

void say_count(struct buf *out, uint64_t count, const char *noun)
{
    buf_printf(out, "%" PRIu64 " %s%s", count, noun, plural(count));
}

void say_count_were(struct buf *out, uint64_t count, const char *noun)
{
    say_count(out, count, noun);
    buf_add_string(out, count == 1 ? " was" : " were");
}

void say_length(struct buf *out, int64_t length)
{
    if (length < MINUTE) {
        seconds_add(out, length, length < 10 * SECOND && length % SECOND ? 3 : 0);
        buf_add_string(out, " s");
        return;
    }
    const bool is_hours = length >= HOUR;
    const int64_t units = length / (is_hours ? MINUTE : SECOND);

    buf_printf(out, "%" PRId64 " %s", units / 60, is_hours ? "h" : "min");
    if (units % 60)
        buf_printf(out, " %" PRId64 " %s", units % 60, is_hours ? "min" : "s");
}

void say_usual(struct buf *out, int64_t length)
{
    buf_add_string(out, ", where the usual is ");
    if (length < SECOND)
        buf_add_string(out, "under a second");
    else
        say_length(out, length);
}

void say_bytes(struct buf *out, uint64_t bytes)
{
    const char *prefix = "KMGT";

    if (bytes < 1024) {
        say_count(out, bytes, "byte");
        return;
    }
    for (; bytes >= MIB && prefix[1]; bytes /= 1024)
        prefix++;
    buf_printf(out, "%" PRIu64 ".%" PRIu64 " %ciB", bytes / 1024, bytes % 1024 * 10 / 1024,
               *prefix);
}

void say_time(struct buf *out, moment when, moment known)
{
    struct zone_text text, known_text;
    const struct span whole = zone_format(&text, when);

    if (known == NO_MOMENT || !span_starts(zone_format(&known_text, known), span_first(whole, 10)))
        buf_printf(out, "%.10s ", whole.ptr);
    buf_add(out, span_part(whole, 11, 8));
}

void say_word(struct buf *out, struct span value)
{
    while (value.len) {
        if (span_take(&value, SPAN("%20"))) {
            buf_add_char(out, ' ');
        } else {
            buf_add_char(out, value.ptr[0]);
            value = span_from(value, 1);
        }
    }
}
