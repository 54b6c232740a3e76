/*
 * What the readers of mqlog-records share: where rows go, and what carries on from one file to
 * the next. Set `out` and `qmgr`, and zero the rest.
 */
#ifndef MQLOG_INPUT_INTAKE_H
#define MQLOG_INPUT_INTAKE_H

#include "base/source.h"
#include "input/kind.h"
#include "mq/descriptor.h"

struct intake {
    struct row_consumer out;
    struct span qmgr; /* the name to put on every row, if the user gave one */

    uint64_t messages;            /* MSG rows so far */
    uint64_t last_pos, last_size; /* of the last log record */
    bool told_of_skipping;        /* text around this file's records has had its one notice */
    struct row row;
    struct buf attrs;
    struct number_text pos_text;
};

/* The first thing found wrong with a row. All zeros is none. */
struct flaw {
    const char *what;
    uint64_t line;
};

static inline void flaw_note(struct flaw *flaw, const char *what, uint64_t line)
{
    if (!flaw->what)
        *flaw = (struct flaw){what, line};
}

/* Starts `intake->row`, and `intake->attrs` with `raw` and `qmgr`. */
struct row *intake_start(struct intake *intake, enum op op, uint64_t pos, struct span raw,
                         struct span qmgr);

/* Sends the row. A flaw is reported, and goes into error=. */
void intake_send(struct intake *intake, const char *file, struct flaw flaw);

/* A message from an unload file or a listing. */
struct plain_message {
    struct descriptor md;
    struct span qmgr, queue, body;
    const char *doubt; /* why it may not be all that was on the queue, or NULL */
    struct flaw flaw;
};

void intake_send_message(struct intake *intake, const char *file,
                         const struct plain_message *message);
/* Whether the line opens a file of another kind, joined to this one. If so, it is given back. */
bool intake_yields(struct source *source, struct span line, enum input_kind own);

void intake_free(struct intake *intake);

#endif
