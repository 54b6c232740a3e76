/*
 * Reads a queue file (AQQF): one MSG row for each live message, in the order of its chains, and
 * then one for each consumed message that can still be seen.
 */
#ifndef MQLOG_INPUT_QUEUEFILE_H
#define MQLOG_INPUT_QUEUEFILE_H

#include "input/intake.h"

void queuefile_read(struct intake *intake, struct source *source);

#endif
