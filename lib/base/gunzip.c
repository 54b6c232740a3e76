#include "base/gunzip.h"

#include <errno.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/io.h"

enum { READ_END, WRITE_END };
enum { NOT_FOUND_STATUS = 127 };

/* The child must not run the program's signal handlers, which remove its unfinished files. */
static pid_t fork_child(void)
{
    static const int handled[] = {SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM};
    const pid_t pid = fork();

    for (size_t i = 0; pid == 0 && i < COUNT_OF(handled); i++)
        if (signal(handled[i], SIG_DFL) == SIG_IGN)
            signal(handled[i], SIG_IGN);
    return pid;
}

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

    signal(SIGCHLD, SIG_DFL); /* if it is ignored, a child's status is lost */
    gunzip->packed = packed;
    if (pipe(in) != 0 || (gunzip->feeder = fork_child()) < 0)
        cannot_start(place);
    if (gunzip->feeder == 0) {
        close(in[READ_END]);
        close(STDOUT_FILENO);
        feed(packed, start, in[WRITE_END]);
    }
    close(in[WRITE_END]);
    if (pipe(out) != 0 || (gunzip->gzip = fork_child()) < 0)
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

/* The exit status, or -1 after a signal. */
static int await_child(pid_t *child)
{
    int status = 0;
    pid_t ended;

    do
        ended = waitpid(*child, &status, 0);
    while (ended < 0 && errno == EINTR);
    *child = 0;
    return ended > 0 && WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

static void stop_child(pid_t *child)
{
    if (*child > 0) {
        kill(*child, SIGKILL);
        await_child(child);
    }
}

void gunzip_abandon(struct gunzip *gunzip)
{
    stop_child(&gunzip->gzip);
    stop_child(&gunzip->feeder);
    if (gunzip->packed > STDIN_FILENO)
        close(gunzip->packed);
    gunzip->packed = 0;
}

bool gunzip_finish(struct gunzip *gunzip, const struct place *place)
{
    const int status = await_child(&gunzip->gzip);
    const bool is_whole = status == 0 && await_child(&gunzip->feeder) == 0;

    if (status == NOT_FOUND_STATUS)
        failure(place, "this is a gzip file, and gzip cannot be run: add its folder to PATH, or "
                       "unpack the file elsewhere");
    else if (!is_whole)
        failure(place, "gzip could not unpack all of this file, so it is cut short or damaged: get "
                       "a fresh copy, or pipe in what gzip -dc gives of it");
    gunzip_abandon(gunzip);
    return is_whole;
}
