/* The readers of mqlog-records. A text reader stops early where a file of another kind starts. */
#ifndef MQLOG_INPUT_READERS_H
#define MQLOG_INPUT_READERS_H

#include "input/row_maker.h"

/* Tells the kind of input by its content, and calls the reader for it. */
void any_input_read(struct row_maker *maker, struct source *source);

/*
 * Its two steps, for a caller that finds the kind itself. The first reports a failure, and returns
 * true, for a binary file that no reader takes. In the second, `stray` is what was skipped to find
 * the kind, and false means that nothing more can be read.
 */
bool input_refuse_binary(struct source *source);
bool input_read_kind(struct row_maker *maker, struct source *source, enum input_kind kind,
                     const struct stray_line *stray);

/* dmpmqlog text: one row for each log record, and one for each file header. */
void dump_read(struct row_maker *maker, struct source *source);

/* A dmpmqmsg or qload unload file, and an amqsbcg listing: one MSG row for each message. */
void unload_read(struct row_maker *maker, struct source *source);
void amqsbcg_read(struct row_maker *maker, struct source *source);

/* One MSG row for the whole input: a message's bytes, or those in hex. An MQMD may come first. */
void raw_read(struct row_maker *maker, struct source *source);
void raw_read_hex(struct row_maker *maker, struct source *source);

/* A queue file: MSG rows for the live messages, then for the consumed ones that can be seen. */
void queuefile_read(struct row_maker *maker, struct source *source);

#endif
