#include "base/unicode.h"

enum { HIGH_SURROGATE = 0xD800, LOW_SURROGATE = 0xDC00, SURROGATES_END = 0xE000 };

static bool is_surrogate(uint32_t code)
{
    return code >= HIGH_SURROGATE && code < SURROGATES_END;
}

size_t utf8_read(struct span text, uint32_t *code)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};

    if (text.len == 0)
        return 0;
    const uint8_t lead = span_byte(text, 0);

    *code = lead;
    if (lead < 0x80)
        return 1;
    const size_t len = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;

    if (lead < 0xC2 || lead > 0xF4 || len > text.len)
        return 0;
    *code &= 0x7FU >> len;
    for (size_t i = 1; i < len; i++) {
        if (!utf8_is_continuation(text.ptr[i]))
            return 0;
        *code = *code << 6 | (span_byte(text, i) & 0x3FU);
    }
    return *code >= least[len] && *code <= 0x10FFFF && !is_surrogate(*code) ? len : 0;
}

bool utf8_is_valid(struct span text)
{
    uint32_t code;

    for (size_t len; (len = utf8_read(text, &code)) > 0;)
        text = span_from(text, len);
    return text.len == 0;
}

void utf8_add(struct buf *out, uint32_t code)
{
    static const uint8_t lead[] = {0, 0, 0xC0, 0xE0, 0xF0};
    const size_t len = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    char *to = buf_room(out, len);

    for (size_t i = len - 1; i > 0; i--, code >>= 6)
        to[i] = (char)(0x80 | (code & 0x3F));
    to[0] = (char)(lead[len] | code);
    out->len += len;
}

bool utf16_take(struct span *text, enum byte_order order, struct buf *utf8)
{
    bool sound = true;
    size_t at = 0;

    for (; at + 2 <= text->len; at += 2) {
        uint32_t code = read_u16(*text, at, order);

        if (code >= HIGH_SURROGATE && code < LOW_SURROGATE) {
            if (at + 4 > text->len)
                break;
            const uint32_t low = read_u16(*text, at + 2, order);

            if (low >= LOW_SURROGATE && low < SURROGATES_END) {
                code = 0x10000 + ((code - HIGH_SURROGATE) << 10) + (low - LOW_SURROGATE);
                at += 2;
            }
        }
        if (is_surrogate(code)) {
            code = UNICODE_REPLACEMENT;
            sound = false;
        }
        utf8_add(utf8, code);
    }
    *text = span_from(*text, at);
    return sound;
}

static void add_unit(struct buf *out, uint32_t unit, enum byte_order order)
{
    buf_add_char(out, (char)(order == ORDER_BIG ? unit >> 8 : unit & 0xFF));
    buf_add_char(out, (char)(order == ORDER_BIG ? unit & 0xFF : unit >> 8));
}

void utf16_add(struct buf *out, uint32_t code, enum byte_order order)
{
    if (code >= 0x10000) {
        add_unit(out, HIGH_SURROGATE + ((code - 0x10000) >> 10), order);
        code = LOW_SURROGATE + (code & 0x3FF);
    }
    add_unit(out, code, order);
}

enum byte_order utf16_mark(struct span text)
{
    if (span_starts(text, SPAN("\xFE\xFF")))
        return ORDER_BIG;
    return span_starts(text, SPAN("\xFF\xFE")) ? ORDER_LITTLE : ORDER_UNKNOWN;
}
