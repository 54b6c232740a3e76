/*
 * Reads a large dump in a second process, so that the first stage has a core of its own. The rows
 * and the notices come back in the order that one process would have made them.
 */
#ifndef MQLOG_CLI_DUMP_WORKER_H
#define MQLOG_CLI_DUMP_WORKER_H

#include "input/row_maker.h"

/* Does what dump_read does. Only a plain file is worth the second process. */
void dump_read_beside(struct row_maker *maker, struct source *source);

#endif
