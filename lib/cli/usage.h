/* The table of shared options, and what follows from it for one program. */
#ifndef MQLOG_CLI_USAGE_H
#define MQLOG_CLI_USAGE_H

#include "cli/cli.h"

/* The string for getopt(3), with every option that the program takes. */
void usage_letters(char *letters, size_t size, const struct program *program);

/* The text of -h. A shared option gets its line here, unless the program's usage has one. */
void usage_add(struct buf *out, const struct program *program);

#endif
