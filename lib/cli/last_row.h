/*
 * Keeps back a dump's row with last= until the next row, a pause or the end. If reading has failed
 * by then, the stream is not whole, and the row goes on without that key.
 */
#ifndef MQLOG_CLI_LAST_ROW_H
#define MQLOG_CLI_LAST_ROW_H

#include "stream/row.h"

/* Gives the consumer for the records stage, which passes its rows on to `out`. */
struct row_consumer last_row_guard(struct row_consumer out);

/* Passes on the row that is kept back, if there is one. */
void last_row_release(void);

#endif
