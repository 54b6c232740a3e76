#include "base/system.h"

#include <stdlib.h>
#include <unistd.h>

void *system_realloc(void *block, size_t size)
{
    return realloc(block, size);
}

ssize_t system_read(int fd, void *into, size_t size)
{
    return read(fd, into, size);
}

ssize_t system_write(int fd, const void *from, size_t size)
{
    return write(fd, from, size);
}
