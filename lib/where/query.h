/*
 * Which stays the user asks for. Ids, texts and keys select messages, the story is followed from
 * those, and where/narrow.h then narrows the result.
 */
#ifndef MQLOG_WHERE_QUERY_H
#define MQLOG_WHERE_QUERY_H

#include "stream/period.h"
#include "stream/queue_set.h"
#include "verdict/judge.h"
#include "where/getters.h"
#include "where/keys.h"
#include "where/opaque.h"
#include "where/search.h"
#include "where/ties.h"
#include "where/wanted_txns.h"

/* Words in a message's note, besides those that keep the name that they have in `attrs`. */
#define NOTE_SELECTED SPAN("selected") /* by -g and -K */
#define NOTE_EXCLUDED SPAN("excluded") /* by -X */
#define NOTE_PARTIAL SPAN("partial")   /* -K or -X lists only some of what it holds */

enum repeats_by { REPEATS_NOT_ASKED, REPEATS_BY_KEY, REPEATS_BY_BODY };

/* All zeros asks for everything. */
struct query {
    struct map ids;
    struct wanted_txns txns;
    bool has_ids; /* or transactions */
    struct search search;
    struct query_keys keys;
    bool follows_nothing, follows_transactions;
    struct map queues; /* a queue set */
    unsigned fates;    /* a bit for each; 0 for all */
    struct period put, get, window;
    enum repeats_by repeats_by;
    bool wants_replayable;
    bool wants_doubtful; /* instead of those kept */
    hold_set accepted;

    /* What must be kept of the input. */
    bool keeps_details; /* for sentences and pictures */
    bool keeps_rows;    /* for story_rows_print */
    bool keeps_senders; /* for the columns `appl` and `user` */
    bool keeps_getters; /* for the column `getter` */
    bool needs_judge;   /* for verdicts, and for what came of a message */

    struct ledger ledger;
    struct choice *choices; /* set by query_choose */
    struct judge judge;     /* opened by it, with `needs_judge` */
    struct getters getters;
    struct opaque_bodies opaque; /* counted until a message matches by content */
    bool has_match, has_publications;
    struct buf note;
    struct unpacked_row message;
};

/* Whether each selected stay is accounted for: with -X or -T. */
static inline bool query_accounts(const struct query *query)
{
    return query->wants_replayable || query->keys.excluded.all.count > 0;
}

/* Takes an id as people paste it, a `txn` or an XID. Each reports a failure, and returns false, for
 * a bad value. */
MUST_CHECK bool query_add_id(struct query *query, struct span text, const struct place *place);
MUST_CHECK bool query_add_ids(struct query *query, const char *file_and_column);
MUST_CHECK bool query_add_fates(struct query *query, struct span list);

/* Whether an id that was asked for belongs to no stay. `wanted` is a value of `ids`. */
bool query_id_is_absent(const void *wanted);

/* Call it for every row. */
void query_add_row(struct query *query, const struct row *row);

/* Builds the ledger, once all rows have been added. False after a failure. */
MUST_CHECK bool query_build(struct query *query);

/*
 * Makes the choices, says what it could not decide or find, and returns the count. NOT_FOUND after
 * a failure.
 */
size_t query_choose(struct query *query);
void query_free(struct query *query);

#endif
