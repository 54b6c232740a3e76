/*
 * The message descriptor (MQMD). One table of its fields drives the log decoder, the readers of
 * unload files and listings, the unload writer, and the stream's columns and `attrs`.
 */
#ifndef MQLOG_MQ_DESCRIPTOR_H
#define MQLOG_MQ_DESCRIPTOR_H

#include "base/bytes.h"
#include "base/lsn.h"
#include "stream/row.h"

enum { ID_SIZE = 24, FORMAT_SIZE = 8, NAME_SIZE = 48 };

/* Text is padded, and in the queue manager's own code page. */
struct descriptor {
    int32_t version, report, msg_type, expiry, feedback, encoding, ccsid, priority, persistence;
    int32_t backout_count, appl_type, seq_number, offset, flags, original_length;
    char format[FORMAT_SIZE], msgid[ID_SIZE], correlid[ID_SIZE], groupid[ID_SIZE];
    char reply_q[NAME_SIZE], reply_qmgr[NAME_SIZE], user[12], token[32], identity[32];
    char appl[28], put_date[8], put_time[8], origin[4];
};

enum field_type {
    FIELD_NUMBER,
    FIELD_TEXT,  /* ends at a NUL or at trailing blanks */
    FIELD_BYTES, /* padded with zeros, and shown in hex */
    FIELD_DATA   /* text that applications also put bytes in: only trailing blanks are padding */
};

struct descriptor_field {
    const char *name; /* in the MQMD, and in an amqsbcg listing */
    const char *code; /* in an unload file */
    struct span key;  /* in `attrs`; empty where a column holds the field */
    enum field_type type;
    size_t member, size;
    int stored_at; /* in a stored message; -1 where it is not known to be there */
    int32_t usual; /* a number's default */
    bool always;   /* it goes into `attrs` even at its default */
};

enum { DESCRIPTOR_FIELDS = 28, VERSION_1_FIELDS = 23 };

/* In the order of the MQMD, and of an unload file. */
extern const struct descriptor_field descriptor_fields[DESCRIPTOR_FIELDS];

const struct descriptor_field *descriptor_field_by_key(struct span key);

/* MQ's defaults, which an unload file relies on. */
void descriptor_reset(struct descriptor *md);

int32_t descriptor_number(const struct descriptor *md, const struct descriptor_field *field);
struct span descriptor_bytes(const struct descriptor *md, const struct descriptor_field *field);
void descriptor_set_number(struct descriptor *md, const struct descriptor_field *field,
                           int32_t value);

/* Cuts or pads to fit. */
void descriptor_set_bytes(struct descriptor *md, const struct descriptor_field *field,
                          struct span bytes);

/* Decimal for a number, and hex for anything else. False if it is not that, or is too long. */
MUST_CHECK bool descriptor_parse(struct descriptor *md, const struct descriptor_field *field,
                                 struct span text);

/* Room for the columns that a row is to point at. */
struct descriptor_text {
    char ids[3][2 * ID_SIZE], format[FORMAT_SIZE];
    struct moment_text put_time;
};

/* Fills the ids, `puttime` and `format`, and adds the other fields to `attrs`. */
void descriptor_to_row(const struct descriptor *md, struct row *row, struct descriptor_text *text,
                       struct buf *attrs);

/* The reverse. False if a value in the row is malformed. */
MUST_CHECK bool descriptor_from_row(struct descriptor *md, const struct row *row,
                                    struct buf *scratch);

/* A MsgId, CorrelId or GroupId. */
bool id_is_zero(const char id[ID_SIZE]);

/* An id's column: lower-case hex, and empty when it is all zeros. */
struct span id_format(char text[2 * ID_SIZE], const char id[ID_SIZE]);

/* False, and all zeros, if the text is neither empty nor 48 hex digits. */
bool id_parse(char id[ID_SIZE], struct span text);

#endif
