/*
 * The traffic of each queue and application in each interval. The log does not name the
 * application that gets, so a get counts for the one that put its message.
 */
#ifndef MQLOG_OVERVIEW_TRAFFIC_H
#define MQLOG_OVERVIEW_TRAFFIC_H

#include "overview/sample.h"
#include "overview/site.h"
#include "stream/period.h"
#include "stream/table.h"
#include "verdict/judge.h"

struct flow;

struct traffic_cell {
    const struct site *site;
    struct span appl;
    moment start, end;
    uint64_t puts, gets, rollbacks, log_bytes;
    struct sample waits, replies;
};

typedef ARRAY(struct traffic_cell *) cell_list;

/* Set the first two members, and zero the rest. */
struct traffic {
    int64_t interval;
    const struct period *window;

    cell_list cells;
    uint64_t estimates; /* waits that are left out, since a time is not exact */
    struct map flows, by_flow_and_start;
    ARRAY(struct flow *) flow_of; /* of each stay, by its number in the ledger as that is built */
    struct buf key;
};

/* While the model runs under a ledger. The notes must have the sender. */
void traffic_add_step(struct traffic *traffic, const struct site *site, const struct step *step);
void traffic_add_rollback(struct traffic *traffic, const struct operation *operation, moment now);

/* Frees `flow_of` once the model has run, to make room for the judge. */
void traffic_end_steps(struct traffic *traffic);

/* Once the ledger is built. It sorts the cells by time, and then by log bytes. */
void traffic_add_waits(struct traffic *traffic, struct ledger *ledger, struct judge *judge);

#define TRAFFIC_COLUMNS                                                                            \
    "time qmgr queue appl puts gets rollbacks log_bytes wait_median wait_p95 wait_max "            \
    "reply_median reply_p95 reply_max"
void traffic_print(const struct traffic *traffic, struct table *table);

void traffic_cell_merge(struct traffic_cell *into, const struct traffic_cell *cell);
void traffic_cell_free(struct traffic_cell *cell);

/* Leaves the first two members. */
void traffic_free(struct traffic *traffic);

/* The median, the 95th percentile and the worst. */
enum { PERCENTILES = 3 };
extern const unsigned percentiles_shown[PERCENTILES];

#endif
