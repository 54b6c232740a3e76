/* Starts and ends the processes that a program runs beside itself. */
#ifndef MQLOG_BASE_CHILD_H
#define MQLOG_BASE_CHILD_H

#include <sys/types.h>

/* As fork(2), but the child has none of the signal handlers, which remove unfinished files. */
pid_t child_fork(void);

/* Returns the exit status, or -1 after a signal. Both leave `*child` as 0. */
int child_await(pid_t *child);
void child_stop(pid_t *child);

#endif
