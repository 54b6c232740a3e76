/*
 * A period of time that a user asks about, and how an estimated time stands to it.
 *
 * Call period_parse, then period_settle once the zone is set and the input's times are known.
 */
#ifndef MQLOG_STREAM_PERIOD_H
#define MQLOG_STREAM_PERIOD_H

#include "stream/window.h"

/* One end, as it was typed. */
struct period_end {
    moment local; /* NO_MOMENT for an open end; the time since midnight if it lacks a date */
    int64_t ahead;
    bool has_date, has_zone; /* without a zone of its own it is in that of base/zone.h */
    bool is_date_alone;
};

/* All zeros is "not asked". */
struct period {
    bool is_given;
    struct period_end typed[2];
    moment ends[2]; /* in UTC, once settled; both are included */
};

/*
 * "FROM,TO". Each is empty, a date, or a date and time or a time of day, perhaps with a zone. A
 * date as TO includes that day.
 */
MUST_CHECK bool period_parse(struct period *period, struct span text);

/*
 * Gives times of day their date in the input, which runs from `first` to `last`. Reports a failure
 * if no one date fits, or if the zone's clocks skip or repeat an end.
 */
MUST_CHECK bool period_settle(struct period *period, moment first, moment last);

enum overlap { OVERLAP_NONE, OVERLAP_PART, OVERLAP_WHOLE };

enum overlap period_overlap(const struct period *period, struct window window);

/* For the `end` below of something that has not ended. */
#define STILL_GOING ((struct window){INT64_MAX, INT64_MAX})

/*
 * For something that lasts: OVERLAP_WHOLE if it was surely going on at some time in the period, and
 * OVERLAP_PART if that depends on when exactly it started or ended.
 */
enum overlap period_meets(const struct period *period, struct window start, struct window end);

#endif
