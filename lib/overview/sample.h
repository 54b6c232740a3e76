/* Lengths of time, and their percentiles. All zeros is empty. */
#ifndef MQLOG_OVERVIEW_SAMPLE_H
#define MQLOG_OVERVIEW_SAMPLE_H

#include "base/memory.h"
#include "base/moment.h"

struct sample {
    ARRAY(int64_t) values;
    uint64_t offered;
    unsigned halvings;
    bool is_sorted;
};

void sample_add(struct sample *sample, int64_t value);

/* In place of that, to keep a few hundred values, evenly spread, however many there are. */
void sample_offer(struct sample *sample, int64_t value);

/* The least value that so many percent do not exceed. 0 for an empty sample. */
int64_t sample_percentile(struct sample *sample, unsigned percent);
void sample_free(struct sample *sample);

#endif
