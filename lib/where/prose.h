/* Builds sentences about stays in a buffer, and folds them into lines. */
#ifndef MQLOG_WHERE_PROSE_H
#define MQLOG_WHERE_PROSE_H

#include "ledger/ledger.h"

/* Adds all three, or nothing if the name is empty. The name cannot act on a terminal. */
void say_name(struct buf *text, const char *before, struct span escaped, const char *after);
void say_id(struct buf *text, const char *before, const char id[ID_SIZE], const char *after);

/* " on QUEUE at QMGR" */
void say_place(struct buf *text, const struct ledger_entry *stay);
void say_moment(struct buf *text, const char *before, moment when);

/* " at TIME", or what is known instead, such as " between TIME and TIME". */
void say_window(struct buf *text, struct window time);

/* As "120 ms" or "2 h 5 min". */
void say_duration(struct buf *text, int64_t length);

/* "channel NAME", or "the channel that serves QUEUE", for a stay with a transmission header. */
void say_route(struct buf *text, const struct ledger_entry *stay);

/* Takes as many whole words as fit the width, and at least one. */
struct span take_line(struct span *words, size_t width);

/* Writes the text after `opening`, with later lines indented to match, and clears it. */
void write_folded(struct sink *out, const char *opening, struct buf *text);

#endif
