#include "show/json_text.h"

#include <inttypes.h>

#include "base/unicode.h"
#include "show/payload.h"

static bool needs_no_escape(char c)
{
    return c >= ' ' && c <= '~' && c != '"' && c != '\\';
}

static void add_character(struct buf *out, uint32_t code)
{
    static const char specials[] = "\"\\\n\r\t", letters[] = "\"\\nrt";
    const size_t which = code < 0x80 ? span_index(span_of(specials), (char)code) : NOT_FOUND;

    if (which != NOT_FOUND) {
        buf_add_char(out, '\\');
        buf_add_char(out, letters[which]);
    } else if (acts_on_display(code)) {
        buf_printf(out, "\\u%04" PRIx32, code);
    } else {
        utf8_add(out, code);
    }
}

void json_put_string(struct sink *out, struct span text)
{
    buf_add_char(&out->pending, '"');
    for (size_t len; text.len; text = span_from(text, len)) {
        uint32_t code;

        for (len = 0; len < text.len && needs_no_escape(text.ptr[len]);)
            len++;
        if (len) {
            sink_write(out, span_first(text, len));
        } else {
            len = utf8_read(text, &code);
            add_character(&out->pending, code);
            sink_settle(out);
        }
    }
    buf_add_char(&out->pending, '"');
}

void json_put_base64(struct sink *out, struct span bytes)
{
    static const char alphabet[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

    buf_add_char(&out->pending, '"');
    for (; bytes.len; bytes = span_from(bytes, 3)) {
        char *to = buf_room(&out->pending, 4);
        uint32_t bits = 0;

        for (size_t i = 0; i < 3; i++)
            bits = bits << 8 | (i < bytes.len ? span_byte(bytes, i) : 0U);
        for (size_t i = 0; i < 4; i++)
            to[i] = (char)(i <= bytes.len ? alphabet[bits >> (18 - 6 * i) & 63] : '=');
        out->pending.len += 4;
        sink_settle(out);
    }
    buf_add_char(&out->pending, '"');
}
