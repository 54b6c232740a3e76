/*
 * All that a masked stream may hold. A column or key that is not here is left out, and one that is
 * here must have the form given for it, so nothing passes just because nobody thought of it.
 */
#ifndef MQLOG_MASK_LIST_H
#define MQLOG_MASK_LIST_H

#include "stream/row.h"

enum treatment {
    /* Kept, if they have this form. */
    MASK_NUMBERS, /* with commas between, if there are several */
    MASK_FIELD,   /* a number from a message's own bytes, if it is sure to be that field's */
    MASK_TIME,
    MASK_LSN,
    MASK_TXN,
    MASK_WORDS, /* from the rule's own list, with commas between */
    MASK_REASON,
    MASK_WHY,
    MASK_NO_ROUTE,
    MASK_HEADERS,

    /* Pseudonyms. */
    MASK_NAME,
    MASK_ID,
    MASK_XID,
    MASK_OPEN,

    /* Pseudonyms, unless they are made of MQ's own words. */
    MASK_FORMAT,
    MASK_TYPE,

    /* Pseudonyms, except with -Q. */
    MASK_OBJECT, /* the name of a queue or a queue manager */
    MASK_QUEUE,  /* the same, or qid:HASH.COUNTER */
    MASK_QID,
    MASK_QUEUE_URI,

    MASK_PRESENCE /* only the fact that the key is there */
};

struct mask_rule {
    enum treatment treatment;
    const char *names; /* of the keys, with blanks between; "*" stands for each kind of header */
    const char *words; /* the values that may pass, with blanks between */
};

/* NULL for a column that is left empty, and for `pos`, `op`, `outcome` and `attrs`, made anew. */
extern const struct mask_rule *const column_rules[COLUMN_COUNT];

/* The last has no names. */
extern const struct mask_rule key_rules[];

#endif
