/*
 * The calls that can fail for want of a resource. They stand alone in one object file, so that
 * the fault tests can link a version that fails on cue.
 */
#ifndef MQLOG_BASE_SYSTEM_H
#define MQLOG_BASE_SYSTEM_H

#include <stddef.h>
#include <sys/types.h>

void *system_realloc(void *block, size_t size);
ssize_t system_read(int fd, void *into, size_t size);
ssize_t system_write(int fd, const void *from, size_t size);
int system_mkdir(const char *path, mode_t mode);
int system_mkstemp(char *pattern);
int system_fsync(int fd);
int system_link(const char *from, const char *to);
int system_rename(const char *from, const char *to);
int system_unlink(const char *path);

#endif
