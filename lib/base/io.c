#if defined(__linux__) && !defined(_GNU_SOURCE)
#define _GNU_SOURCE /* NOLINT: the name is the C library's, and it reveals F_SETPIPE_SZ */
#endif

#include "base/io.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/buf.h"
#include "base/system.h"

static int wait_for(int fd, short event, int milliseconds)
{
    struct pollfd request = {.fd = fd, .events = event};

    return poll(&request, 1, milliseconds);
}

static bool worth_retrying(int fd, short event)
{
    return errno == EINTR || (errno == EAGAIN && wait_for(fd, event, -1) >= 0);
}

ssize_t io_read(int fd, char *into, size_t size)
{
    ssize_t got;

    do
        got = system_read(fd, into, size);
    while (got < 0 && worth_retrying(fd, POLLIN));
    return got;
}

bool io_write(int fd, struct span bytes)
{
    while (bytes.len) {
        const ssize_t written = system_write(fd, bytes.ptr, bytes.len);

        if (written >= 0)
            bytes = span_from(bytes, (size_t)written);
        else if (!worth_retrying(fd, POLLOUT))
            return false;
    }
    return true;
}

bool io_read_at(int fd, uint64_t offset, char *into, size_t size)
{
    if (lseek(fd, (off_t)offset, SEEK_SET) < 0)
        return false;
    for (size_t done = 0; done < size;) {
        const ssize_t got = io_read(fd, into + done, size - done);

        if (got == 0)
            errno = EIO;
        if (got <= 0)
            return false;
        done += (size_t)got;
    }
    return true;
}

bool io_write_at(int fd, uint64_t offset, struct span bytes)
{
    return lseek(fd, (off_t)offset, SEEK_SET) >= 0 && io_write(fd, bytes);
}

bool io_would_wait(int fd, int milliseconds)
{
    return wait_for(fd, POLLIN, milliseconds) <= 0;
}

bool io_is_regular_file(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

const char *io_temporary_folder(void)
{
    const char *folder = getenv("TMPDIR");

    return folder && *folder ? folder : "/tmp";
}

int io_open_temporary(void)
{
    struct buf path = {0};

    buf_printf(&path, "%s/mqlog.XXXXXX", io_temporary_folder());
    const int fd = mkstemp(path.ptr);
    const bool is_unlinked = fd >= 0 && unlink(path.ptr) == 0;
    const int error = errno;

    if (fd >= 0 && !is_unlinked)
        close(fd);
    buf_free(&path);
    errno = error;
    return is_unlinked ? fd : -1;
}

void io_widen_pipe(int fd)
{
#ifdef F_SETPIPE_SZ
    (void)fcntl(fd, F_SETPIPE_SZ, (int)MIB);
#else
    (void)fd;
#endif
}
