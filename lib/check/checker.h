/*
 * Runs the reader's rows through the decoder and the model, and counts where what a dump says
 * twice does not agree. It keeps numbers and the names of types and labels, and nothing else.
 *
 * Call checker_open, read dumps with the row maker, then checker_finish and checker_free.
 */
#ifndef MQLOG_CHECK_CHECKER_H
#define MQLOG_CHECK_CHECKER_H

#include "check/words.h"
#include "decode/decoder.h"
#include "model/model.h"

enum check {
    CHECK_RECORDS,
    CHECK_LABELS,
    CHECK_TYPES,
    CHECK_ORDER,
    CHECK_STEPS,
    CHECK_CHAINS,
    CHECK_LENGTHS,
    CHECK_HEADERS,
    CHECK_INDEXES,
    CHECK_SLOTS,
    CHECK_TABLES,
    CHECK_TIMES,
    CHECK_ENDING,
    CHECK_FATES,
    CHECK_COUNT
};

struct score {
    uint64_t made, failed;
    uint64_t first_pos; /* of a failure */
};

/* Where headers that lack a value in its place have it instead. */
struct votes {
    uint64_t headers, for_word[256];
};

struct checker {
    struct score scores[CHECK_COUNT];
    struct words words;
    uint64_t first_pos, last_pos, last_size;
    uint64_t widest_excess; /* of an LSN step over its record's size */
    uint64_t early_gets, early_transactions, early_messages; /* begun before the dump */
    bool has_version[UINT8_MAX + 1];                         /* of those not accepted */
    struct votes map_index, body_length;

    const struct layout *layout;
    struct decoder decoder;
    struct model model;
    struct buf body;
    const struct row *row; /* the one that the model has */
    uint64_t log_start;    /* where the model's log starts: again after each step back */
    bool table_disagrees;  /* the one at hand, with the records before it */
    struct score cleared;  /* stays that have ended, and that an unknown type may have cleared */
    moment last_time;
    bool has_ending, follows_damage;
    uint64_t without_data; /* puts, as after dmpmqlog -d */
};

void checker_open(struct checker *checker, struct row_maker *maker, const struct layout *layout);
void checker_finish(struct checker *checker);
bool checker_is_sound(const struct checker *checker);
void checker_free(struct checker *checker);

#endif
