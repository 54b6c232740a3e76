/*
 * A night is one run of mqlog-audit, which is usually given one night's dump. This decides how its
 * input joins the trail: which records are new, which must wait for the next dump, and whether it
 * may be added at all. What the records mean is left to the model.
 *
 * Call night_add_row for each row, then night_is_whole, night_join, and if that found new records,
 * night_write.
 */
#ifndef MQLOG_AUDIT_NIGHT_H
#define MQLOG_AUDIT_NIGHT_H

#include "audit/trail.h"
#include "mq/business_key.h"

/* Set the first three members, and zero the rest. */
struct night {
    bool accepts_gaps, omits_bodies;
    struct key_finder keys;

    struct ledger ledger;
    struct model model;
    struct joining *joining; /* during night_join */
    struct buf note, words;
    uint64_t last_known; /* the trail's last record before this run */
    uint64_t added, damaged;
};

void night_add_row(struct night *night, struct row *row);

/*
 * Both report a failure where they return false. Lock the trail before night_join, which reads it.
 */
MUST_CHECK bool night_is_whole(struct night *night, struct audit_trail *trail);
MUST_CHECK bool night_join(struct night *night, struct audit_trail *trail);

/* Adds the run's files to the trail. */
void night_write(struct night *night, struct audit_trail *trail);
void night_free(struct night *night);

#endif
