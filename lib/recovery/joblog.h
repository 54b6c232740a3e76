/*
 * Joins the lines of a z/OS job log or SYSLOG into whole CSQ messages, each with its time. Wrapped
 * messages interleave and have no end mark, so they are not delivered in order of their lines.
 *
 * Call joblog_start, joblog_take for each line, then joblog_finish.
 */
#ifndef MQLOG_RECOVERY_JOBLOG_H
#define MQLOG_RECOVERY_JOBLOG_H

#include "base/notice.h"
#include "recovery/calendar.h"

struct console_message {
    char id[9];      /* in capitals; empty for DISPLAY CFSTATUS output that was pasted bare */
    struct buf text; /* after the id, without tags */
    struct log_time time;
    struct place place;
    bool wanted;       /* other products' messages only hold their tags */
    bool awaits_more;  /* the first line promised another, which has not come */
    bool unterminated; /* the input ends in it, without a newline */
    bool too_long;
    int tag;
};

typedef void console_listener(void *context, const struct console_message *message);

struct joblog {
    console_listener *listener;
    void *context;
    struct calendar calendar;
    struct console_message *open;   /* one for each tag, and one for a message that has none */
    struct console_message *latest; /* the one that a bare line continues */
    bool has_messages;
};

void joblog_start(struct joblog *log, console_listener *listener, void *context);
void joblog_take(struct joblog *log, const struct log_line *line, const struct place *place,
                 bool unterminated);
void joblog_finish(struct joblog *log);

#endif
