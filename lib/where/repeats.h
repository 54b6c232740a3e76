/* Finds the committed puts that have the same key, or the same payload, as another on their queue.
 */
#ifndef MQLOG_WHERE_REPEATS_H
#define MQLOG_WHERE_REPEATS_H

#include "mq/unpacked_row.h"
#include "where/links.h"

/* Adds the digest of the payload, behind any MQ headers, to a message's note. */
void repeats_note_payload(struct buf *note, const struct row *row, struct unpacked_row *scratch);

/* Sets `is_repeat` on each of them. `noted` is ATTR_KEY or ATTR_DIGEST. */
void repeats_mark(struct ledger *ledger, struct choice *choices, enum attr noted);

#endif
