/* The chosen stays in plain sentences, for a ticket. They claim no more than the log holds. */
#ifndef MQLOG_WHERE_EXPLAIN_H
#define MQLOG_WHERE_EXPLAIN_H

#include "base/sink.h"
#include "where/query.h"

/* Adds to a message's note the keys that its explanation needs. */
void explain_add_details(struct buf *note, const struct row *row);

/* Writes a paragraph for each chosen stay. The query must have `keeps_details` and `needs_judge`.
 */
void explain_stays(struct query *query, struct sink *out);

#endif
