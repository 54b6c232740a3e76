/* Reads a dmpmqmsg or qload unload file to its end: one MSG row for each message. */
#ifndef MQLOG_INPUT_UNLOAD_H
#define MQLOG_INPUT_UNLOAD_H

#include "input/intake.h"

void unload_read(struct intake *intake, struct source *source);

#endif
