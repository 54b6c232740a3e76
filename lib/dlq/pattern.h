/*
 * The text patterns of a rules table: "*" is any run of characters, and "?" any one unless only
 * blanks are left. A field is matched whole, but for its trailing blanks.
 */
#ifndef MQLOG_DLQ_PATTERN_H
#define MQLOG_DLQ_PATTERN_H

#include "base/span.h"

bool pattern_matches(struct span pattern, struct span field);

/* Whether `wider` surely matches everything that `narrower` does. */
bool pattern_covers(struct span wider, struct span narrower);

/* False if no field can match both. */
bool patterns_may_overlap(struct span a, struct span b);

#endif
