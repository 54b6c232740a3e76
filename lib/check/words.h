/*
 * The record types and labels that a dump uses, and what its records show of the unknown ones.
 * A name is printed only if it is shown to be MQ's own, since people type remarks into a dump.
 * All zeros is empty.
 */
#ifndef MQLOG_CHECK_WORDS_H
#define MQLOG_CHECK_WORDS_H

#include "input/record.h"

/* The next record that has the same slot or, for a record without one, the same transaction. */
enum follower {
    FOLLOWER_PUT,     /* so the slot had been emptied */
    FOLLOWER_GET,     /* so it had not */
    FOLLOWER_OUTCOME, /* a Commit or Rollback that is chained to it */
    FOLLOWER_UNDO,    /* an undo or End that is chained to it */
    FOLLOWER_WORK,    /* any other that is chained to it */
    FOLLOWER_RESTART, /* one that is not, so the transaction had ended */
    FOLLOWER_KINDS
};

/* The key is the name, which is empty for all those that do not look like MQ's wording. */
struct type_seen {
    uint64_t count;
    enum op op;
    bool is_known;

    /* For an unknown type: how many of its records had each of these. */
    uint64_t slots, queues, xids, heads, parts, without_prev, after_rollback;
    uint64_t followers[FOLLOWER_KINDS];
};

/* An unknown label. Sets of labels have a bit for each. */
struct label_seen {
    uint64_t count, first_pos;
    unsigned fits;   /* the labels that its values could always have had */
    unsigned wanted; /* those that a record which had it was without */
    uint64_t number; /* its last value */

    const struct type_seen *type; /* of the first record that had it */
    uint64_t in_type;             /* how many records of that type had it */
};

struct words {
    struct map types, labels;
    uint64_t known[LABEL_KEPT];   /* records that have each label */
    uint64_t lacking[LABEL_KEPT]; /* and those that should, and do not */
    uint64_t other_lines;         /* not understood, and not to be shown */
    bool has_op[OP_COUNT];

    struct label_seen *in_record[32];
    size_t in_record_count;
    struct map
        last_records; /* slots and transactions whose last record was unknown, or a rollback */
    struct buf key;
};

void words_add_unknown_field(struct words *words, const struct record *record,
                             const struct dump_field *field);

/* Returns the labels that the record should have had and lacks. */
unsigned words_add_record(struct words *words, const struct record *record);

/* The known label that this one stands for, or LABEL_UNKNOWN. Another may fit that as well. */
enum label label_meaning(const struct label_seen *label);

/* Whether the dump shows that MQ wrote this label. No other may be printed. */
bool label_is_mqs(const struct words *words, const struct label_seen *label);

/* The same for the name of a record type. */
bool type_is_mqs(const struct type_seen *type);

/* Adds lines for a layout file. Those that the dump cannot decide are comments. */
void words_mend(const struct words *words, struct buf *out);
void words_free(struct words *words);

#endif
