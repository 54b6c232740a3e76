/*
 * Looks for any of a set of byte strings, in a time that hardly grows with their number. Add them
 * all before the first search. All zeros finds nothing.
 */
#ifndef MQLOG_WHERE_NEEDLES_H
#define MQLOG_WHERE_NEEDLES_H

#include "base/map.h"
#include "base/memory.h"

/* Needles of about one length. The shortest sets the pace, so it must not slow the long ones. */
struct needle_group {
    ARRAY(struct span) sorted; /* none starts with another */
    size_t width, stride;      /* of the samples that are taken of a text */
    uint8_t *places;           /* by a sample's hash: bit N if a needle has it at offset N */
};

enum { NEEDLE_GROUPS = 4 };

struct needles {
    struct map all;
    struct needle_group groups[NEEDLE_GROUPS];
    bool is_prepared;
};

/* An empty needle is ignored. */
void needles_add(struct needles *needles, struct span needle);
bool needles_occur_in(struct needles *needles, struct span text);
void needles_free(struct needles *needles);

#endif
