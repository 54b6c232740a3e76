/*
 * The user's time zone, in which times are typed and printed. It is UTC until zone_set is called,
 * whatever TZ says. There is one for the whole process, as in libc.
 */
#ifndef MQLOG_BASE_ZONE_H
#define MQLOG_BASE_ZONE_H

#include "base/moment.h"

/*
 * Takes an offset, a name such as Europe/Berlin, or a POSIX TZ value with its rules for summer
 * time. Reports a failure for anything else. `name` must last.
 */
MUST_CHECK bool zone_set(const char *name);
const char *zone_name(void);

/* How far the zone's clocks are ahead of UTC at that time. */
int64_t zone_ahead(moment when);

/* The first time from `when` on at which the zone's clocks show a multiple of `unit`. */
moment zone_round_up(moment when, int64_t unit);

/*
 * How often the zone's clocks show `local`: 0 if they skip it, 1, or 2 if they repeat it. Gives
 * the time in UTC where that is 1.
 */
unsigned zone_to_utc(moment local, moment *when);

/* How far ahead of UTC the clocks are when they show `local`; if in doubt, before their change. */
int64_t zone_ahead_of_local(moment local);

/* As moment_format, but "2024-03-01T10:00:00.000+01:00" once a zone other than UTC is set. */
struct zone_text {
    char text[32];
};
struct span zone_format(struct zone_text *into, moment when);

#endif
