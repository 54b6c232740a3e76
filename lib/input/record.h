/*
 * One log record of a dump, gathered from its labelled fields and turned into a row. Record types
 * go by name and fields by label, never by code or column.
 */
#ifndef MQLOG_INPUT_RECORD_H
#define MQLOG_INPUT_RECORD_H

#include "input/hexdump.h"

enum label {
    LABEL_HLG,
    LABEL_TIME,
    LABEL_TYPE,
    LABEL_XTRANID,
    LABEL_XID,
    LABEL_GTRID,
    LABEL_BQUAL,
    LABEL_QUEUE,
    LABEL_QID,
    LABEL_PREV,
    LABEL_SLOT,
    LABEL_DATA_LENGTH,
    LABEL_DATA,
    LABEL_TRAN_COUNT,
    LABEL_FIRST_LSN,
    LABEL_LAST_LSN,
    LABEL_KEPT,    /* goes into attrs as it is */
    LABEL_IGNORED, /* says nothing that the stream needs */
    LABEL_UNKNOWN
};

enum label label_named(struct span name);

struct record_type {
    const char *word, *other_word; /* what the name holds */
    enum op op;
    bool is_secret; /* it can hold passwords */
};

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

/* All zeros is ready for use, for one record after another. */
struct record {
    bool is_header; /* the log file header, which is read like a record */
    bool has_lsn;
    uint64_t pos, line;
    unsigned seen;                  /* a bit for each label whose value was understood */
    const struct record_type *type; /* NULL if it is not known */
    enum op op;
    struct buf type_name, queue, qid, kept;
    moment time;
    uint64_t prev, slot, size;
    struct xid_reader xid;
    struct hexdump data;
    struct flaw flaw;

    /* A transaction table's entries. */
    struct xid_reader entry;
    uint64_t entry_first, entries, entries_claimed;
    struct buf open;
};

void record_start(struct record *record, uint64_t line);
void record_field(struct record *record, enum label label, struct span name, struct span value,
                  const struct place *place);

static inline bool record_has(const struct record *record, enum label label)
{
    return (record->seen >> label & 1) != 0;
}

static inline bool record_is_put(const struct record *record)
{
    return record->op == OP_PUT || record->op == OP_PUTPART;
}

/* `without_data` says that a put with no hex lines is what dmpmqlog -d prints, not damage. */
void record_send(struct record *record, struct intake *intake, const char *file, bool without_data);
void record_free(struct record *record);

#endif
