/*
 * Tells the messages that expired from those that an application got. The log shows both as a get.
 * A message expired if its get surely came after its time ran out, or if the queue manager put an
 * expiry report that names it.
 */
#ifndef MQLOG_LEDGER_EXPIRY_H
#define MQLOG_LEDGER_EXPIRY_H

#include "ledger/ledger.h"

/* How long the message was given on this queue. 0 if it has no expiry that can be trusted. */
int64_t expiry_length(const struct ledger_entry *entry);

/* When the message's time ran out, or will. NO_MOMENT if it has no expiry that can be trusted. */
moment expiry_deadline(const struct ledger_entry *entry);

/* Whether the message has an expiry, and is known to have been got before that. */
bool expiry_was_beaten(const struct ledger_entry *entry);

/* Whether the message is still on its queue, though its time ran out before the log ends. */
bool expiry_has_passed(const struct ledger_entry *entry);

/* Whether a get that is not known to be an expiry may be one. The entry's note needs ATTR_EXPIRY.
 */
bool expiry_is_possible(const struct ledger_entry *entry);

/* For ledger.c: at a stay's put, at its end, and for each put that may be a report. */
void expiry_open(struct ledger_entry *entry, const struct row_facts *put);
void expiry_close(struct ledger_entry *entry);
void expiry_note_report(struct ledger *ledger, const struct step *step);

/* Once every stay has ended. ledger_run does this itself. */
void expiry_match_reports(struct ledger *ledger);

#endif
