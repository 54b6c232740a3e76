/*
 * A queue's depth, from its messages in order of arrival. All zeros is empty. It goes by positions
 * in the log, since many records can have one time.
 */
#ifndef MQLOG_OVERVIEW_GAUGE_H
#define MQLOG_OVERVIEW_GAUGE_H

#include "base/memory.h"
#include "ledger/ledger.h"

#define NEVER INT64_MAX

struct gauge {
    ARRAY(uint64_t) leaving; /* where each message leaves: a heap, the soonest first */
    uint64_t staying;        /* those that never leave */
};

/* Each adds a message, and gives the depth with it. The stay must have a time of leaving. */
uint64_t gauge_add_older(struct gauge *gauge, const struct stray_get *get); /* before any stay */
uint64_t gauge_add_stay(struct gauge *gauge, const struct ledger_entry *stay);
void gauge_free(struct gauge *gauge);

/*
 * When the message stopped counting in CURDEPTH: NEVER if it counts at the end of its log, and
 * NO_MOMENT if that is not known.
 */
moment time_of_leaving(const struct ledger_entry *stay);

#endif
