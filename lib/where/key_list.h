/*
 * The keys of one -K or -X list. A key costs about 16 bytes of memory; the text of a long list
 * waits in TMPDIR.
 *
 * Call key_list_read, then key_list_has for the key of every message, then key_list_finish. After
 * that only key_list_has_lookalike can be asked.
 */
#ifndef MQLOG_WHERE_KEY_LIST_H
#define MQLOG_WHERE_KEY_LIST_H

#include "base/spool.h"
#include "where/list_file.h"

/* All zeros is empty. */
struct key_list {
    const char *name; /* for notices */
    size_t count, matched;
    size_t round_numbers,
        exact_numbers; /* of over 15 digits: with only zeros after those, or not */

    struct spool texts; /* each entry, after two bytes of length */
    uint64_t *slots;    /* open addressing; 0 is free */
    size_t size;        /* a power of two */
    struct buf scratch;
};

/* Reports a failure for an entry that cannot be a key. */
MUST_CHECK bool key_list_read(struct key_list *keys, struct list_file *list);

/* Compares whole keys, byte for byte, and notes that the entry has matched. */
bool key_list_has(struct key_list *keys, struct span key);

/* Names the entries that matched nothing. */
void key_list_finish(struct key_list *keys);

/*
 * Whether an entry that matched nothing may be this key after a person or a spreadsheet changed
 * its case, its punctuation, its leading zeros, or its digits after the fifteenth. An entry that
 * matched counts too, if every long number in the list has only zeros after the fifteenth digit.
 */
bool key_list_has_lookalike(struct key_list *keys, struct span key);
void key_list_free(struct key_list *keys);

#endif
