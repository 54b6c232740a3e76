/* Checks the files of a trail against the sums that its runs recorded. */
#ifndef MQLOG_AUDIT_VERIFY_H
#define MQLOG_AUDIT_VERIFY_H

#include "audit/trail.h"
#include "stream/table.h"

#define VERIFY_COLUMNS "file result"

/* Writes a row for each file, the newest first. False unless all are as written, or retired. */
MUST_CHECK bool trail_verify(struct audit_trail *trail, struct table *table);

#endif
