/* A stay as cells of a table. Each function writes the columns named just above it. */
#ifndef MQLOG_LEDGER_STAY_TABLE_H
#define MQLOG_LEDGER_STAY_TABLE_H

#include "ledger/ledger.h"
#include "stream/table.h"

/*
 * A stay's note is key=value words, as in `attrs`. These add to the note of a message's row what
 * the cells below need. The key set is as key_find gives it.
 */
void stay_note_sender(struct buf *note, const struct row *row);
void stay_note_key(struct buf *note, struct span key_set);

/* The escaped value; empty if the note lacks it. */
static inline struct span stay_noted(const struct ledger_entry *stay, enum attr attr)
{
    return attrs_find(stay->note, attr_keys[attr]);
}

#define STAY_COLUMNS "msgid qmgr queue fate put_lsn put_time get_lsn get_time backouts seconds via"
void stay_cells(struct table *table, const struct ledger_entry *stay, struct span via);

#define STAY_DETAIL_COLUMNS "correlid appl user length"
void stay_detail_cells(struct table *table, const struct ledger_entry *stay);

#define STAY_KEY_COLUMN "key"
void stay_key_cell(struct table *table, const struct ledger_entry *stay);

/* Whether put_time or get_time is only the earliest possible. */
bool stay_has_estimate(const struct ledger_entry *stay);

#endif
