/* The words of a dump: the labels of its fields and the names of its record types. */
#ifndef MQLOG_INPUT_VOCABULARY_H
#define MQLOG_INPUT_VOCABULARY_H

#include "base/map.h"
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
    struct span
        word; /* the whole label; an added type's whole name, or words from a built-in one's */
    enum label label; /* LABEL_UNKNOWN for a type */
    enum op op;
    const char *other_word; /* another word that the name must hold, or "" */
};

/* All zeros is the built-in table. Terms from a layout file are tried before it. */
struct vocabulary {
    ARRAY(struct dump_term) added;
    struct map words;   /* holds their text */
    uint64_t lsn_slack; /* how much further than its size a record may move the LSN on */
};

enum label vocabulary_label(const struct vocabulary *vocabulary, struct span name);

/* The built-in label that a layout file means, in any case; "ignore" is one. And the reverse. */
enum label label_named(struct span name);
const char *label_name(enum label label);

enum { PLAIN_NAME_SIZE = 96 };

/* A type's name or a label, without any code in brackets, with single blanks, and ended by a NUL.
 */
struct span plain_name(char name[PLAIN_NAME_SIZE], struct span value);

/* `name` is from plain_name. NULL if the type is not known, or could be one of two. */
const struct dump_term *vocabulary_type(const struct vocabulary *vocabulary, struct span name);

/* Whether every word of a type's name is one that MQ is known to use, so that it may be published.
 */
bool type_has_only_mq_words(struct span name);

/* Whether records of the type can hold passwords, whatever a layout file calls it. */
bool type_is_secret(struct span name);

/* Copies the term's word. It replaces any earlier term for that word. */
void vocabulary_add(struct vocabulary *vocabulary, struct dump_term term);
void vocabulary_free(struct vocabulary *vocabulary);

#endif
