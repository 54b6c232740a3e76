#include "check/probe.h"

#include "mq/unload_writer.h"

/* Report options that ask for no report, and the MsgFlags of groups and segments. */
enum { PASS_CORRELID = 0x40, PASS_MSGID = 0x80, PASS_EXPIRY = 0x4000, DISCARD = 0x8000000 };
enum { SEGMENT = 2, LAST_SEGMENT = 4, IN_GROUP = 8, LAST_IN_GROUP = 16 };

/* MQ leaves the values from here on to applications, in MsgType, Feedback and PutApplType. */
enum { APPLICATION_FIRST = 65536 };

/* Messages 1 to 4 are one whole group, whose second member is in two segments. */
static const struct {
    int32_t size, report, encoding, ccsid, priority, flags, seq_number, offset;
    const char *folder;
} messages[PROBE_MESSAGES] = {
    {96, PASS_MSGID, 546, 819, 3, 0, 1, 0, NULL},
    {737, PASS_CORRELID, 273, 1208, 7, IN_GROUP, 1, 0, NULL},
    {1250, DISCARD, 785, 850, 0, IN_GROUP | SEGMENT, 2, 0, NULL},
    {333, PASS_EXPIRY, 546, 437, 9, IN_GROUP | SEGMENT | LAST_SEGMENT, 2, 1250, NULL},
    {2111, 0, 273, 1252, 5, IN_GROUP | LAST_IN_GROUP, 3, 0, NULL},
    {160, PASS_MSGID | DISCARD, 546, 1208, 2, 0, 1, 0, "<usr><probe>one</probe></usr>"},
    {515, PASS_MSGID | PASS_CORRELID, 273, 819, 8, 0, 1, 0,
     "<usr><probe>two</probe><longer>a second property</longer></usr>"},
    {300000, PASS_CORRELID | DISCARD, 546, 819, 6, 0, 1, 0, NULL},
};

bool probe_has_properties(unsigned n)
{
    return messages[n].folder != NULL;
}

/* The field's code and the number, again and again, are also a valid name of a queue or a user. */
static void mark_field(struct descriptor *md, const struct descriptor_field *field, unsigned n)
{
    char marker[NAME_SIZE];

    for (size_t i = 0; i < field->size; i++)
        marker[i] = (char)(i % 4 < 3 ? field->code[i % 4] : '0' + (int)n);
    descriptor_set_bytes(md, field, span_at(marker, field->size));
}

void probe_descriptor(struct descriptor *md, unsigned n)
{
    const int32_t step = (int32_t)n, flags = messages[n].flags;

    *md = (struct descriptor){.version = 2,
                              .report = messages[n].report,
                              .msg_type = APPLICATION_FIRST + 1000 + 11 * step,
                              .expiry = 30000000 + 1000 * step, /* about five weeks */
                              .feedback = APPLICATION_FIRST + 2000 + 13 * step,
                              .encoding = messages[n].encoding,
                              .ccsid = messages[n].ccsid,
                              .priority = messages[n].priority,
                              .persistence = 1,
                              .appl_type = APPLICATION_FIRST + 3000 + 17 * step,
                              .seq_number = messages[n].seq_number,
                              .offset = messages[n].offset,
                              .flags = flags,
                              .original_length = flags & SEGMENT ? messages[n].size : -1};
    for (size_t i = 0; i < DESCRIPTOR_FIELDS; i++)
        if (descriptor_fields[i].type != FIELD_NUMBER)
            mark_field(md, &descriptor_fields[i], n);
    for (size_t i = 0; i < ID_SIZE; i++)
        md->groupid[i] = (char)(flags ? "GRP."[i % 4] : '\0');
    memcpy(md->put_date, "20010210", sizeof md->put_date);
    memcpy(md->put_time, "04050670", sizeof md->put_time);
    md->put_date[7] = md->put_time[7] = (char)('0' + n);
}

struct span probe_body(struct buf *into, unsigned n)
{
    const size_t size = (size_t)messages[n].size;

    for (buf_clear(into); into->len < size;)
        buf_printf(into, PROBE_MARK "%u at byte %09zu\n", n, into->len);
    into->len = size;
    return buf_span(into);
}

/* Makes an RFH2 with one folder, and changes the Format to announce it. */
static void make_rfh2(struct buf *out, struct descriptor *md, struct span folder)
{
    enum { FIXED = 36, UTF8 = 1208 };
    const enum byte_order order = (md->encoding & 15) == 1 ? ORDER_BIG : ORDER_LITTLE;
    const uint32_t padded = (uint32_t)round_up_to_4(folder.len);
    char head[FIXED + 4] = "RFH ";

    write_u32(head + 4, 2, order);
    write_u32(head + 8, FIXED + 4 + padded, order);
    write_u32(head + 12, (uint32_t)md->encoding, order);
    write_u32(head + 16, (uint32_t)md->ccsid, order);
    memcpy(head + 20, md->format, FORMAT_SIZE);
    write_u32(head + 32, UTF8, order);
    write_u32(head + FIXED, padded, order);
    buf_add(out, span_at(head, sizeof head));
    buf_add_padded(out, folder, padded);
    memcpy(md->format, "MQHRF2  ", FORMAT_SIZE);
}

void probe_write(struct sink *out)
{
    struct buf rfh2 = {0}, body = {0};
    struct descriptor md;

    unload_write_banner(out, NO_SPAN, NO_SPAN);
    for (unsigned n = 0; n < PROBE_MESSAGES; n++) {
        probe_descriptor(&md, n);
        buf_clear(&rfh2);
        if (probe_has_properties(n))
            make_rfh2(&rfh2, &md, span_of(messages[n].folder));
        unload_write_message(out, &md, buf_span(&rfh2), probe_body(&body, n));
    }
    buf_free(&rfh2);
    buf_free(&body);
}
