/*
 * Reads a z/OS job log, SYSLOG or console capture. prefix.c takes a line apart, by the shape of its
 * fields and never by column, since pasting indents lines and squeezes blanks. calendar.c dates it,
 * from the last banner and the midnights since. joblog.c joins lines into whole CSQ messages, which
 * interleave and have no end mark, so each waits until many later ones have begun.
 *
 * Call joblog_start, joblog_take for each line, then joblog_finish.
 */
#ifndef MQLOG_RECOVERY_JOBLOG_H
#define MQLOG_RECOVERY_JOBLOG_H

#include "base/source.h"

enum { NO_TAG = -1 };

enum line_form {
    LINE_BARE,    /* no prefix */
    LINE_TIMED,   /* a time, and perhaps a date and a job */
    LINE_BANNER,  /* a job log's date line */
    LINE_TAGGED,  /* a later line of a wrapped message */
    LINE_OVERFLOW /* SYSLOG's S: the rest of the line before */
};

struct log_line {
    enum line_form form;
    moment date;   /* NO_MOMENT if the line has none */
    int64_t clock; /* whole seconds since midnight; NO_MOMENT if the line has none */
    struct span job;
    int tag;            /* of a LINE_TAGGED */
    bool opens_several; /* SYSLOG's M */
    struct span id;     /* the CSQ message that starts here, if one does */
    struct span text;   /* what follows the prefix and the id */
};

struct log_line log_line_parse(struct span line);

/* Whether the text starts a message of z/OS, JES2 or distributed MQ. */
bool starts_foreign_message(struct span text);

/* Takes the tag from the end of a message's first line. NO_TAG if there is none. */
int take_trailing_tag(struct span *text);

/* A time on the log's own clock. */
struct log_time {
    moment when;         /* NO_MOMENT if there is none */
    bool dated;          /* if not, `when` counts from the midnight before the file's first line */
    bool may_be_earlier; /* it is dated only by a banner after it, or the clock went back since */
};

#define NO_LOG_TIME ((struct log_time){.when = NO_MOMENT})

struct calendar {
    struct log_time day; /* the current midnight */
    int64_t clock;       /* of the last line, or NO_MOMENT */
    char job[9];         /* likewise */
    bool at_midnight;    /* lines of the day before may still arrive */
    moment origin;       /* what undated times count from, where a later date tells; or NO_MOMENT */
    moment last_dated, last_undated;
    moment set_back_from; /* the latest time from which the clock went back */
};

/* Moves on to a line, and returns its time. */
struct log_time calendar_advance(struct calendar *calendar, const struct log_line *line);

struct console_message {
    char id[9];      /* in capitals; empty for a command, or for output that was pasted bare */
    struct buf text; /* after the id, without tags */
    struct log_time time;
    struct place place; /* of its first line */
    bool wanted;        /* other products' messages only hold their tags */
    bool awaits_more;   /* the first line promised another, which has not come */
    bool unterminated;  /* the input ends in it, without a newline */
    bool too_long;
    int tag;
};

struct history;

struct joblog {
    const struct source *source;
    struct history *history; /* csq_read adds each message to it */
    struct calendar calendar;
    struct console_message *ring, *latest; /* a bare line continues the latest */
    size_t begun, first_event;
    bool has_messages;
};

void joblog_start(struct joblog *log, const struct source *source, struct history *history);
void joblog_take(struct joblog *log, const struct log_line *line);
void joblog_finish(struct joblog *log);

#endif
