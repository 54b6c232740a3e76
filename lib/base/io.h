/* Whole reads and writes on file descriptors. A false result leaves the reason in errno. */
#ifndef MQLOG_BASE_IO_H
#define MQLOG_BASE_IO_H

#include <sys/types.h>

#include "base/compiler.h"
#include "base/span.h"

/* One read(2), which is repeated after a signal, or when a non-blocking descriptor has no data. */
ssize_t io_read(int fd, char *into, size_t size);

MUST_CHECK bool io_write(int fd, struct span bytes);
MUST_CHECK bool io_read_at(int fd, uint64_t offset, char *into, size_t size);
MUST_CHECK bool io_write_at(int fd, uint64_t offset, struct span bytes);

/* Whether a read would still have to wait after this long. */
bool io_would_wait(int fd, int milliseconds);

bool io_is_regular_file(const char *path);

/* A new file in TMPDIR that is already unlinked, or -1. */
int io_open_temporary(void);
const char *io_temporary_folder(void);

/* Makes a pipe hold 1 MiB, where the system allows it. */
void io_widen_pipe(int fd);

#endif
