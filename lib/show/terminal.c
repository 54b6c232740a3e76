#include "show/terminal.h"

#include <inttypes.h>

#include "base/hex.h"
#include "base/unicode.h"
#include "mq/codepage.h"
#include "mq/shown_message.h"

enum { BYTES_PER_LINE = 16, BYTES_PER_GROUP = 4, HEX_WIDTH = 37 };

static bool is_printable(char c)
{
    return c >= ' ' && c <= '~';
}

/* Writes the first character, or all the printable ASCII that comes first. Returns the width. */
static size_t put_some(struct sink *out, struct span *bytes)
{
    size_t len = 0;
    uint32_t code;

    while (len < bytes->len && is_printable(bytes->ptr[len]))
        len++;
    size_t width = len ? len : 1;

    if (len || ((len = utf8_read(*bytes, &code)) != 0 && !acts_on_display(code))) {
        sink_write(out, span_first(*bytes, len));
    } else {
        const size_t start = out->pending.len;

        if (len > 1)
            buf_printf(&out->pending, "<U+%04" PRIX32 ">", code);
        else
            buf_printf(&out->pending, "<%02X>", (unsigned)span_byte(*bytes, 0));
        width = out->pending.len - start;
    }
    *bytes = span_from(*bytes, len ? len : 1);
    sink_settle(out);
    return width;
}

size_t terminal_put(struct sink *out, struct span bytes)
{
    size_t width = 0;

    while (bytes.len)
        width += put_some(out, &bytes);
    return width;
}

static bool take_line_end(struct span *text)
{
    return span_take(text, SPAN("\n")) || span_take(text, SPAN("\r\n")) ||
           span_take(text, SPAN("\xC2\x85"));
}

void terminal_put_lines(struct sink *out, struct span text)
{
    while (text.len) {
        sink_write(out, SPAN("  "));
        while (text.len && !take_line_end(&text)) {
            if (span_take(&text, SPAN("\t")))
                sink_write(out, SPAN("\t"));
            else
                put_some(out, &text);
        }
        sink_write(out, SPAN("\n"));
    }
}

void terminal_put_hex(struct sink *out, struct span bytes, bool is_ebcdic)
{
    struct buf *text = &out->pending;

    for (size_t at = 0; at < bytes.len; at += BYTES_PER_LINE) {
        const struct span line = span_part(bytes, at, BYTES_PER_LINE);

        buf_printf(text, "  %08zx  ", at);
        const size_t start = text->len;

        for (size_t i = 0; i < line.len; i += BYTES_PER_GROUP) {
            hex_add(text, span_part(line, i, BYTES_PER_GROUP), HEX_LOWER);
            buf_add_char(text, ' ');
        }
        buf_add_repeated(text, ' ', start + HEX_WIDTH - text->len);
        buf_add_char(text, '|');
        for (size_t i = 0; i < line.len; i++) {
            const char c = (char)(is_ebcdic ? ebcdic_to_latin1(line.ptr[i]) : line.ptr[i]);

            buf_add_char(text, (char)(is_printable(c) ? c : '.'));
        }
        buf_add_string(text, "|\n");
        sink_settle(out);
    }
}
