/* The answer that opens a story: where the message is now, since when, and why. */
#ifndef MQLOG_WHERE_ANSWER_H
#define MQLOG_WHERE_ANSWER_H

#include "where/stories.h"

/* Adds sentences about the story at hand. They also rest on stays that are not printed. */
void say_answer(struct buf *text, const struct stories *stories);

#endif
