/*
 * Takes the place of lib/base/system.c in the faulty- programs. FAIL=alloc:N, read:N or write:N
 * makes the Nth such call fail, and every one after it. FAIL=disk:N does that for all the calls
 * that change a disk, and FAIL=kill:N kills the program as it comes to the Nth of those.
 */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/span.h"
#include "base/system.h"

static bool fails(struct span kind, int error)
{
    static uint64_t calls;
    struct span plan = span_of(getenv("FAIL"));

    if (!span_take(&plan, kind) || ++calls < span_u64_or(plan, UINT64_MAX))
        return false;
    errno = error;
    return true;
}

static bool disk_fails(void)
{
    if (fails(SPAN("kill:"), 0))
        raise(SIGKILL);
    return fails(SPAN("disk:"), ENOSPC);
}

void *system_realloc(void *block, size_t size)
{
    return fails(SPAN("alloc:"), ENOMEM) ? NULL : realloc(block, size);
}

/* Small reads and short writes bring every boundary into play. */
ssize_t system_read(int fd, void *into, size_t size)
{
    const size_t most = (size_t)span_u64_or(span_of(getenv("READ_SIZE")), SIZE_MAX);

    return fails(SPAN("read:"), EIO) ? -1 : read(fd, into, smaller(size, most));
}

ssize_t system_write(int fd, const void *from, size_t size)
{
    return fails(SPAN("write:"), ENOSPC) || disk_fails() ? -1
                                                         : write(fd, from, smaller(size, 3000));
}

int system_mkdir(const char *path, mode_t mode)
{
    return disk_fails() ? -1 : mkdir(path, mode);
}

int system_mkstemp(char *pattern)
{
    return disk_fails() ? -1 : mkstemp(pattern);
}

int system_fsync(int fd)
{
    return disk_fails() ? -1 : fsync(fd);
}

int system_link(const char *from, const char *to)
{
    return disk_fails() ? -1 : link(from, to);
}

int system_rename(const char *from, const char *to)
{
    return disk_fails() ? -1 : rename(from, to);
}

int system_unlink(const char *path)
{
    return disk_fails() ? -1 : unlink(path);
}
