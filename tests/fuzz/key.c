/* The value of -k on the first line, and then a payload, which is also searched for json:ref. */
#include "base/map.h"
#include "mq/business_key.h"
#include "mq/key_pattern.h"
#include "stream/escape.h"
#include "target.h"

static void find(struct key_finder *finder, const struct row *row)
{
    struct span set = key_find(finder, row);
    struct buf bytes = {0}, again = {0};
    struct map seen = {0};

    REQUIRE((set.len > 0) == (finder->result == KEY_FOUND || finder->result == KEY_INCOMPLETE));
    for (struct span escaped; key_set_next(&set, &escaped);) {
        const struct span key = unescape_into(&bytes, escaped);

        key_escape_add(buf_clear(&again), key);
        REQUIRE(key.len <= KEY_SIZE_LIMIT && span_equal(key, key_trim(key)) &&
                span_equal(escaped, buf_span(&again)) && !map_find(&seen, key));
        map_add(&seen, key, 0);
    }
    REQUIRE(set.len == 0);
    buf_free(&bytes);
    buf_free(&again);
    map_free(&seen);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct span payload = span_at(data, size);
    const struct span line = span_take_until(&payload, '\n');
    struct key_finder finder = {0};
    struct buf body = {0};
    struct number_text length;
    struct row row = {0};
    char spec[64];

    if (key_pattern_translate(line, &body) == PATTERN_POSIX)
        REQUIRE(span_equal(line, buf_span(&body)));
    /* The expression is fixed, since libc can take any time over a wild one. */
    span_store(spec, sizeof spec, span_starts(line, SPAN("re:")) ? SPAN("re:REF=([^;]*)") : line);
    if (key_finder_open(&finder, spec) && key_finder_open(&finder, "json:ref")) {
        escape_add(buf_clear(&body), payload);
        row.col[COL_BODY] = buf_span(&body);
        row.col[COL_LENGTH] = number_format(&length, payload.len);
        row_set_words(&row, SPAN("encoding=546 ccsid=1208 prop.usr.ref=A prop.usr.ref.2=B"));
        find(&finder, &row);
        row.col[COL_TEXT] = SPAN("translated");
        row_set_words(&row, SPAN("encoding=785 ccsid=500"));
        find(&finder, &row);
    }
    key_finder_free(&finder);
    row_free(&row);
    buf_free(&body);
    return 0;
}
