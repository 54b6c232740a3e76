/*
 * Which stays the user asks for. Ids and texts select messages, the story is followed from those,
 * and queues, fates and periods then narrow the result.
 */
#ifndef MQLOG_WHERE_QUERY_H
#define MQLOG_WHERE_QUERY_H

#include "base/source.h"
#include "stream/queue_set.h"
#include "where/links.h"
#include "where/period.h"
#include "where/search.h"

/* All zeros asks for everything. */
struct query {
    struct map ids;
    bool has_ids;
    struct search search;
    bool follows_nothing;
    struct map queues; /* a queue set */
    unsigned fates;    /* a bit for each; 0 for all */
    struct period put, get;

    /* What must be kept of the input. */
    bool keeps_details; /* for where/explain.h */
    bool keeps_rows;    /* for story_rows_print */

    struct ledger ledger;
    struct choice *choices; /* set by query_choose */
    struct buf note;
};

/* Takes an id as people paste it. Each reports a failure, and returns false, for a bad value. */
MUST_CHECK bool query_add_id(struct query *query, struct span text, const struct place *place);
MUST_CHECK bool query_add_ids(struct query *query, struct source *list);
MUST_CHECK bool query_add_fates(struct query *query, struct span list);

/* Call it for every row. */
void query_add_row(struct query *query, const struct row *row);

/*
 * Builds the ledger, makes the choices, says what it could not decide or find, and returns the
 * count. NOT_FOUND after a failure.
 */
size_t query_choose(struct query *query);
void query_free(struct query *query);

#endif
