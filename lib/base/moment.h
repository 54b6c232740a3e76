/* Points in time, as microseconds since 1970 in the years 1 to 9999. No time zone is applied. */
#ifndef MQLOG_BASE_MOMENT_H
#define MQLOG_BASE_MOMENT_H

#include "base/buf.h"

typedef int64_t moment;

#define NO_MOMENT INT64_MIN
#define MILLISECOND INT64_C(1000)
#define SECOND (1000 * MILLISECOND)
#define MINUTE (60 * SECOND)
#define HOUR (60 * MINUTE)
#define DAY (24 * HOUR)

struct date {
    int year, month, day;
};

/* NO_MOMENT if there is no such day. */
moment moment_of_date(struct date date);
moment moment_midnight(moment when);
bool moment_is_valid(moment when);

/* The largest multiple of `unit` that is not after `when`. */
moment moment_floor(moment when, int64_t unit);

/* "2024-03-01", with any one separator or none. NO_MOMENT if that is not next. */
moment moment_take_date(struct span *text);

/*
 * "09:00", "09:00:00.25", "09.00.00" or MQ's "09000025", as the time since midnight. NO_MOMENT if
 * that is not next.
 */
int64_t moment_take_clock(struct span *text);

/* A date, then "T" or blanks, then a clock. */
moment moment_take(struct span *text);

/* "+1", "-5", "+5:30", "+0530" or "+5.5", as the time ahead of UTC. */
bool moment_take_zone(struct span *text, int64_t *ahead);

/* A whole date and time, then perhaps "Z" or a zone. A date alone is its midnight. */
moment moment_parse(struct span text);

/* MQ's pair of fields, such as PutDate and PutTime. */
moment moment_of_mq(struct span date, struct span clock);

/* "2024-03-01T09:00:00.000Z". NO_MOMENT gives an empty span. */
struct moment_text {
    char text[28];
};
struct span moment_format(struct moment_text *into, moment when);

/* The same, with six decimals. */
struct span moment_format_exact(struct moment_text *into, moment when);

/* A length of time in seconds, with 0 to 6 decimals, cut rather than rounded. */
void seconds_add(struct buf *out, int64_t length, unsigned decimals);

/* "90", "0.5", "90s", "15m", "2h" or "1d". */
bool duration_parse(struct span text, int64_t *length);

#endif
