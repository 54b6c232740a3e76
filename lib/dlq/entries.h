/*
 * The syntax of a runmqdlq rules table: entries of KEYWORD(value) items, with comments and
 * continued lines. Every character keeps its line and column, for error messages.
 *
 * No message quotes the table's text, since its first line can be a password.
 */
#ifndef MQLOG_DLQ_ENTRIES_H
#define MQLOG_DLQ_ENTRIES_H

#include "base/memory.h"
#include "base/source.h"

struct spot {
    uint32_t line, column;
};

struct item {
    struct span keyword, value;
    bool is_quoted;
    struct spot keyword_at, value_at;
};

/* Set `source`, and zero the rest. */
struct entries {
    struct source *source;
    struct buf text, value; /* the entry with its lines joined, and the last quoted value */
    ARRAY(struct spot) spots;
    size_t at;
    bool has_failed;
};

/* Each is false at the end, and after a syntax error, which sets `has_failed`. */
bool entries_next(struct entries *entries);
bool entries_next_item(struct entries *entries, struct item *item);

/* Reports a failure, and returns false. */
bool entries_fail(struct entries *entries, struct spot spot, const char *format, ...)
    PRINTF_LIKE(3, 4);
void entries_free(struct entries *entries);

#endif
