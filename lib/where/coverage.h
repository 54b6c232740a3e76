/* Whether the logs in the input reach over the windows that a query asks about. */
#ifndef MQLOG_WHERE_COVERAGE_H
#define MQLOG_WHERE_COVERAGE_H

#include "where/query.h"

/* Whether that log has a queue that -q chooses. */
bool log_has_chosen_queue(const struct query *query, size_t log);

/*
 * Gives the span of a log that falls short: as a warning, or for a query that gives an account as a
 * failure, and then false. The periods must be settled.
 */
MUST_CHECK bool windows_are_covered(const struct query *query);

#endif
