#include "chart/markup.h"

#include <inttypes.h>

#include "base/unicode.h"

static void add_character(struct buf *out, struct span *text)
{
    uint32_t code;
    const size_t len = utf8_read(*text, &code);

    if (len == 0 || acts_on_display(code) || code == 0xFFFE || code == 0xFFFF)
        buf_add_char(out, '?');
    else if (code < 0x80 && is_one_of(text->ptr[0], "<>&\"'"))
        buf_printf(out, "&#%" PRIu32 ";", code);
    else
        buf_add(out, span_first(*text, len));
    *text = span_from(*text, len ? len : 1);
}

void markup_add(struct buf *out, struct span text)
{
    while (text.len)
        add_character(out, &text);
}

void markup_add_escaped(struct buf *out, struct span text)
{
    while (text.len) {
        if (span_take(&text, SPAN("%25")))
            buf_add_char(out, '%');
        else if (span_take(&text, SPAN("%20")))
            buf_add_char(out, ' ');
        else
            add_character(out, &text);
    }
}
