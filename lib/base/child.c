#include "base/child.h"

#include <errno.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/span.h"

pid_t child_fork(void)
{
    static const int handled[] = {SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM};

    signal(SIGCHLD, SIG_DFL); /* if it is ignored, a child's status is lost */
    const pid_t pid = fork();

    for (size_t i = 0; pid == 0 && i < COUNT_OF(handled); i++)
        if (signal(handled[i], SIG_DFL) == SIG_IGN)
            signal(handled[i], SIG_IGN);
    return pid;
}

int child_await(pid_t *child)
{
    int status = 0;
    pid_t ended;

    do
        ended = waitpid(*child, &status, 0);
    while (ended < 0 && errno == EINTR);
    *child = 0;
    return ended > 0 && WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

void child_stop(pid_t *child)
{
    if (*child > 0) {
        kill(*child, SIGKILL);
        child_await(child);
    }
}
