/* A queue's depth, from its messages in order of arrival. All zeros is empty. */
#ifndef MQLOG_OVERVIEW_GAUGE_H
#define MQLOG_OVERVIEW_GAUGE_H

#include "base/memory.h"
#include "ledger/ledger.h"

#define NEVER INT64_MAX

struct gauge {
    ARRAY(moment) leaving; /* a heap, the soonest first */
    uint64_t staying;      /* those that never leave */
};

/* Adds a message that is there from `put` until `left`, and gives the depth with it. */
uint64_t gauge_add(struct gauge *gauge, moment put, moment left);
void gauge_free(struct gauge *gauge);

/*
 * When the message stopped counting in CURDEPTH: NEVER if it counts at the end of its log, and
 * NO_MOMENT if that is not known.
 */
moment time_of_leaving(const struct ledger_entry *stay);

#endif
