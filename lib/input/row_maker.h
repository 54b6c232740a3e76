/*
 * Makes and sends the rows of every reader, and holds what carries on from one file to the next.
 * Set `out`, and zero the rest.
 */
#ifndef MQLOG_INPUT_ROW_MAKER_H
#define MQLOG_INPUT_ROW_MAKER_H

#include "input/catalogue.h"
#include "input/text.h"
#include "input/vocabulary.h"
#include "mq/layout.h"

struct record;
struct dump_field;

/* For a program that wants more of a dump than its rows. Set both functions, or neither. */
struct dump_watcher {
    void (*record_sent)(void *context, const struct record *record);
    void (*unknown_field)(void *context, const struct record *record,
                          const struct dump_field *field);
    void *context;
};

struct row_maker {
    struct row_consumer out;
    void (*read_dump)(struct row_maker *maker, struct source *source); /* NULL for dump_read */
    struct dump_watcher watcher;
    struct span qmgr; /* the name to put on every row, if the user gave one */
    struct catalogue catalogue;
    struct vocabulary vocabulary;
    const struct layout *layout; /* for queue files; NULL is the built-in one */

    uint64_t messages;            /* MSG rows so far */
    uint64_t last_pos, last_size; /* of the last log record */
    bool told_of_skipping;        /* text around this file's records has had its one notice */
    struct row row;
    struct buf words; /* a descriptor's keys */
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

/* Starts `maker->row`, with the keys `raw` and `qmgr`. */
struct row *row_maker_start(struct row_maker *maker, enum op op, uint64_t pos, struct span raw,
                            struct span qmgr);

/* Sends the row. A flaw is reported, and goes into error=. */
void row_maker_send(struct row_maker *maker, const char *file, struct flaw flaw);

/* A message from an unload file, a listing or a file of its own. */
struct plain_message {
    struct descriptor md;
    struct span qmgr, queue, body;
    struct span properties; /* as keys, where they are not in the body */
    unsigned doubts;        /* why it may not be all that was on the queue: bits of enum doubt */
    struct flaw flaw;
};

void row_maker_send_message(struct row_maker *maker, const char *file,
                            const struct plain_message *message);
void row_maker_free(struct row_maker *maker);

#endif
