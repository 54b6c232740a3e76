#include "support/dumptext.h"

#include <inttypes.h>
#include <unistd.h>

#include "base/hex.h"
#include "mq/codepage.h"

enum { RECORD_OVERHEAD = 260, PAGE = 4096 };

uint64_t random_next(uint64_t *state)
{
    *state ^= *state >> 12;
    *state ^= *state << 25;
    *state ^= *state >> 27;
    return *state * 0x2545F4914F6CDD1DU;
}

uint32_t random_below(uint64_t *state, uint32_t limit)
{
    return (uint32_t)(random_next(state) >> 32) % limit;
}

void dumptext_open(struct dumptext *dump)
{
    *dump = (struct dumptext){
        .out = {.fd = STDOUT_FILENO, .name = "standard output"},
        .style = {true, true, true, true, false, false, ORDER_LITTLE, GUTTER_RAW, 16, 1,
                  "Coordinated Universal Time (UTC +0)", 0, 0, 0, 0, false},
        .pos = 70000,
        .now = moment_of_date((struct date){2025, 6, 2}) + 9 * HOUR,
    };
}

static void end_line(struct dumptext *dump, size_t start)
{
    buf_add_string(&dump->out.pending, dump->style.has_crlf ? "\r\n" : "\n");
    dump->written += dump->out.pending.len - start;
    sink_settle(&dump->out);
}

void dumptext_line(struct dumptext *dump, const char *format, ...)
{
    const size_t start = dump->out.pending.len;
    va_list args;

    va_start(args, format);
    buf_vprintf(&dump->out.pending, format, args);
    va_end(args);
    end_line(dump, start);
}

static void empty_line(struct dumptext *dump)
{
    end_line(dump, dump->out.pending.len);
}

void dumptext_lsn_field(struct dumptext *dump, const char *label, uint64_t pos)
{
    dumptext_line(dump, "%s <%u:%u:%u:%u>", label, (unsigned)(pos >> 48),
                  (unsigned)(pos >> 32 & 0xFFFF), (unsigned)(pos >> 16 & 0xFFFF),
                  (unsigned)(pos & 0xFFFF));
}

void dumptext_begin(struct dumptext *dump)
{
    dumptext_line(dump, "AMQ7701I: DMPMQLOG command is starting.");
    dumptext_line(dump, "LOG FILE HEADER");
    dumptext_line(dump, "***************");
    empty_line(dump);
    dumptext_line(dump, "logactive . . . : 12               loginactive . . : 4");
    dumptext_line(dump, "logsize . . . . : %-8" PRIu64 " pages",
                  dump->style.extent_pages ? dump->style.extent_pages : 16384);
    if (dump->style.extent_pages)
        dumptext_lsn_field(dump, "baselsn . . . . :", dump->style.base);
    dumptext_lsn_field(dump, "headlsn . . . . :", dump->pos);
    dumptext_line(dump, "hflag1  . . . . : 1");
    dumptext_line(dump, "                  -> LOG RETAIN");
}

void dumptext_end(struct dumptext *dump)
{
    empty_line(dump);
    if (dump->style.runs_out) {
        dumptext_line(dump, "AMQ7722E: DMPMQLOG command cannot find the next log extent.");
        dumptext_line(dump, "AMQ7716E: DMPMQLOG command has finished unsuccessfully.");
    } else {
        dumptext_line(dump, "AMQ7702I: DMPMQLOG command has finished successfully.");
    }
    sink_close(&dump->out);
}

void dumptext_advance(struct dumptext *dump)
{
    const uint64_t extent = dump->style.extent_pages * PAGE;
    const uint64_t used = (dump->pos - dump->style.base) % extent;

    if (used > dump->style.overhead)
        dump->pos += extent - used + dump->style.overhead;
}

void dumptext_xtranid(struct dumptext *dump, struct xid xid)
{
    if (xid.number == 0) {
        dumptext_line(dump, "XTranid . . . . : TranType: NULL");
    } else if (!xid.is_xa) {
        dumptext_line(dump, "XTranid . . . . : TranType: MQI    TranNum{High 0, Low %" PRIu32 "}",
                      xid.number);
    } else {
        dumptext_line(dump, "XTranid . . . . : TranType: XA");
        dumptext_line(dump, "   XID: formatID 131077, gtrid_length 8, bqual_length 4");
        dumptext_line(dump, "        gtrid [5041594D%08" PRIX32 "]", xid.number);
        dumptext_line(dump, "        bqual [00000001]");
    }
}

static char gutter_character(char byte, enum gutter gutter)
{
    const char shown = (char)(gutter == GUTTER_EBCDIC ? ebcdic_to_latin1(byte) : byte);

    if (gutter == GUTTER_LATIN1 && (uint8_t)byte >= 0xA0)
        return byte;
    return (char)(shown >= ' ' && shown <= '~' ? shown : '.');
}

static void hex_line(struct dumptext *dump, size_t offset, struct span bytes)
{
    const struct style *style = &dump->style;
    const size_t start = dump->out.pending.len,
                 full = 2 * style->width + style->width / style->group;
    struct buf *out = &dump->out.pending;

    buf_printf(out, style->has_hex_offsets ? "%08zX:  " : "%05zu:  ", offset);
    char *const first = buf_room(out, full + 3 + style->width), *to = first;

    for (size_t i = 0; i < bytes.len; i++) {
        if (i > 0 && (style->group == 1 || i % style->group == 0))
            *to++ = ' ';
        *to++ = HEX_UPPER[span_byte(bytes, i) >> 4];
        *to++ = HEX_UPPER[span_byte(bytes, i) & 15];
    }
    if (style->gutter != GUTTER_NONE) {
        while (to < first + full + 3)
            *to++ = ' ';
        for (size_t i = 0; i < bytes.len; i++)
            *to++ = gutter_character(bytes.ptr[i], style->gutter);
    }
    out->len += (size_t)(to - first);
    end_line(dump, start);
}

static void creation_time(struct dumptext *dump)
{
    struct moment_text text;
    const struct span local = moment_format(&text, dump->now + dump->style.zone_ahead);

    dumptext_line(dump, "Creation Time: %.10s %.12s %s", local.ptr, local.ptr + 11,
                  dump->style.zone);
}

static void queue_fields(struct dumptext *dump, const char *queue)
{
    uint32_t hash = 7;

    for (const char *c = queue; c && *c; c++)
        hash = (hash * 131 + (uint8_t)*c) % 2000000011;
    dumptext_line(dump, "QueueName . . . : %s",
                  !queue                  ? "NULL"
                  : dump->style.has_names ? queue
                                          : "Not known");
    if (queue)
        dumptext_line(dump, "Qid . . . . . . : {Hash %" PRIu32 ", Counter: 1}", hash);
    else
        dumptext_line(dump, "Qid . . . . . . : {NULL_QID}");
}

static void message_fields(struct dumptext *dump, const struct entry *entry)
{
    const char *label = dump->style.has_creation_time ? "MapIndex" : "SpcIndex";

    if (entry->has_data)
        dumptext_line(dump, "%s  . . . : %" PRIu32, label, entry->slot);
    else
        dumptext_line(dump, "%s  . . . : %-16" PRIu32 " QPriority . . . : 4", label, entry->slot);
    dumptext_line(dump, "PrevLink.Locn . : %-16" PRIu32 " PrevLink.Length : 8",
                  1544 + 512 * entry->slot);
    dumptext_line(dump, "PrevDataLink  . : {High 0, Low %" PRIu32 "}", 1536 + 512 * entry->slot);
    if (!entry->has_data)
        return;
    dumptext_line(dump, "Data.Locn . . . : %-16" PRIu32 " Data.Length . . : %zu",
                  1536 + 512 * entry->slot, entry->data.len);
    dumptext_line(dump, "Data  . . . . . :");
    for (size_t at = 0; dump->style.has_data && at < entry->data.len; at += dump->style.width)
        hex_line(dump, at, span_part(entry->data, at, dump->style.width));
}

uint64_t dumptext_record(struct dumptext *dump, const struct entry *entry)
{
    const uint64_t pos = dump->pos;
    const size_t size = RECORD_OVERHEAD + entry->data.len + entry->unprinted;

    dump->pos += size;
    for (uint64_t page = pos / PAGE; page < dump->pos / PAGE; page++)
        dump->pos += dump->style.overhead;
    empty_line(dump);
    dumptext_lsn_field(dump, "LOG RECORD - LSN", pos);
    dumptext_line(dump, "**********");
    empty_line(dump);
    dumptext_line(dump, "HLG Header: lrecsize %zu, version 1, rmid 0, eyecatcher HLRH", size);
    if (dump->style.has_creation_time)
        creation_time(dump);
    empty_line(dump);
    dumptext_line(dump, "LogRecdType . . : %s (%d)", entry->type, entry->queue ? 257 : 769);
    dumptext_line(dump, "Eyecatcher  . . : ALRH             Version . . . . : 1");
    dumptext_line(dump, "LogRecdLen  . . : %-16zu LogRecdOwnr . . : %s", size - 20,
                  entry->queue ? "256    (AQM)" : "768    (ATM)");
    dumptext_xtranid(dump, entry->xid);
    queue_fields(dump, entry->queue);
    dumptext_lsn_field(dump, "ThisLSN . . . . :", 0);
    dumptext_lsn_field(dump, "PrevLSN . . . . :", entry->prev);
    empty_line(dump);
    dumptext_line(dump, "Version . . . . : %d", entry->queue ? 4 : 1);
    if (entry->slot)
        message_fields(dump, entry);
    return pos;
}

void add_u32(struct buf *out, uint32_t value, enum byte_order order)
{
    write_u32(buf_room(out, 4), value, order);
    out->len += 4;
}

void add_u16(struct buf *out, uint16_t value, enum byte_order order)
{
    buf_add_char(out, (char)(order == ORDER_BIG ? value >> 8 : value & 0xFF));
    buf_add_char(out, (char)(order == ORDER_BIG ? value & 0xFF : value >> 8));
}

struct image image_usual(const struct dumptext *dump)
{
    return (struct image){.format = "MQSTR",
                          .appl = "pay-api",
                          .user = "payments",
                          .reply_q = "",
                          .ccsid = 1208,
                          .encoding = dump->style.order == ORDER_BIG ? 273 : 546,
                          .expiry = -1,
                          .put_time = dump->now,
                          .arrival = dump->now};
}

void id_of_number(char id[24], uint32_t number)
{
    static const char start[20] = "AMQ PAYQM1      h=jP";

    memset(id, 0, 24);
    if (number) {
        memcpy(id, start, sizeof start);
        write_u32(id + sizeof start, number, ORDER_BIG);
    }
}

static void add_put_time(struct buf *out, moment when)
{
    struct moment_text text;
    const struct span whole = moment_format(&text, when);
    const size_t start = out->len;

    for (size_t i = 0; i + 2 < whole.len; i++)
        if (is_digit(whole.ptr[i]))
            buf_add_char(out, whole.ptr[i]);
    buf_add_repeated(out, ' ', 16 - (out->len - start));
}

static void add_words(struct buf *out, enum byte_order order, size_t count, const int64_t *words)
{
    for (size_t i = 0; i < count; i++)
        add_u32(out, (uint32_t)words[i], order);
}

#define ADD_WORDS(out, order, ...)                                                                 \
    add_words(out, order, COUNT_OF(((const int64_t[]){__VA_ARGS__})),                              \
              (const int64_t[]){__VA_ARGS__})

void image_add(struct buf *out, const struct image *image, const struct style *style)
{
    const enum byte_order order = style->order;
    const moment arrival = style->has_arrival ? image->arrival : 0;

    buf_add(out, SPAN("AQRH"));
    ADD_WORDS(out, order, 4, -1, -1, 0, image->next_slot, image->slot);
    add_u16(out, (uint16_t)((448 + image->properties.len + image->body.len + 511) / 512), order);
    add_u16(out, 448, order);
    add_u32(out, 0, order);
    add_u16(out, 0, order);
    add_u16(out, 1, order);
    ADD_WORDS(out, order, (int64_t)image->body.len, 0, 0);
    buf_add(out, span_at(image->msgid, 24));
    buf_add(out, span_at(image->correlid, 24));
    buf_add(out, span_at(image->groupid, 24));
    ADD_WORDS(out, order, 1, 0, -1, 0, 0, 0, arrival ? arrival >> 32 | 0x80000000 : 0, arrival,
              image->expiry);
    buf_add(out, SPAN("MD  "));
    ADD_WORDS(out, order, 2, image->report, image->feedback ? 4 : 8, image->feedback,
              image->encoding, image->ccsid);
    buf_add_padded(out, span_of(image->format), 8);
    ADD_WORDS(out, order, 4, 1);
    buf_add_padded(out, span_of(image->reply_q), 48);
    buf_add_padded(out, SPAN("PAYQM1"), 48);
    buf_add_padded(out, span_of(image->user), 12);
    buf_add_repeated(out, '\0', 32);
    buf_add_repeated(out, ' ', 32);
    add_u32(out, 28, order);
    buf_add_padded(out, span_of(image->appl), 28);
    add_put_time(out, image->put_time);
    buf_add_repeated(out, ' ', 4);
    ADD_WORDS(out, order, (int64_t)image->properties.len, 0, 0, 0, 0);
    buf_add(out, image->properties);
    buf_add(out, image->body);
}

void part_header_add(struct buf *out, uint32_t next_slot, size_t size, enum byte_order order)
{
    if (size == 0)
        return;
    buf_add(out, SPAN("AQPX"));
    add_u16(out, 1, order);
    add_u16(out, 1, order);
    ADD_WORDS(out, order, next_slot, 1);
    buf_add_repeated(out, '\0', size - 16);
}
