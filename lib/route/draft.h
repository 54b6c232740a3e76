/*
 * An activity while it is being read. PCF and dspmqrte's text hold the same fields in the same
 * groups, so one table knows them by id and by label, and both readers give their values as text:
 * numbers in decimal or by name, and bytes in hex.
 *
 * Call draft_start, then draft_add_operation and draft_set, then draft_finish.
 */
#ifndef MQLOG_ROUTE_DRAFT_H
#define MQLOG_ROUTE_DRAFT_H

#include "base/map.h"
#include "base/notice.h"
#include "route/activity.h"

/* The values are the ids of the PCF groups. */
enum activity_group {
    GROUP_TRACE_ROUTE = 8003,
    GROUP_OPERATION = 8004,
    GROUP_ACTIVITY = 8005,
    GROUP_EMBEDDED_MQMD = 8006,
    GROUP_MESSAGE = 8007,
    GROUP_MQMD = 8008
};

/* What an activity says of the traced message's descriptor. Ids are lower-case hex. */
struct traced {
    struct span msgid, correlid, format, report;
};

struct draft {
    struct map *names;
    const struct place *place;
    struct activity activity;
    struct traced outer, embedded; /* the first MQMD and the first EmbeddedMQMD */
    struct buf scratch;
};

struct activity_field;

/* NULL for a field that routes do not need. */
const struct activity_field *field_by_id(enum activity_group group, int32_t id);
const struct activity_field *field_by_label(enum activity_group group, struct span label);

/* `names` and `place` are the caller's to set, once. */
void draft_start(struct draft *draft);

/* Opens an operation. The fields of GROUP_OPERATION need one. */
void draft_add_operation(struct draft *draft);

/* The open operation, or NULL. */
struct route_operation *draft_operation(const struct draft *draft);

/* A field keeps its first value. One that makes no sense gets a warning. */
void draft_set(struct draft *draft, const struct activity_field *field, struct span value);

/* An id in lower case, interned. Empty if it is all zeros, or not 48 hex digits. */
struct span draft_id(struct draft *draft, struct span digits);

/* The descriptor of the message itself, not of its transmission, as far as it is known. */
struct traced draft_traced(const struct draft *draft);

/* Returns the finished activity. The caller must free its operations. */
struct activity draft_finish(struct draft *draft);

void draft_free(struct draft *draft);

#endif
