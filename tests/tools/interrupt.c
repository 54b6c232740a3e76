/*
 * usage: interrupt INT|TERM FILE COMMAND [ARGUMENT ...]
 *
 * Gives the command the file as input that never ends, and signals it once it has written
 * something. Succeeds if it dies of that signal. A shell cannot do this: it ignores SIGINT in
 * background commands.
 */
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    int input[2], output[2], status;
    char bytes[16384];
    FILE *file = argc > 3 ? fopen(argv[2], "rb") : NULL;

    if (!file)
        return 2;
    const size_t len = fread(bytes, 1, sizeof bytes, file);
    const int number = strcmp(argv[1], "INT") == 0 ? SIGINT : SIGTERM;

    if (fclose(file) != 0 || pipe(input) != 0 || pipe(output) != 0)
        return 2;
    const pid_t child = fork();

    if (child == 0) {
        signal(number, SIG_DFL);
        dup2(input[0], STDIN_FILENO);
        dup2(output[1], STDOUT_FILENO);
        execvp(argv[3], argv + 3);
        _exit(127);
    }
    close(output[1]);
    if (child < 0 || write(input[1], bytes, len) < 0 || read(output[0], bytes, 1) != 1 ||
        kill(child, number) != 0 || waitpid(child, &status, 0) != child)
        return 2;
    return !(WIFSIGNALED(status) && WTERMSIG(status) == number);
}
