/* Finds the committed puts that have the same key, or the same payload, as another on their queue.
 */
#ifndef MQLOG_WHERE_REPEATS_H
#define MQLOG_WHERE_REPEATS_H

#include "where/links.h"

/* Sets `is_repeat` on each of them. For payloads, the notes must be from payload_note. */
void repeats_mark(struct ledger *ledger, struct choice *choices, bool by_key);

#endif
