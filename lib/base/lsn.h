/* Log sequence numbers: four 16-bit words as MQ prints them, and one number as `pos`. */
#ifndef MQLOG_BASE_LSN_H
#define MQLOG_BASE_LSN_H

#include "base/span.h"

/* Takes "0:0:4610:58542", with or without its angle brackets. */
bool lsn_take(struct span *text, uint64_t *pos);

struct lsn_text {
    char text[24];
};

/* The text is also ended by a NUL. */
struct span lsn_format(struct lsn_text *into, uint64_t pos);

/* A jump of more than this between two records means that some of the log is missing. */
#define LSN_GAP ((uint64_t)1 << 20)

#endif
