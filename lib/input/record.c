/* Reads the value of each labelled field into the record. input/record_row.c makes its row. */
#include "input/record.h"

#include "base/hex.h"
#include "base/lsn.h"
#include "stream/escape.h"

void record_start_run(struct record *record)
{
    record->run_has_prev = record->gets_go_past_slot = false;
    record->data.foreign_gutters = 0;
}

void record_start(struct record *record, uint64_t line)
{
    record->is_header = record->has_lsn = record->is_secret = record->has_null_qid = false;
    record->line = line;
    if (record_has(record, LABEL_TYPE))
        record->follows_one_without_prev = !record_has(record, LABEL_PREV);
    record->repeats_a_field = record->ends_at_slot = false;
    record->has_unknown_label = record->has_unknown_number = false;
    record->seen = 0;
    record->type = NULL;
    record->op = OP_OTHER;
    record->time = NO_MOMENT;
    record->prev = record->size = record->entries = record->entries_claimed = 0;
    record->xid.state = record->entry.state = XID_ABSENT;
    record->flaw = (struct flaw){0};
    record->type_name = NO_SPAN;
    buf_clear(&record->queue);
    buf_clear(&record->qid);
    buf_clear(&record->kept);
    buf_clear(&record->open);
    hexdump_start(&record->data);
}

void record_free(struct record *record)
{
    map_free(&record->types_met);
    buf_free(&record->zone);
    buf_free(&record->closing);
    buf_free(&record->queue);
    buf_free(&record->qid);
    buf_free(&record->kept);
    buf_free(&record->open);
    buf_free(&record->xid.text);
    buf_free(&record->entry.text);
    hexdump_free(&record->data);
}

/* Takes the next number, whatever words stand before it. */
static bool take_number(struct span *text, uint64_t *value)
{
    size_t at = 0;

    while (at < text->len && !is_digit(text->ptr[at]))
        at++;
    *text = span_from(*text, at);
    return span_take_u64(text, value);
}

/* Copies the next number. The words before it may be any, but the `usual` are passed sooner. */
static ALWAYS_INLINE char *copy_number(char *to, struct span *text, struct span usual)
{
    size_t at = span_starts(*text, usual) ? usual.len : 0;

    while (at < text->len && !is_digit(text->ptr[at]))
        at++;
    for (char c; at < text->len && is_digit(c = text->ptr[at]); at++)
        *to++ = c;
    *text = span_from(*text, at);
    return to;
}

/* "{High 0, Low 45893}" as "0.45893". The brace shows that the second number is whole. */
static ALWAYS_INLINE bool add_number_pair(struct buf *out, struct span text, struct span before,
                                          struct span between)
{
    char *to = copy_number(buf_room(out, text.len + 1), &text, before);

    *to = '.';
    out->len = (size_t)(copy_number(to + 1, &text, between) - out->ptr);
    return span_starts(span_skip_blanks(text), SPAN("}"));
}

/* What a LogRecdType value stands for, worked out once for each such value. */
struct type_met {
    const struct dump_term *type;
    bool is_secret;
    struct span name;
    char name_text[PLAIN_NAME_SIZE];
};

static bool read_type(struct record *record, struct span value)
{
    enum { MOST_TYPES = 1024, LONGEST = 256 };
    struct type_met *met = map_find(&record->types_met, value = span_first(value, LONGEST));

    if (!met) {
        if (map_count(&record->types_met) == MOST_TYPES)
            map_free(&record->types_met);
        met = map_add(&record->types_met, value, sizeof *met);
        met->type = vocabulary_type(record->vocabulary, plain_name(met->name_text, value));
        met->name = span_of(met->name_text);
        met->is_secret = type_is_secret(met->name);
    }
    record->type = met->type;
    record->is_secret = met->is_secret;
    record->type_name = met->name;
    record->op = met->type ? met->type->op : OP_OTHER;
    return record->type_name.len > 0;
}

/* Only the last bracket counts: the zone's name varies, and can have brackets of its own. */
static bool read_zone(struct span zone, int64_t *ahead)
{
    for (size_t at; (at = span_index(zone, '(')) != NOT_FOUND;)
        zone = span_from(zone, at + 1);
    *ahead = 0;
    return (take_words(&zone, "UTC") || take_words(&zone, "GMT")) &&
           (span_starts(zone, SPAN(")")) || moment_take_zone(&zone, ahead));
}

static void read_time(struct record *record, struct span value, const struct place *place)
{
    const moment local = moment_take(&value);

    if (!span_equal(value, buf_span(&record->zone)))
        buf_set(&record->zone, read_zone(value, &record->zone_ahead) ? value : NO_SPAN);
    if (local != NO_MOMENT && record->zone.len)
        record->time = local - record->zone_ahead;
    else
        caution(
            place,
            "a Creation Time is not understood, or gives no offset from UTC: the row has no time");
}

static void read_xtranid(struct xid_reader *xid, struct span value)
{
    buf_clear(&xid->text);
    xid->state = XID_BAD;
    if (!span_take(&value, SPAN("TranType: ")) && !take_words(&value, "TranType :"))
        return;
    value = span_skip_blanks(value);
    if (span_take(&value, SPAN("NULL"))) {
        xid->state = XID_WHOLE;
    } else if (span_take(&value, SPAN("XA"))) {
        xid->state = XID_WANTS_FORMAT;
    } else if (span_take(&value, SPAN("MQI"))) {
        buf_add(&xid->text, SPAN("MQI:"));
        if (add_number_pair(&xid->text, value, SPAN("    TranNum{High "), SPAN(", Low ")))
            xid->state = XID_WHOLE;
    }
}

static void read_xa_format(struct xid_reader *xid, struct span value)
{
    const bool negative = take_words(&value, "formatID -");
    uint64_t format;
    char serial[12];

    xid->state = XID_BAD;
    if (!take_number(&value, &format) || !take_number(&value, &xid->gtrid_size) ||
        !take_number(&value, &xid->bqual_size))
        return;
    write_u32(serial, (uint32_t)(negative ? 0 - format : format), ORDER_BIG);
    write_u32(serial + 4, (uint32_t)xid->gtrid_size, ORDER_BIG);
    write_u32(serial + 8, (uint32_t)xid->bqual_size, ORDER_BIG);
    buf_add(&xid->text, SPAN("XA:"));
    hex_add(&xid->text, span_at(serial, sizeof serial), HEX_UPPER);
    xid->state = XID_WANTS_GTRID;
}

static bool add_xa_part(struct buf *out, struct span value, uint64_t size)
{
    const bool opened = span_take(&value, SPAN("["));
    const struct span digits = hex_take(&value);
    char *to = buf_room(out, digits.len);

    for (size_t i = 0; i < digits.len; i++)
        to[i] = to_upper(digits.ptr[i]);
    out->len += digits.len;
    return opened && digits.len == 2 * size && span_starts(value, SPAN("]"));
}

/* After TranCount, the XTranid lines are those of a transaction table's entries. */
static void read_xid_line(struct record *record, enum label label, struct span value)
{
    const bool in_table = record->op == OP_TXNTABLE &&
                          (record_has(record, LABEL_TRAN_COUNT) || record->xid.state == XID_WHOLE);
    struct xid_reader *xid = in_table ? &record->entry : &record->xid;

    if (label == LABEL_XTRANID && (in_table || xid->state == XID_ABSENT))
        read_xtranid(xid, value);
    else if (label == LABEL_XID && xid->state == XID_WANTS_FORMAT)
        read_xa_format(xid, value);
    else if (label == LABEL_GTRID && xid->state == XID_WANTS_GTRID)
        xid->state = !add_xa_part(&xid->text, value, xid->gtrid_size) ? XID_BAD
                     : xid->bqual_size                                ? XID_WANTS_BQUAL
                                                                      : XID_WHOLE;
    else if (label == LABEL_BQUAL && xid->state == XID_WANTS_BQUAL)
        xid->state = add_xa_part(&xid->text, value, xid->bqual_size) ? XID_WHOLE : XID_BAD;
}

static void add_table_entry(struct record *record, struct span value)
{
    uint64_t last;

    if (record->entry.state == XID_WHOLE && lsn_take(&value, &last)) {
        buf_separate(&record->open, ",");
        buf_add(&record->open, buf_span(&record->entry.text));
        buf_add_char(&record->open, '/');
        buf_add_u64(&record->open, record->entry_first);
        buf_add_char(&record->open, '/');
        buf_add_u64(&record->open, last);
        record->entries++;
    }
    record->entry.state = XID_ABSENT;
    record->entry_first = 0;
}

static bool is_key_character(char c)
{
    return is_alnum(c) || c == '_' || c == '.';
}

static void keep_field(struct record *record, struct span name, struct span value)
{
    struct buf *kept = &record->kept;
    struct lsn_text text;
    uint64_t pos;

    if (!span_all(name, is_key_character) || kept->len > 16 * KIB)
        return;
    buf_separate(kept, " ");
    buf_add(kept, SPAN("log."));
    for (size_t i = 0; i < name.len; i++)
        buf_add_char(kept, to_lower(name.ptr[i]));
    buf_add_char(kept, '=');
    escape_add_word(kept, lsn_take(&value, &pos) ? lsn_format(&text, pos) : span_take_word(&value));
}

static bool read_whole_number(struct span value, uint64_t *number)
{
    int32_t negative;

    value = span_take_word(&value);
    if (span_to_u64(value, number))
        return true;
    if (!span_to_i32(value, &negative))
        return false;
    *number = (uint32_t)negative;
    return true;
}

static bool read_size(struct record *record, struct span value)
{
    span_take(&value, SPAN("lrecsize ")); /* only saves time */
    take_number(&value, &record->size);
    return true;
}

/* Without a name it reads "Not known", in the language of the machine. */
static bool read_queue(struct record *record, struct span value)
{
    if (!is_queue_name(value) && !is_queue_name(value = span_unpadded(span_trim(value))))
        return true;
    if (!span_equal(value, SPAN("NULL")))
        buf_set(&record->queue, value);
    return true;
}

static bool read_qid(struct record *record, struct span value)
{
    record->has_null_qid = span_starts(value, SPAN("{NULL_QID}"));
    if (record->has_null_qid)
        return true;
    buf_set(&record->qid, SPAN("qid:"));
    if (!add_number_pair(&record->qid, value, SPAN("{Hash "), SPAN(", Counter: "))) {
        buf_clear(&record->qid);
        record->has_null_qid = span_has(value, "NULL");
    }
    return true;
}

static bool read_data_length(struct record *record, struct span value, const struct place *place)
{
    if (!read_whole_number(value, &record->data.claimed) && record_is_put(record))
        flaw_note(&record->flaw, "Data.Length is not a number", place->line);
    return true;
}

/* True if the label is one that a record has once, and its value was understood. */
static inline bool read_value(struct record *record, enum label label, struct span value,
                              const struct place *place)
{
    switch (label) {
    case LABEL_HLG:
        return read_size(record, value);
    case LABEL_TIME:
        read_time(record, value, place);
        return true;
    case LABEL_TYPE:
        return read_type(record, value);
    case LABEL_QUEUE:
        return read_queue(record, value);
    case LABEL_QID:
        return read_qid(record, value);
    case LABEL_PREV:
        return lsn_take(&value, &record->prev);
    case LABEL_SLOT:
        return read_whole_number(value, &record->slot);
    case LABEL_DATA_LENGTH:
        return read_data_length(record, value, place);
    case LABEL_TRAN_COUNT:
        return read_whole_number(value, &record->entries_claimed);
    case LABEL_XTRANID:
    case LABEL_XID:
    case LABEL_GTRID:
    case LABEL_BQUAL:
        read_xid_line(record, label, value);
        return false;
    case LABEL_FIRST_LSN:
        lsn_take(&value, &record->entry_first);
        return false;
    case LABEL_LAST_LSN:
        add_table_entry(record, value);
        return false;
    default:
        return true;
    }
}

/* After PrevLSN come the fields of the record's own type, which may name a queue again. */
static bool is_repeated_common_field(const struct record *record, enum label label)
{
    return label == LABEL_PREV ||
           ((label == LABEL_QUEUE || label == LABEL_QID) && !record_has(record, LABEL_PREV));
}

/* Of a number in any usual notation, such as 12, -1, 0x0C or X'0C'. */
static bool is_number_character(char c)
{
    return is_one_of(to_upper(c), "0123456789ABCDEFX'-,()");
}

void record_fields(struct record *record, const char *text, const struct field_place *fields,
                   size_t count, const struct place *place)
{
    for (const struct field_place *field = fields; field < fields + count; field++) {
        if (record_has(record, field->label))
            record->repeats_a_field |= is_repeated_common_field(record, field->label);
        else if (read_value(record, field->label, span_at(text + field->at, field->len), place))
            record->seen |= 1U << field->label;
        else if (field->label == LABEL_SLOT)
            record->has_unknown_number = true;
    }
}

void record_unknown_fields(struct record *record, struct span line)
{
    while (line.len) {
        struct dump_field field = field_take(record->vocabulary, &line);
        const struct span word = span_take_word(&field.value);

        record->has_unknown_label |= field.name.len > 0;
        if (field.name.len == 0)
            record->has_unknown_number |= span_any(field.value, is_digit);
        else if (field.label == LABEL_UNKNOWN || field.label == LABEL_SLOT)
            record->has_unknown_number |= word.len && span_all(word, is_number_character);
    }
}

void record_field(struct record *record, const struct dump_field *field, const struct place *place)
{
    if (record->is_header || field->label == LABEL_KEPT)
        keep_field(record, field->name, field->value);
    else
        record_fields(record, field->value.ptr,
                      &(struct field_place){field->label, 0, (uint32_t)field->value.len}, 1, place);
}
