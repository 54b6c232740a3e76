/* The names of a distributed queue manager's log extents, whose numbers wrap after 9999999. */
#ifndef MQLOG_RECOVERY_EXTENT_H
#define MQLOG_RECOVERY_EXTENT_H

#include <inttypes.h>

#include "base/span.h"

typedef int32_t extent;

#define EXTENT_COUNT INT32_C(10000000)
#define NO_EXTENT INT32_C(-1)
#define EXTENT_NAME "S%07" PRId32 ".LOG" /* for printf */

/* The limit is above any real size, and small enough to multiply safely. */
enum { LOG_PAGE = 4096, SIZE_LIMIT = 1000000000 };
enum { USUAL_LAG = 20 }; /* extents from MEDIALOG to CURRLOG, or from that to the newest */

/* The whole span must be a name such as S0000012.LOG. */
extent extent_parse(struct span name);

/* The newest name within a text in any language. */
extent extent_find(struct span text);

/* How many steps lead forward from one to the other. */
static inline int32_t extent_distance(extent from, extent to)
{
    return (to - from + EXTENT_COUNT) % EXTENT_COUNT;
}

/* Of the two ways round the circle, the shorter is taken to be the true one. NO_EXTENT is false. */
static inline bool is_older(extent a, extent b)
{
    return a != b && a != NO_EXTENT && b != NO_EXTENT && extent_distance(a, b) < EXTENT_COUNT / 2;
}

static inline extent later_of(extent a, extent b)
{
    return a == NO_EXTENT || is_older(a, b) ? b : a;
}

#endif
