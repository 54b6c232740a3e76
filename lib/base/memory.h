/* Allocation that succeeds or ends in a fault, and arrays that grow. Release with free(3). */
#ifndef MQLOG_BASE_MEMORY_H
#define MQLOG_BASE_MEMORY_H

#include <stddef.h>
#include <stdlib.h>

void *memory_resize(void *block, size_t size);
void *memory_zeroed(size_t count, size_t size);

/* Zeroes a large struct. For a size that it knows, gcc uses an instruction that is slow to start.
 */
void memory_clear(void *block, size_t size);

/* Returns the array with room for one more item after `count`, and that item zeroed. */
void *memory_extend(void *items, size_t count, size_t *capacity, size_t size);

#define ARRAY(type)                                                                                \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

/* Appends a zeroed item to an ARRAY, and gives its address, good until the next push. */
#define ARRAY_PUSH(array)                                                                          \
    ((array).items =                                                                               \
         memory_extend((array).items, (array).count, &(array).capacity, sizeof *(array).items),    \
     &(array).items[(array).count++])

#define ARRAY_SORT(array, compare)                                                                 \
    ((array).count ? qsort((array).items, (array).count, sizeof *(array).items, compare) : (void)0)

/* -1, 0 or 1, for a comparison function. */
#define ORDER_OF(a, b) (((a) > (b)) - ((a) < (b)))

#endif
