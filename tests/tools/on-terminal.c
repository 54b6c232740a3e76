/*
 * usage: on-terminal 1|2 COMMAND [ARGUMENT ...]
 *
 * Runs the command with that descriptor on a pseudo-terminal, and copies what appears there to the
 * real one. Gives the command's status, or 77 if the system has no terminal to give.
 */
#include <fcntl.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    const int master = posix_openpt(O_RDWR | O_NOCTTY);
    const char *name =
        master >= 0 && grantpt(master) == 0 && unlockpt(master) == 0 ? ptsname(master) : NULL;
    const int terminal = name ? open(name, O_RDWR | O_NOCTTY) : -1;
    char bytes[4096];
    int status;

    if (argc < 3 || terminal < 0)
        return 77;
    const int fd = argv[1][0] == '1' ? STDOUT_FILENO : STDERR_FILENO;
    const pid_t child = fork();

    if (child == 0) {
        dup2(terminal, fd);
        execvp(argv[2], argv + 2);
        _exit(127);
    }
    close(terminal);
    for (ssize_t len; (len = read(master, bytes, sizeof bytes)) > 0;)
        if (write(fd, bytes, (size_t)len) != len)
            return 126;
    return child > 0 && waitpid(child, &status, 0) == child && WIFEXITED(status)
               ? WEXITSTATUS(status)
               : 126;
}
