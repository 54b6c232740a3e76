#include "overview/sample.h"

enum { MOST_KEPT = 256 };

void sample_add(struct sample *sample, int64_t value)
{
    *ARRAY_PUSH(sample->values) = value;
    sample->is_sorted = false;
}

void sample_offer(struct sample *sample, int64_t value)
{
    if (sample->offered++ % ((uint64_t)1 << sample->halvings) != 0)
        return;
    if (sample->values.count == MOST_KEPT) {
        sample->values.count /= 2;
        sample->halvings++;
        for (size_t i = 0; i < sample->values.count; i++)
            sample->values.items[i] = sample->values.items[2 * i];
    }
    sample_add(sample, value);
}

static int shortest_first(const void *a, const void *b)
{
    return ORDER_OF(*(const int64_t *)a, *(const int64_t *)b);
}

int64_t sample_percentile(struct sample *sample, unsigned percent)
{
    const size_t rank = (size_t)(((uint64_t)sample->values.count * percent + 99) / 100);

    if (!sample->is_sorted)
        ARRAY_SORT(sample->values, shortest_first);
    sample->is_sorted = true;
    return rank ? sample->values.items[rank - 1] : 0;
}

void sample_free(struct sample *sample)
{
    free(sample->values.items);
    *sample = (struct sample){0};
}
