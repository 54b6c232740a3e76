#include "stream/escape.h"

#include "base/hex.h"
#include "base/kernels.h"
#include "base/unicode.h"

enum { BLOCK = 32 * 1024 };

void escape_add(struct buf *out, struct span bytes)
{
    char *to = buf_room(out, 3 * bytes.len + KERNEL_SLACK);

    out->len += kernels()->escape(to, bytes);
}

void escape_add_word(struct buf *out, struct span bytes)
{
    size_t plain = 0;

    /* Most values are short names, which are done sooner than a kernel is called. */
    while (plain < bytes.len && bytes.ptr[plain] > '%' && bytes.ptr[plain] <= 'z' &&
           bytes.ptr[plain] != '\\')
        plain++;
    buf_add(out, span_first(bytes, plain));
    if (plain == bytes.len)
        return;
    bytes = span_from(bytes, plain);
    for (size_t space; (space = span_index(bytes, ' ')) != NOT_FOUND;) {
        escape_add(out, span_first(bytes, space));
        buf_add(out, SPAN("%20"));
        bytes = span_from(bytes, space + 1);
    }
    escape_add(out, bytes);
}

/* How much to take as one block without cutting a UTF-8 character in two. */
static size_t next_block(struct span bytes)
{
    if (bytes.len <= BLOCK)
        return bytes.len;
    for (size_t back = 0; back < 4; back++)
        if (!utf8_is_continuation(bytes.ptr[BLOCK - back]))
            return BLOCK - back;
    return BLOCK;
}

void escape_write(struct sink *sink, struct span bytes)
{
    while (bytes.len) {
        const size_t len = next_block(bytes);

        sink_settle(sink);
        escape_add(&sink->pending, span_first(bytes, len));
        bytes = span_from(bytes, len);
    }
}

bool unescape_take(struct buf *out, struct span *text, size_t most)
{
    const size_t start = out->len;

    while (text->len && most) {
        const size_t block = smaller(smaller(text->len, most), BLOCK);
        const size_t len = kernels()->unescape(buf_room(out, block + KERNEL_SLACK), text, block);

        if (len == NOT_FOUND) {
            out->len = start;
            return false;
        }
        out->len += len;
        most -= len;
    }
    return true;
}

bool unescape_add(struct buf *out, struct span text)
{
    return unescape_take(out, &text, SIZE_MAX);
}

struct span unescape_into(struct buf *out, struct span text)
{
    if (!unescape_add(buf_clear(out), text))
        buf_add(out, text);
    return buf_span(out);
}

size_t unescaped_length(struct span text)
{
    return text.len - smaller(text.len, 2 * kernels()->count(text, '%'));
}
