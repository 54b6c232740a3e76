/* What the files that gather logs call in each other. Their users need only log/streams.h. */
#ifndef MQLOG_LOG_PARTS_H
#define MQLOG_LOG_PARTS_H

#include "log/cursor.h"

/*
 * Once the input has ended: finds which streams were cut short, and orders those that were sorted.
 */
void streams_settle(struct streams *streams);

/* Whether two names are both known, and are not the same. */
static inline bool names_differ(struct span a, struct span b)
{
    return a.len && b.len && !span_equal(a, b);
}

#endif
