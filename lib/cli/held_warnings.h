/*
 * Makes one line of all the notices about one cause; see enum notice_part in base/notice.h:
 *
 *     SYMPTOM; as a result, EFFECT: REMEDY
 *     EFFECT, because CAUSE: REMEDY               (if there is no symptom)
 *
 * The symptom is seen as the input is read, and the effect is known only at the end, so the line is
 * held back. It must be released before the program writes output, waits for long, or ends. What
 * is said of the cause after that gets a line of its own, without the remedy.
 */
#ifndef MQLOG_CLI_HELD_WARNINGS_H
#define MQLOG_CLI_HELD_WARNINGS_H

#include <stdbool.h>

#include "base/notice.h"

/* The notice must have a `why`. */
void held_warnings_add(const struct notice *notice, const char *text);
bool held_warnings_exist(void);

/* Prints all that is held. May be called from a signal handler. */
void held_warnings_release(void);

#endif
