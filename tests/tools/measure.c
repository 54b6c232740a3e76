/*
 * usage: measure FILE COMMAND [ARGUMENT ...]
 * Runs the command, and adds a line to FILE: its seconds, and its largest process's peak in KiB.
 */
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double now(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

int main(int argc, char **argv)
{
    const double start = now();
    struct rusage usage;
    int status;

    if (argc < 3)
        return 2;
    const pid_t child = fork();

    if (child == 0) {
        execvp(argv[2], argv + 2);
        _exit(127);
    }
    if (child < 0 || waitpid(child, &status, 0) < 0 || getrusage(RUSAGE_CHILDREN, &usage) != 0)
        return 2;
    const double seconds = now() - start;
    FILE *log = fopen(argv[1], "a");

    if (!log)
        return 2;
    fprintf(log, "%.4f %ld\n", seconds, usage.ru_maxrss);
    return fclose(log) == 0 && WIFEXITED(status) ? WEXITSTATUS(status) : 2;
}
