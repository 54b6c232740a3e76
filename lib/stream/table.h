/*
 * Writes rows of tab-separated cells: the stream, and every report. It applies -H and -f, writes
 * "-" for an empty cell, and escapes a first character that a spreadsheet would act on. With -j it
 * writes each row as a JSON object instead.
 *
 * Call table_open. Then either table_put_row for each stream row, or the table_cell functions for
 * each column in turn and table_end_row.
 */
#ifndef MQLOG_STREAM_TABLE_H
#define MQLOG_STREAM_TABLE_H

#include "base/memory.h"
#include "base/sink.h"
#include "stream/row.h"

struct table_style {
    bool header;        /* -H */
    const char *fields; /* -f; NULL for all */
    bool json;          /* -j */
};

struct table_field {
    struct span name;
    size_t column; /* NOT_FOUND for a key of `attrs` */
    bool seen, is_number;
};

enum { TABLE_COLUMNS = 32 }; /* the most that a report can have */

struct table {
    struct sink *sink;
    ARRAY(struct table_field) fields;
    bool has_all_columns, is_json;
    struct row_consumer whole_rows; /* if set, it writes the stream's rows when -f is not given */
    size_t (*blank_passwords)(
        struct buf *body); /* if set, JSON has none; NOT_FOUND if it had none */
    struct buf cells, bytes, blanked;
    uint64_t numbers; /* a bit for each cell of this row that was given as a number */
    size_t starts[TABLE_COLUMNS + 1], count;
};

/*
 * `columns` are names with spaces between; those after a "|" are printed only when -f asks for
 * them. Reports a failure if -f names one that is not there.
 */
MUST_CHECK bool table_open(struct table *table, struct sink *sink, const char *columns,
                           struct table_style style);
bool table_prints(const struct table *table, const char *name);
void table_free(struct table *table);

void table_put_row(struct table *table, struct row *row);

/* A consumer that puts its rows in the table. */
struct row_consumer table_consumer(struct table *table);

/* Starts the next cell, and returns the buffer to add its escaped text to. */
struct buf *table_cell(struct table *table);
void table_cell_escaped(struct table *table, struct span text);
void table_cell_bytes(struct table *table, struct span bytes);
void table_cell_number(struct table *table, int64_t value);

/* In the zone of base/zone.h. */
void table_cell_time(struct table *table, moment when);

/* Empty for a `pos` of 0. */
void table_cell_lsn(struct table *table, uint64_t pos);

/* Empty unless both times are known. */
void table_cell_seconds(struct table *table, moment from, moment to, unsigned decimals);
void table_end_row(struct table *table);

#endif
