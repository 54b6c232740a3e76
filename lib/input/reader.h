/* Reads one file of any kind that mqlog-records knows, which it tells by the content. */
#ifndef MQLOG_INPUT_READER_H
#define MQLOG_INPUT_READER_H

#include "input/intake.h"

void reader_read(struct intake *intake, struct source *source);

#endif
