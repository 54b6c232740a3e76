/* Reads dmpmqlog text to its end: one row for each log record, and one for each file header. */
#ifndef MQLOG_INPUT_DUMP_H
#define MQLOG_INPUT_DUMP_H

#include "input/intake.h"

void dump_read(struct intake *intake, struct source *source);

#endif
