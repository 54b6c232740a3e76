/*
 * What is still open in a log's model and in its ledger, as lines of a state file. A model that
 * has loaded a snapshot takes the next records as the one that saved it would have.
 *
 * Both calls follow ledger_watch. A member of the model's structures that outlives a row needs a
 * field here.
 */
#ifndef MQLOG_AUDIT_SNAPSHOT_H
#define MQLOG_AUDIT_SNAPSHOT_H

#include "audit/state_file.h"
#include "ledger/ledger.h"

/*
 * Comes before model_finish. Returns, for each entry of the ledger, whether it is one of those
 * saved, whose stays have not ended. The caller frees that.
 */
bool *snapshot_save(struct ledger *ledger, struct state_file *file);

/* Comes before the first record. */
void snapshot_load(struct ledger *ledger, struct state_file *file);

#endif
