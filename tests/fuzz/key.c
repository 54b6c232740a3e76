/* The value of -k on the first line, and then a payload. */
#include "mq/business_key.h"
#include "stream/escape.h"
#include "target.h"

static void find(struct key_finder *finder, const struct row *row)
{
    const struct span key = key_find(finder, row);

    REQUIRE((key.len > 0) == (finder->result == KEY_FOUND) && key.len <= KEY_SIZE_LIMIT &&
            span_equal(key, key_trim(key)));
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

    /* The expression is fixed, since libc can take any time over a wild one. */
    span_store(spec, sizeof spec, span_starts(line, SPAN("re:")) ? SPAN("re:REF=([^;]*)") : line);
    if (key_finder_open(&finder, spec)) {
        escape_add(&body, payload);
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
