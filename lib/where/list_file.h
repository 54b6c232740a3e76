/*
 * Reads a list that a person made: one entry a line, or a named column of a table as a spreadsheet
 * saves it. Whatever could be read in two ways is refused.
 *
 * Call list_open, then list_next until it is false, and then list_close for the verdict.
 */
#ifndef MQLOG_WHERE_LIST_FILE_H
#define MQLOG_WHERE_LIST_FILE_H

#include "base/source.h"

struct list_file {
    struct source source;
    struct span column;     /* empty for one entry a line */
    bool gives_whole_lines; /* without a column, leave quotes and separators to the caller */

    bool has_header, has_failed;
    char separator;
    size_t column_at, width; /* from the header */
    uint64_t entries, rows_without_entry;
    struct buf path, cell, entry, heading;
};

/* `argument` is FILE or FILE:COLUMN, and must last. Close the list even if this fails. */
MUST_CHECK bool list_open(struct list_file *list, const char *argument);

/* The entry is not empty, and is good until the next call. */
bool list_next(struct list_file *list, struct span *entry);

/* False if a failure has been reported. */
MUST_CHECK bool list_close(struct list_file *list);

#endif
