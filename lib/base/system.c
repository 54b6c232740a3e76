#include "base/system.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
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

int system_mkdir(const char *path, mode_t mode)
{
    return mkdir(path, mode);
}

int system_mkstemp(char *pattern)
{
    return mkstemp(pattern);
}

int system_fsync(int fd)
{
    return fsync(fd);
}

int system_link(const char *from, const char *to)
{
    return link(from, to);
}

int system_rename(const char *from, const char *to)
{
    return rename(from, to);
}

int system_unlink(const char *path)
{
    return unlink(path);
}
