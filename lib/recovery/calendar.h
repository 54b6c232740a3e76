/*
 * Gives the lines of a job log their dates. A line has only a time of day: the date comes from the
 * last banner, and from the midnights that the clock has passed since.
 */
#ifndef MQLOG_RECOVERY_CALENDAR_H
#define MQLOG_RECOVERY_CALENDAR_H

#include "recovery/prefix.h"

/* A time on the log's own clock. */
struct log_time {
    moment when; /* NO_MOMENT if there is none */
    bool dated;  /* if not, `when` counts from the midnight before the file's first line */
};

#define NO_LOG_TIME ((struct log_time){NO_MOMENT, false})

struct calendar {
    struct log_time day; /* the current midnight */
    int64_t clock;       /* of the last line, or NO_MOMENT */
    char job[9];         /* likewise */
    bool at_midnight;    /* lines of the day before may still arrive */
    moment origin;       /* what undated times count from, where a later date tells; or NO_MOMENT */
    moment last_dated, last_undated;
};

void calendar_start(struct calendar *calendar);

/* Moves on to a line, and returns its time. */
struct log_time calendar_advance(struct calendar *calendar, const struct log_line *line);

#endif
