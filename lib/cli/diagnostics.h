/*
 * Prints the library's notices on standard error, counts those that repeat, and keeps the exit
 * status that they imply. It allocates nothing, so it can report that memory has run out.
 */
#ifndef MQLOG_CLI_DIAGNOSTICS_H
#define MQLOG_CLI_DIAGNOSTICS_H

#include <stdbool.h>

#include "base/notice.h"

enum status { STATUS_DONE = 0, STATUS_NO = 1, STATUS_FAILED = 2, STATUS_DAMAGED = 3 };

enum { DIAGNOSTIC_SIZE = 1024 }; /* a longer text is cut */

void diagnostics_report(const struct notice *notice, const char *format, va_list args)
    PRINTF_LIKE(2, 0);

/* The same for a notice whose text another process has made from `format`. */
void diagnostics_relay(const struct notice *notice, const char *format, const char *text);

/* Prints what is held, and the counts of what was not repeated. */
void diagnostics_finish(void);

/* 2 outranks 3, which outranks 1. */
void status_raise(enum status status);
enum status status_now(void);

#endif
