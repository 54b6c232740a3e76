/*
 * One log record of a dump, gathered from its labelled fields and turned into a row. Record types
 * go by name and fields by label, never by code or column.
 */
#ifndef MQLOG_INPUT_RECORD_H
#define MQLOG_INPUT_RECORD_H

#include "input/fields.h"
#include "input/hexdump.h"

/* A transaction id in the stream's form, which for XA is gathered from several lines. */
struct xid_reader {
    struct buf text;
    uint64_t gtrid_size, bqual_size;
    enum {
        XID_ABSENT,
        XID_WANTS_FORMAT,
        XID_WANTS_GTRID,
        XID_WANTS_BQUAL,
        XID_WHOLE,
        XID_BAD
    } state;
};

/* What follows a record. */
enum sequel {
    SEQUEL_OTHER,   /* another record, or an end that may have come too early */
    SEQUEL_CLOSING, /* the message that closes a good run */
    SEQUEL_END      /* any other end of a run that was not cut: proper if the record is whole */
};

/* Set `vocabulary` and zero the rest. It then serves for one record after another. */
struct record {
    const struct vocabulary *vocabulary;
    bool is_header; /* the log file header, which is read like a record */
    bool has_lsn, follows_one_without_prev;
    uint64_t pos, line;
    unsigned seen;                /* a bit for each label whose value was understood */
    const struct dump_term *type; /* NULL if it is not known */
    bool is_secret;               /* its type can hold passwords */
    enum op op;
    struct span type_name;
    struct map types_met; /* by the field's text */
    struct buf queue, qid;
    bool has_null_qid; /* `qid` is empty because the record says so, and not from damage */
    struct buf kept;   /* the log.* keys, ready for attrs */
    struct buf zone;   /* the last time zone understood; `zone_ahead` is its offset */
    int64_t zone_ahead;
    moment time;
    uint64_t prev, slot, size;
    struct xid_reader xid;
    struct hexdump data;
    struct flaw flaw;
    struct buf closing; /* the error that dmpmqlog reported in this run, if any */

    /* What shows that it is cut short, or is the start of one record and the end of another. */
    bool repeats_a_field, ends_at_slot;
    bool run_has_prev, gets_go_past_slot; /* as earlier records of the run have shown */

    bool has_unknown_label, has_unknown_number; /* the second could be a slot under another label */

    /* A transaction table's entries. */
    struct xid_reader entry;
    uint64_t entry_first, entries, entries_claimed;
    struct buf open;
};

/* Forgets what the records of an earlier run of dmpmqlog have shown. */
void record_start_run(struct record *record);
void record_start(struct record *record, uint64_t line);
void record_field(struct record *record, const struct dump_field *field, const struct place *place);

/* Notes the rest of a line, from a label that is not known. */
void record_unknown_fields(struct record *record, struct span line);

/* The same as record_field for several fields of `text`, none of which is a header's or is to be
 * kept. */
void record_fields(struct record *record, const char *text, const struct field_place *fields,
                   size_t count, const struct place *place);

static inline bool record_has(const struct record *record, enum label label)
{
    return (record->seen >> label & 1) != 0;
}

/* PrevLSN is the last field that every record has, unless this dump has no such line. */
static inline bool record_has_its_fields(const struct record *record)
{
    return record_has(record, LABEL_PREV) ||
           (record->follows_one_without_prev && record_has(record, LABEL_QID));
}

static inline bool record_is_put(const struct record *record)
{
    return record->op == OP_PUT || record->op == OP_PUTPART;
}

/* `without_data` says that a put with no hex lines is what dmpmqlog -d prints, not damage. */
void record_send(struct record *record, struct row_maker *maker, const char *file,
                 bool without_data, enum sequel sequel);
void record_free(struct record *record);

#endif
