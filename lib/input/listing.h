/* Reads an amqsbcg listing to its end: one MSG row for each message. */
#ifndef MQLOG_INPUT_LISTING_H
#define MQLOG_INPUT_LISTING_H

#include "input/intake.h"

void listing_read(struct intake *intake, struct source *source);

#endif
