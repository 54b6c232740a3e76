/* The figures in a finding's sentence. What is added is escaped as in the stream. */
#ifndef MQLOG_OVERVIEW_WORDS_H
#define MQLOG_OVERVIEW_WORDS_H

#include "base/moment.h"

/* "1 message", "2 messages". */
void say_count(struct buf *out, uint64_t count, const char *noun);

/* The same, and then "was" or "were". */
void say_count_were(struct buf *out, uint64_t count, const char *noun);

/* "0.120 s", "45 s", "4 min 10 s", "2 h 5 min". */
void say_length(struct buf *out, int64_t length);

/* ", where the usual is 2 s". */
void say_usual(struct buf *out, int64_t length);

/* "812 bytes", "8.2 KiB". */
void say_bytes(struct buf *out, uint64_t bytes);

/* In the user's zone: "2025-06-02 09:04:10", or "09:04:10" if it is on the same day as `known`. */
void say_time(struct buf *out, moment when, moment known);

/* A value from `attrs`, with its spaces as spaces. */
void say_word(struct buf *out, struct span value);

#endif
