/*
 * What went wrong in some logs. Units of work, traffic and gaps are watched while the ledger is
 * built, and the rest is read from the ledger. overview/finders.h has a function for each kind.
 *
 * Set the options, and zero the rest. Call overview_add_row for each row, overview_build, and then
 * overview_find if the findings are wanted.
 */
#ifndef MQLOG_OVERVIEW_OVERVIEW_H
#define MQLOG_OVERVIEW_OVERVIEW_H

#include "mq/business_key.h"
#include "overview/command.h"
#include "overview/finding.h"
#include "overview/traffic.h"
#include "txn/unit_watch.h"

struct overview {
    struct map queues; /* a queue set */
    struct period window;
    struct operands operands;
    struct key_finder keys;
    ARRAY(const char *) key_specs; /* as they were typed */
    struct traffic traffic;        /* it is counted if it has an interval */

    struct trouble_rows found;
    struct window span; /* of all the logs */
    struct ledger ledger;
    struct sites sites;
    struct judge judge;
    bool is_judging, may_have_dead_letters, has_found_key;
    struct buf note, scratch;

    /* While the model runs. */
    struct unit_watch units;
    struct model_watcher unit_watcher;
    struct map jobs;           /* see overview/units.c */
    struct map older_messages; /* see overview/poison.c */
    struct sample unit_lengths;
    const char *file;
    uint64_t unseen_bytes;
    moment last_time;
};

void overview_add_row(struct overview *overview, const struct row *row);

/* False after a failure has been reported. */
MUST_CHECK bool overview_build(struct overview *overview);
void overview_find(struct overview *overview);
void overview_free(struct overview *overview);

/* Opens the judge at the first need. */
struct judge *overview_judge(struct overview *overview);

#endif
