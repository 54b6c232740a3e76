/* The opening of a story: what was asked, where the message is now, since when, and why. */
#ifndef MQLOG_WHERE_ANSWER_H
#define MQLOG_WHERE_ANSWER_H

#include "where/stories.h"

/* Both add sentences about the story at hand. The answer also rests on stays that are not chosen.
 */
void say_question(struct buf *text, const struct stories *stories);
void say_answer(struct buf *text, const struct stories *stories);

#endif
