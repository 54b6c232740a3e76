/*
 * The keys of one -K or -X list. A key costs about 50 bytes of memory; the text of a long list
 * waits in TMPDIR.
 *
 * Call key_list_read, then key_list_has for the key of every message, then key_list_finish. After
 * that only key_list_confuses and key_list_has_lookalike can be asked.
 */
#ifndef MQLOG_WHERE_KEY_LIST_H
#define MQLOG_WHERE_KEY_LIST_H

#include "base/map.h"
#include "base/spool.h"
#include "where/list_file.h"

struct key_entry {
    struct hash_node node;
    uint64_t offset; /* of its text */
    uint16_t len;
    bool is_unmatched; /* never set on the repeat of an entry */
};

/* All zeros is empty. */
struct key_list {
    const char *name; /* for notices */
    bool has_column;  /* it was given as FILE:COLUMN */
    size_t count, matched;
    size_t round_numbers,
        exact_numbers; /* of over 15 digits: with only zeros after those, or not */

    struct spool texts;
    ARRAY(struct key_entry) entries;
    struct hash_index index; /* by text; once finished, the unmatched entries by their outline */
    struct map
        confused; /* each unlisted key whose spreadsheet version is an entry, and that entry */
    struct buf scratch, text;
};

/* Reports a failure for an entry that cannot be a key. */
MUST_CHECK bool key_list_read(struct key_list *keys, struct list_file *list);

/* Compares whole keys, byte for byte, and notes that the entry has matched. */
bool key_list_has(struct key_list *keys, struct span key);

/* Names the entries that matched nothing. */
void key_list_finish(struct key_list *keys);

/*
 * Whether the key is one of a pair such as 4711 and 004711, of which the list has only the first,
 * and a message has the second. A spreadsheet makes the one of the other.
 */
bool key_list_confuses(struct key_list *keys, struct span key);

/*
 * Whether an entry that matched nothing may be this key after a person or a spreadsheet changed
 * its case, its punctuation, its leading zeros, or its digits after the fifteenth.
 */
bool key_list_has_lookalike(struct key_list *keys, struct span key);
void key_list_free(struct key_list *keys);

#endif
