/* The chosen stays as a table, or as the stream rows that tell their story. */
#ifndef MQLOG_WHERE_LISTING_H
#define MQLOG_WHERE_LISTING_H

#include "stream/backlog.h"
#include "stream/table.h"
#include "where/ledger.h"

#define STAY_COLUMNS "msgid qmgr queue fate put_lsn put_time get_lsn get_time backouts seconds via"

void stays_print(const struct ledger *ledger, struct table *table);

/* Rows that may turn out to be part of the story. They wait in TMPDIR. */
struct story_rows {
    struct backlog kept;
};

void story_rows_open(struct story_rows *rows);

/* Call it after ledger_add, with its stay, or with NULL where that cannot be chosen. */
void story_rows_add(struct story_rows *rows, const struct ledger *ledger, const struct row *row,
                    const struct stay *stay);

/* Prints those of the chosen stays, and frees the rest. */
void story_rows_print(struct story_rows *rows, const struct ledger *ledger, struct table *table);

#endif
