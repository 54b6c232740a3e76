/* Dates the lines of a job log, most of which have only a time of day. */
#include "recovery/joblog.h"

/* Lines are a little out of order, and the end of summer time puts the clock back an hour. */
#define DISORDER (5 * MINUTE)
#define LONGEST_STEP_BACK (HOUR + DISORDER)

/* Another job's log may simply have been appended, so it takes a longer step back to tell. */
static bool passes_midnight(const struct calendar *calendar, const struct log_line *line)
{
    return calendar->clock != NO_MOMENT && line->clock != NO_MOMENT &&
           calendar->clock - line->clock >
               (span_is(line->job, calendar->job) ? LONGEST_STEP_BACK : 12 * HOUR);
}

/* Between two jobs it shows only in a SYSLOG, at the hours when summer time may end. */
static bool goes_back(const struct calendar *calendar, const struct log_line *line)
{
    return line->form == LINE_TIMED && line->clock + DISORDER < calendar->clock &&
           (line->date == NO_MOMENT || line->date == calendar->day.when) &&
           !passes_midnight(calendar, line) &&
           ((line->job.len && span_is(line->job, calendar->job)) ||
            (line->date != NO_MOMENT && line->clock >= HOUR && calendar->clock < 4 * HOUR));
}

/* A banner within a job's log marks a new day, so what stands before it is of an earlier day. */
static void take_date(struct calendar *calendar, const struct log_line *line)
{
    if (!calendar->day.dated && calendar->clock != NO_MOMENT && line->form == LINE_BANNER &&
        (span_is(line->job, calendar->job) || passes_midnight(calendar, line)))
        calendar->origin = line->date - DAY - calendar->day.when;
    calendar->day = (struct log_time){line->date, true, false};
}

struct log_time calendar_advance(struct calendar *calendar, const struct log_line *line)
{
    if (calendar->at_midnight && line->date == NO_MOMENT && line->clock >= DAY - DISORDER)
        return (struct log_time){calendar->day.when - DAY + line->clock, calendar->day.dated,
                                 false};
    if (goes_back(calendar, line) && calendar->day.when + calendar->clock > calendar->set_back_from)
        calendar->set_back_from = calendar->day.when + calendar->clock;
    if (line->date != NO_MOMENT)
        take_date(calendar, line);
    else if (passes_midnight(calendar, line) && moment_is_valid(calendar->day.when + DAY))
        calendar->day.when += DAY;
    calendar->at_midnight = line->clock != NO_MOMENT && line->clock < DISORDER &&
                            (calendar->at_midnight || calendar->clock >= DAY - DISORDER);
    calendar->clock = line->clock;
    span_store(calendar->job, sizeof calendar->job, line->job);
    if (line->clock == NO_MOMENT)
        return NO_LOG_TIME;

    const struct log_time time = {calendar->day.when + line->clock, calendar->day.dated, false};
    moment *last = time.dated ? &calendar->last_dated : &calendar->last_undated;

    if (time.when > *last)
        *last = time.when;
    return time;
}
