/* The words of a dump: the labels of its fields and the names of its record types. */
#ifndef MQLOG_INPUT_VOCABULARY_H
#define MQLOG_INPUT_VOCABULARY_H

#include "base/memory.h"
#include "stream/row.h"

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
    LABEL_TRAN_COUNT,
    LABEL_FIRST_LSN,
    LABEL_LAST_LSN,
    LABEL_KEPT,    /* goes into attrs as it is */
    LABEL_IGNORED, /* says nothing that the stream needs */
    LABEL_UNKNOWN
};

/* A field's label, or a record type. */
struct dump_term {
    struct span word; /* the whole label, or a part of the type's name */
    enum label label; /* LABEL_UNKNOWN for a type */
    enum op op;
    const char *other_word; /* another part that the name must hold, or "" */
    bool is_secret;         /* records of the type can hold passwords */
};

/* All zeros is the built-in table. Terms that are added are tried before it. */
struct vocabulary {
    ARRAY(struct dump_term) added;
};

enum label vocabulary_label(const struct vocabulary *vocabulary, struct span name);

/* NULL if the type is not known. */
const struct dump_term *vocabulary_type(const struct vocabulary *vocabulary, struct span name);

#endif
