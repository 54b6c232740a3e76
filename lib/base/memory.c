#include "base/memory.h"

#include <stdint.h>
#include <string.h>

#include "base/notice.h"
#include "base/system.h"

void *memory_resize(void *block, size_t size)
{
    void *resized = system_realloc(block, size ? size : 1);

    if (!resized)
        fault(NULL, "out of memory: raise the limit (ulimit -d, -v), or take the input in parts");
    return resized;
}

static size_t product(size_t count, size_t size)
{
    return size && count > SIZE_MAX / size ? SIZE_MAX : count * size;
}

void *memory_zeroed(size_t count, size_t size)
{
    const size_t total = product(count, size);

    return memset(memory_resize(NULL, total), 0, total);
}

void memory_clear(void *block, size_t size)
{
    memset(block, 0, size);
}

void *memory_extend(void *items, size_t count, size_t *capacity, size_t size)
{
    if (count == *capacity) {
        *capacity = count ? count * 2 : 4;
        items = memory_resize(items, product(*capacity, size));
    }
    memset((char *)items + count * size, 0, size);
    return items;
}
