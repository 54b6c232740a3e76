/* Writes cells and whole rows as text: "-" for an empty cell, and no cell that starts a formula. */
#ifndef MQLOG_STREAM_LINE_H
#define MQLOG_STREAM_LINE_H

#include "base/sink.h"
#include "stream/row.h"

/* These two add a tab too. `may_be_number` lets a negative number keep its sign. */
void line_add_cell(struct sink *sink, struct span escaped, bool may_be_number);
void line_add_column(struct sink *sink, const struct row *row, size_t column);

/* Turns the last tab into the end of the line. */
void line_end(struct sink *sink);

/*
 * Makes the columns what they would be if the row were written and parsed again. Those that change
 * then point into `cells`.
 */
void line_escape_columns(struct row *row, struct buf *cells);

/* All the columns of a row, as one line. */
void line_write_row(struct sink *sink, const struct row *row);

#endif
