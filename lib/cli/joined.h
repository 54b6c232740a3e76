/* Reads the input of a program that passes rows on, through txn/stage.h. */
#ifndef MQLOG_CLI_JOINED_H
#define MQLOG_CLI_JOINED_H

#include "cli/rows.h"

/* For mqlog-txn: the stream of one log. */
void cli_read_one_log(struct row_reader *reader, struct row_consumer out);

/*
 * The rows of any logs, those of each joined into one stream. A dump goes through all three stages.
 * Rows that came decoded get their outcomes only if `needs_outcomes`.
 */
void cli_read_joined(struct row_reader *reader, struct row_consumer out, bool needs_outcomes);

#endif
