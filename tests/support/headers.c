#include "support/headers.h"

#include "base/notice.h"
#include "mq/codepage.h"

struct builder {
    struct buf bytes;
    enum byte_order order;
    bool is_ebcdic;
    const struct content_labels *next;
    struct span arguments;
};

static void text(struct builder *b, struct span value, size_t width)
{
    const size_t start = b->bytes.len;

    if (!b->is_ebcdic || !codepage_encode(&b->bytes, value, CCSID_EBCDIC, ORDER_UNKNOWN))
        buf_add(&b->bytes, value);
    buf_add_repeated(&b->bytes, b->is_ebcdic ? 0x40 : ' ', width - (b->bytes.len - start));
}

static struct span argument(struct builder *b)
{
    return span_take_until(&b->arguments, ':');
}

static void number(struct builder *b, uint64_t value)
{
    add_u32(&b->bytes, (uint32_t)value, b->order);
}

static void zeros_to(struct builder *b, size_t offset)
{
    buf_add_repeated(&b->bytes, '\0', offset - b->bytes.len);
}

static void id(struct builder *b)
{
    id_of_number(buf_room(&b->bytes, 24), (uint32_t)span_u64_or(argument(b), 0));
    b->bytes.len += 24;
}

static void next_labels(struct builder *b)
{
    number(b, (uint32_t)b->next->encoding);
    number(b, (uint32_t)b->next->ccsid);
    text(b, span_of(b->next->format), 8);
}

/* The 32 bytes that most headers start with. The length is filled in at the end. */
static void usual_start(struct builder *b, const char *eyecatcher, uint32_t version)
{
    text(b, span_of(eyecatcher), 4);
    number(b, version);
    number(b, 0);
    next_labels(b);
    number(b, 0);
}

static void dlh(struct builder *b)
{
    text(b, SPAN("DLH"), 4);
    number(b, 1);
    number(b, span_u64_or(argument(b), 0));
    text(b, argument(b), 48);
    text(b, argument(b), 48);
    next_labels(b);
    number(b, 7);
    text(b, SPAN("amqrmppa"), 28);
    text(b, SPAN("2025060209300000"), 16);
}

static void xqh(struct builder *b)
{
    text(b, SPAN("XQH"), 4);
    number(b, 1);
    text(b, argument(b), 48);
    text(b, argument(b), 48);
    text(b, SPAN("MD"), 4);
    number(b, 1);
    zeros_to(b, 128);
    next_labels(b);
    zeros_to(b, 152);
    id(b);
    zeros_to(b, 428);
}

static void rfh2(struct builder *b, bool is_wide)
{
    usual_start(b, "RFH", 2);
    number(b, is_wide ? 1200 : 1208);
    while (b->arguments.len) {
        const struct span folder = span_take_until(&b->arguments, '|');
        const size_t start = b->bytes.len;

        number(b, 0);
        if (!is_wide || !codepage_encode(&b->bytes, folder, CCSID_UTF16, b->order))
            buf_add(&b->bytes, folder);
        buf_add_repeated(&b->bytes, is_wide ? '\0' : ' ',
                         round_up_to_4(b->bytes.len) - b->bytes.len);
        write_u32(b->bytes.ptr + start, (uint32_t)(b->bytes.len - start - 4), b->order);
    }
}

/* The headers that the tests need only one text field of. */
static const char *simple_header(struct builder *b, struct span kind)
{
    static const struct {
        const char *kind, *format, *eyecatcher;
        size_t at, width, size, password_at;
    } types[] = {
        {"rfh", "MQHRF", "RFH", 32, 32, 64, 0}, {"cih", "MQCICS", "CIH", 124, 4, 180, 92},
        {"iih", "MQIMS", "IIH", 32, 8, 84, 56}, {"wih", "MQHWIH", "WIH", 32, 32, 120, 0},
        {"dh", "MQHDIST", "DH", 32, 0, 48, 0},  {"rmh", "MQHREF", "RMH", 32, 8, 108, 0},
    };
    static const char password[8] = "SECRET12";

    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (!span_is(kind, types[i].kind))
            continue;
        usual_start(b, types[i].eyecatcher, 1);
        zeros_to(b, types[i].at);
        text(b, b->arguments, types[i].width);
        zeros_to(b, types[i].size);
        if (types[i].password_at)
            memcpy(b->bytes.ptr + types[i].password_at, password, sizeof password);
        return types[i].format;
    }
    fault(NULL, "unknown header %.*s", SPAN_ARG(kind));
}

void header_prepend(struct buf *body, struct content_labels *labels, struct span spec,
                    enum byte_order order)
{
    const bool is_ebcdic = span_take(&spec, SPAN("z"));
    struct builder b = {.order = is_ebcdic ? ORDER_BIG : order,
                        .is_ebcdic = is_ebcdic,
                        .next = labels,
                        .arguments = spec};
    const struct span kind = argument(&b);
    const char *format;

    if (span_is(kind, "dlh")) {
        dlh(&b);
        format = "MQDEAD";
    } else if (span_is(kind, "xqh")) {
        xqh(&b);
        format = "MQXMIT";
    } else if (span_starts(kind, SPAN("rfh2"))) {
        rfh2(&b, span_is(kind, "rfh2wide"));
        format = "MQHRF2";
    } else if (span_is(kind, "mde")) {
        usual_start(&b, "MDE", 2);
        id(&b);
        zeros_to(&b, 72);
        format = "MQHMDE";
    } else {
        format = simple_header(&b, kind);
    }
    if (!span_is(kind, "dlh") && !span_is(kind, "xqh"))
        write_u32(b.bytes.ptr + 8, (uint32_t)b.bytes.len, b.order);
    buf_add(&b.bytes, buf_span(body));
    buf_free(body);
    *body = b.bytes;
    *labels = (struct content_labels){format,
                                      is_ebcdic            ? 785
                                      : order == ORDER_BIG ? 273
                                                           : 546,
                                      is_ebcdic ? 500 : 819};
}

static void end_item(struct buf *out)
{
    buf_add_repeated(out, '\0', round_up_to_4(out->len + 1) - out->len);
}

void properties_add(struct buf *out, struct span list, enum byte_order order)
{
    buf_set(out, SPAN("ZRFP\1\0\0\1\0\0\0\0\0\0\0\0"));
    add_u32(out, 1208, order);
    add_u32(out, 0, order);
    while (list.len) {
        struct span value = span_take_until(&list, ',');
        const struct span folder = span_take_until(&value, '.'),
                          name = span_take_until(&value, ':');
        const bool is_integer = span_all(value, is_digit);
        const size_t start = out->len;

        buf_add(out, SPAN("\n \0\0\0\0\0\0"));
        add_u16(out, (uint16_t)folder.len, order);
        buf_add(out, folder);
        end_item(out);
        add_u32(out, is_integer ? 5 : 0, order);
        add_u32(out, 1, order);
        add_u32(out, (uint32_t)span_u64_or(value, value.len), order);
        add_u16(out, (uint16_t)name.len, order);
        buf_add_char(out, 0x16);
        buf_add(out, name);
        buf_add(out, is_integer ? NO_SPAN : value);
        end_item(out);
        write_u32(out->ptr + start + 4, (uint32_t)(out->len - start), order);
    }
    write_u32(out->ptr + 8, (uint32_t)out->len, order);
}
