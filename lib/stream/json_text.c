#include "stream/json_text.h"

#include <inttypes.h>

#include "base/unicode.h"

/* Above this, a parser that reads numbers as doubles would change them. */
#define LARGEST_EXACT (((uint64_t)1 << 53) - 1)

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

static void put_number(struct sink *out, struct span text)
{
    struct span rest = text;
    const bool is_negative = span_take(&rest, SPAN("-"));
    uint64_t whole;

    if (!span_take_u64(&rest, &whole) || whole > LARGEST_EXACT ||
        (rest.len &&
         (rest.len == 1 || rest.ptr[0] != '.' || !span_all(span_from(rest, 1), is_digit)))) {
        json_put_string(out, text);
        return;
    }
    buf_add_string(&out->pending, is_negative ? "-" : "");
    buf_add_u64(&out->pending, whole);
    buf_add(&out->pending, rest);
}

static void put_base64(struct sink *out, struct span bytes)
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

void json_put_value(struct sink *out, enum json_type type, struct span bytes)
{
    if (type == JSON_BASE64)
        put_base64(out, bytes);
    else if (type == JSON_NUMBER)
        put_number(out, bytes);
    else
        json_put_string(out, bytes);
}

void json_put_member(struct sink *out, struct span name, enum json_type type, struct span bytes)
{
    if (type != JSON_BASE64 && !utf8_is_valid(bytes))
        type = JSON_BASE64;
    json_put_string(out, name);
    out->pending.len--; /* the closing quote */
    buf_add_string(&out->pending, type == JSON_BASE64 ? IN_BASE64 "\":" : "\":");
    if (bytes.len)
        json_put_value(out, type, bytes);
    else
        buf_add_string(&out->pending, "null");
}
