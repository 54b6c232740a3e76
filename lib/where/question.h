/* The first sentence of a story, which says what was asked for. */
#ifndef MQLOG_WHERE_QUESTION_H
#define MQLOG_WHERE_QUESTION_H

#include "where/stories.h"

void say_question(struct buf *text, const struct stories *stories);

#endif
