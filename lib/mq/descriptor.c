#include "mq/descriptor.h"

#include "base/hex.h"
#include "stream/escape.h"

#define MEMBER(member) offsetof(struct descriptor, member), sizeof(((struct descriptor *)0)->member)
#define KEY SPAN_INIT

const struct descriptor_field descriptor_fields[DESCRIPTOR_FIELDS] = {
    {"Version", "VER", KEY("version"), FIELD_NUMBER, MEMBER(version), 164, 2, false},
    {"Report", "RPT", KEY("report"), FIELD_NUMBER, MEMBER(report), 168, 0, false},
    {"MsgType", "MST", KEY("msgtype"), FIELD_NUMBER, MEMBER(msg_type), 172, 8, false},
    {"Expiry", "EXP", KEY("expiry"), FIELD_NUMBER, MEMBER(expiry), 156, -1, false},
    {"Feedback", "FDB", KEY("feedback"), FIELD_NUMBER, MEMBER(feedback), 176, 0, false},
    {"Encoding", "ENC", KEY("encoding"), FIELD_NUMBER, MEMBER(encoding), 180, 546, true},
    {"CodedCharSetId", "CCS", KEY("ccsid"), FIELD_NUMBER, MEMBER(ccsid), 184, 0, true},
    {"Format", "FMT", KEY(""), FIELD_TEXT, MEMBER(format), 188, 0, false},
    {"Priority", "PRI", KEY("priority"), FIELD_NUMBER, MEMBER(priority), 196, -1, false},
    {"Persistence", "PER", KEY("persistence"), FIELD_NUMBER, MEMBER(persistence), 200, 2, false},
    {"MsgId", "MSI", KEY(""), FIELD_BYTES, MEMBER(msgid), 52, 0, false},
    {"CorrelId", "COI", KEY(""), FIELD_BYTES, MEMBER(correlid), 76, 0, false},
    {"BackoutCount", "BOC", KEY("backoutcount"), FIELD_NUMBER, MEMBER(backout_count), -1, 0, false},
    {"ReplyToQ", "RTQ", KEY("replyq"), FIELD_TEXT, MEMBER(reply_q), 204, 0, false},
    {"ReplyToQMgr", "RTM", KEY("replyqm"), FIELD_TEXT, MEMBER(reply_qmgr), 252, 0, false},
    {"UserIdentifier", "USR", KEY("user"), FIELD_TEXT, MEMBER(user), 300, 0, false},
    {"AccountingToken", "ACC", KEY("token"), FIELD_BYTES, MEMBER(token), 312, 0, false},
    {"ApplIdentityData", "AIX", KEY("identity"), FIELD_DATA, MEMBER(identity), 344, 0, false},
    {"PutApplType", "PAT", KEY("appltype"), FIELD_NUMBER, MEMBER(appl_type), 376, 0, false},
    {"PutApplName", "PAN", KEY("appl"), FIELD_TEXT, MEMBER(appl), 380, 0, false},
    {"PutDate", "PTD", KEY("md.putdate"), FIELD_TEXT, MEMBER(put_date), 408, 0, false},
    {"PutTime", "PTT", KEY("md.puttime"), FIELD_TEXT, MEMBER(put_time), 416, 0, false},
    {"ApplOriginData", "AOX", KEY("origin"), FIELD_DATA, MEMBER(origin), 424, 0, false},
    {"GroupId", "GRP", KEY(""), FIELD_BYTES, MEMBER(groupid), 100, 0, false},
    {"MsgSeqNumber", "MSQ", KEY("seqnumber"), FIELD_NUMBER, MEMBER(seq_number), 124, 1, false},
    {"Offset", "OFF", KEY("offset"), FIELD_NUMBER, MEMBER(offset), 128, 0, false},
    {"MsgFlags", "MSF", KEY("msgflags"), FIELD_NUMBER, MEMBER(flags), 136, 0, false},
    {"OriginalLength", "ORL", KEY("originallength"), FIELD_NUMBER, MEMBER(original_length), 132, -1,
     false},
};

const struct descriptor_field *descriptor_field_by_key(struct span key)
{
    for (size_t i = 0; key.len && i < DESCRIPTOR_FIELDS; i++)
        if (span_equal(descriptor_fields[i].key, key))
            return &descriptor_fields[i];
    return NULL;
}

int32_t descriptor_number(const struct descriptor *md, const struct descriptor_field *field)
{
    int32_t value;

    memcpy(&value, (const char *)md + field->member, sizeof value);
    return value;
}

struct span descriptor_bytes(const struct descriptor *md, const struct descriptor_field *field)
{
    return span_at((const char *)md + field->member, field->size);
}

void descriptor_set_number(struct descriptor *md, const struct descriptor_field *field,
                           int32_t value)
{
    memcpy((char *)md + field->member, &value, sizeof value);
}

void descriptor_set_bytes(struct descriptor *md, const struct descriptor_field *field,
                          struct span bytes)
{
    char *to = (char *)md + field->member;

    if (bytes.len < field->size)
        memset(to, field->type == FIELD_BYTES ? '\0' : ' ', field->size);
    if (bytes.len)
        memcpy(to, bytes.ptr, smaller(bytes.len, field->size));
}

bool descriptor_parse(struct descriptor *md, const struct descriptor_field *field, struct span text)
{
    char bytes[NAME_SIZE];
    int32_t value;

    if (field->type == FIELD_NUMBER) {
        if (!span_to_i32(text, &value))
            return false;
        descriptor_set_number(md, field, value);
    } else {
        if (text.len > 2 * field->size || !hex_read(bytes, text))
            return false;
        descriptor_set_bytes(md, field, span_at(bytes, text.len / 2));
    }
    return true;
}

void descriptor_reset(struct descriptor *md)
{
    for (size_t i = 0; i < DESCRIPTOR_FIELDS; i++) {
        if (descriptor_fields[i].type == FIELD_NUMBER)
            descriptor_set_number(md, &descriptor_fields[i], descriptor_fields[i].usual);
        else
            descriptor_set_bytes(md, &descriptor_fields[i], NO_SPAN);
    }
}

static bool all_zero(struct span bytes)
{
    static const char zeros[NAME_SIZE];

    return memcmp(bytes.ptr, zeros, bytes.len) == 0;
}

bool id_is_zero(const char id[ID_SIZE])
{
    return all_zero(span_at(id, ID_SIZE));
}

struct span id_format(char text[2 * ID_SIZE], const char id[ID_SIZE])
{
    if (id_is_zero(id))
        return NO_SPAN;
    hex_write(text, span_at(id, ID_SIZE), HEX_LOWER);
    return span_at(text, (size_t)2 * ID_SIZE);
}

bool id_parse(char id[ID_SIZE], struct span text)
{
    if (text.len == (size_t)2 * ID_SIZE && hex_read(id, text))
        return true;
    memset(id, 0, ID_SIZE);
    return text.len == 0;
}

static void add_field(struct buf *attrs, const struct descriptor *md,
                      const struct descriptor_field *field)
{
    struct span bytes = descriptor_bytes(md, field);

    switch (field->type) {
    case FIELD_NUMBER:
        if (field->always || descriptor_number(md, field) != field->usual) {
            attrs_open(attrs, field->key);
            buf_add_i64(attrs, descriptor_number(md, field));
        }
        return;
    case FIELD_BYTES:
        if (!all_zero(bytes)) {
            attrs_open(attrs, field->key);
            hex_add(attrs, bytes, HEX_LOWER);
        }
        return;
    case FIELD_TEXT:
        bytes = span_unpadded(bytes);
        break;
    case FIELD_DATA:
        bytes = span_without_trailing_spaces(bytes);
        break;
    }
    if (bytes.len) {
        attrs_open(attrs, field->key);
        escape_add_word(attrs, bytes);
    }
}

static bool is_put_time(const struct descriptor_field *field)
{
    return field->member == offsetof(struct descriptor, put_date) ||
           field->member == offsetof(struct descriptor, put_time);
}

void descriptor_to_row(const struct descriptor *md, struct row *row, struct descriptor_text *text,
                       struct buf *attrs)
{
    const struct span date = span_at(md->put_date, sizeof md->put_date);
    const struct span clock = span_at(md->put_time, sizeof md->put_time);

    row->col[COL_MSGID] = id_format(text->ids[0], md->msgid);
    row->col[COL_CORRELID] = id_format(text->ids[1], md->correlid);
    row->col[COL_GROUPID] = id_format(text->ids[2], md->groupid);
    row->col[COL_PUTTIME] = moment_format(&text->put_time, moment_of_mq(date, clock));
    memcpy(text->format, md->format, FORMAT_SIZE);
    row_set_name(row, COL_FORMAT, span_unpadded(span_at(text->format, FORMAT_SIZE)));

    /* PutDate and PutTime get keys only if the puttime column cannot hold them (a leap second). */
    const bool column_suffices =
        row->col[COL_PUTTIME].len && span_all(clock, is_digit) && clock.ptr[4] < '6';

    for (size_t i = 0; i < DESCRIPTOR_FIELDS; i++)
        if (descriptor_fields[i].key.len &&
            !(column_suffices && is_put_time(&descriptor_fields[i])))
            add_field(attrs, md, &descriptor_fields[i]);
}

/* PutDate and PutTime are in UTC, whatever zone the column has been given. */
static bool set_put_time(struct descriptor *md, struct span column)
{
    char digits[sizeof md->put_date + sizeof md->put_time];
    const moment when = moment_parse(column);
    struct moment_text text;
    size_t count = 0;

    if (span_index(column, ':') == NOT_FOUND || !moment_is_valid(when))
        return column.len == 0;
    const struct span utc = moment_format(&text, when);

    for (size_t i = 0; i < utc.len && count < sizeof digits; i++)
        if (is_digit(utc.ptr[i]))
            digits[count++] = utc.ptr[i];
    memcpy(md->put_date, digits, sizeof md->put_date);
    memcpy(md->put_time, digits + sizeof md->put_date, sizeof md->put_time);
    return true;
}

bool descriptor_from_row(struct descriptor *md, const struct row *row, struct buf *scratch)
{
    const struct span format =
        span_first(unescape_into(scratch, row->col[COL_FORMAT]), FORMAT_SIZE);
    struct span attrs = row->col[COL_ATTRS];

    descriptor_reset(md);
    if (format.len)
        memcpy(md->format, format.ptr, format.len);
    bool sound = id_parse(md->msgid, row->col[COL_MSGID]);

    sound &= id_parse(md->correlid, row->col[COL_CORRELID]);
    sound &= id_parse(md->groupid, row->col[COL_GROUPID]);
    sound &= set_put_time(md, row->col[COL_PUTTIME]);
    for (struct span key, value; attrs_next(&attrs, &key, &value);) {
        const struct descriptor_field *field = descriptor_field_by_key(key);

        if (field && (field->type == FIELD_NUMBER || field->type == FIELD_BYTES))
            sound &= descriptor_parse(md, field, value);
        else if (field)
            descriptor_set_bytes(md, field, unescape_into(scratch, value));
    }
    return sound;
}
