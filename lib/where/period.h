/* A period of time that a user asks about, and how an estimated time stands to it. */
#ifndef MQLOG_WHERE_PERIOD_H
#define MQLOG_WHERE_PERIOD_H

#include "stream/window.h"

/* All zeros is "not asked". */
struct period {
    bool is_given;
    moment ends[2];     /* NO_MOMENT for an open end; both ends are included */
    int64_t ahead;      /* the zone of an end that has a date, which the other end shares */
    bool lacks_date[2]; /* only a time of day was given */
};

/* "FROM,TO". Each is a date and time, a time of day, or empty. */
MUST_CHECK bool period_parse(struct period *period, struct span text);

/* Gives times of day the date of the dump. Reports a failure if the dump has no one date. */
MUST_CHECK bool period_settle(struct period *period, moment first, moment last);

enum overlap { OVERLAP_NONE, OVERLAP_PART, OVERLAP_WHOLE };

enum overlap period_overlap(const struct period *period, struct window window);

#endif
