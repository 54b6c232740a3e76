/*
 * Takes apart one line of a z/OS job log, SYSLOG or console capture. Fields are told by their
 * shape and never by their column, since pasting indents lines and squeezes blanks.
 */
#ifndef MQLOG_RECOVERY_PREFIX_H
#define MQLOG_RECOVERY_PREFIX_H

#include "base/moment.h"

enum { TAG_COUNT = 1000, NO_TAG = -1 };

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

/* Whether a word has the shape of CSQE120I. */
bool is_csq_id(struct span word);

/* Whether the text starts a message of z/OS, JES2 or distributed MQ. */
bool starts_foreign_message(struct span text);

/* Takes the tag from the end of a message's first line. NO_TAG if there is none. */
int take_trailing_tag(struct span *text);

#endif
