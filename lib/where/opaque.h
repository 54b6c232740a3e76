/* Counts the bodies whose content no search can see, since they are compressed or encrypted. */
#ifndef MQLOG_WHERE_OPAQUE_H
#define MQLOG_WHERE_OPAQUE_H

#include "stream/row.h"

/* All zeros has seen none. */
struct opaque_bodies {
    uint64_t compressed, encrypted;
    struct buf bytes;
};

void opaque_count(struct opaque_bodies *bodies, const struct row *row);

/* Says on standard error how many there are. False if there are none. */
bool opaque_report(const struct opaque_bodies *bodies);

#endif
