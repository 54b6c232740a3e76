/* The line on a terminal that shows how far a long run has come. */
#ifndef MQLOG_CLI_PROGRESS_H
#define MQLOG_CLI_PROGRESS_H

#include "base/moment.h"
#include "cli/files.h"

/* False where standard error is no terminal. */
bool progress_start(const struct file_list *files);

/* `file` numbers the file being read, and `bytes` is how much of it has been. */
void progress_update(size_t file, uint64_t bytes);

/* The text after `elapsed`: empty in the first two seconds. A `total` of 0 is not known. */
void progress_describe(char *text, size_t size, uint64_t done, uint64_t total, int64_t elapsed);

#endif
