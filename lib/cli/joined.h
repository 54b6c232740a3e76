/*
 * For a program that passes rows on, and may be given several streams of one log. With one input
 * its rows flow straight through. With several files they first wait in TMPDIR, and the streams
 * of each log come out as if mqlog-txn had read that log in one pass.
 */
#ifndef MQLOG_CLI_JOINED_H
#define MQLOG_CLI_JOINED_H

#include "cli/rows.h"
#include "log/streams.h"

/* Reads every row into `streams`, which keeps them all, and sorts them into logs. */
void cli_gather_streams(struct row_reader *reader, struct streams *streams);

void cli_read_joined(struct row_reader *reader, struct row_consumer out);

#endif
