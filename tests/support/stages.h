/*
 * The whole pipeline in one process, for the fuzz targets. Between stages each row is written as a
 * line and read back, and the process aborts if that line is not a sound row.
 */
#ifndef MQLOG_TESTS_SUPPORT_STAGES_H
#define MQLOG_TESTS_SUPPORT_STAGES_H

#include "input/row_maker.h"

typedef void reader_function(struct row_maker *maker, struct source *source);

/* Gives the bytes to one reader of mqlog-records, and its rows to every later stage. */
void stages_run_reader(reader_function *read, struct span input);

/* Gives the lines of a stream to every stage that would take them. */
void stages_run_stream(struct span input);

/* The same for one raw row with this body. */
void stages_run_record(enum op op, struct span attrs, struct span format, struct span body);

#endif
