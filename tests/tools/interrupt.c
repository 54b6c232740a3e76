/*
 * usage: interrupt INT|TERM COMMAND [ARGUMENT ...]
 *
 * Signals the command once it has written something. It must have more to write than a pipe holds,
 * so that it cannot end first. Succeeds if it dies of that signal. A shell cannot do this: it
 * ignores SIGINT in background commands.
 */
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    int output[2], status;
    char byte;

    if (argc < 3 || pipe(output) != 0)
        return 2;
    const int number = strcmp(argv[1], "INT") == 0 ? SIGINT : SIGTERM;
    const pid_t child = fork();

    if (child == 0) {
        signal(number, SIG_DFL);
        dup2(output[1], STDOUT_FILENO);
        execvp(argv[2], argv + 2);
        _exit(127);
    }
    close(output[1]);
    if (child < 0 || read(output[0], &byte, 1) != 1 || kill(child, number) != 0 ||
        waitpid(child, &status, 0) != child)
        return 2;
    return !(WIFSIGNALED(status) && WTERMSIG(status) == number);
}
