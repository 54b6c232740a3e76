#include "base/gunzip.h"

#include <errno.h>
#include <unistd.h>

#include "base/child.h"
#include "base/io.h"

enum { READ_END, WRITE_END };
enum { NOT_FOUND_STATUS = 127 };

static _Noreturn void feed(int from, struct span bytes, int to)
{
    static char block[64 * 1024];

    while (io_write(to, bytes)) {
        const ssize_t got = io_read(from, block, sizeof block);

        if (got <= 0)
            _exit(got < 0);
        bytes = span_at(block, (size_t)got);
    }
    _exit(1);
}

static _Noreturn void run_gzip(int from, int to)
{
    if (dup2(from, STDIN_FILENO) >= 0 && dup2(to, STDOUT_FILENO) >= 0)
        execlp("gzip", "gzip", "-dc", (char *)NULL);
    _exit(NOT_FOUND_STATUS);
}

static _Noreturn void cannot_start(const struct place *place)
{
    fault(place, "cannot start gzip to unpack it: %s", strerror(errno));
}

int gunzip_start(struct gunzip *gunzip, int packed, struct span start, const struct place *place)
{
    int in[2], out[2];

    gunzip->packed = packed;
    if (pipe(in) != 0 || (gunzip->feeder = child_fork()) < 0)
        cannot_start(place);
    if (gunzip->feeder == 0) {
        close(in[READ_END]);
        close(STDOUT_FILENO);
        feed(packed, start, in[WRITE_END]);
    }
    close(in[WRITE_END]);
    if (pipe(out) != 0 || (gunzip->gzip = child_fork()) < 0)
        cannot_start(place);
    if (gunzip->gzip == 0) {
        close(out[READ_END]);
        run_gzip(in[READ_END], out[WRITE_END]);
    }
    close(in[READ_END]);
    close(out[WRITE_END]);
    io_widen_pipe(out[READ_END]);
    return out[READ_END];
}

void gunzip_abandon(struct gunzip *gunzip)
{
    child_stop(&gunzip->gzip);
    child_stop(&gunzip->feeder);
    if (gunzip->packed > STDIN_FILENO)
        close(gunzip->packed);
    gunzip->packed = 0;
}

bool gunzip_finish(struct gunzip *gunzip, const struct place *place)
{
    const int status = child_await(&gunzip->gzip);
    const bool is_whole = status == 0 && child_await(&gunzip->feeder) == 0;

    if (status == NOT_FOUND_STATUS)
        failure(place, "this is a gzip file, and gzip cannot be run: add its folder to PATH, or "
                       "unpack the file elsewhere");
    else if (!is_whole)
        failure(place, "gzip could not unpack all of this file, so it is cut short or damaged: get "
                       "a fresh copy, or pipe in what gzip -dc gives of it");
    gunzip_abandon(gunzip);
    return is_whole;
}
