/*
 * The results of the model, kept for a report to read. The ledger has an entry for each stay in the
 * input, with its put, its get and its fate, in order of arrival. The entries wait in TMPDIR, and
 * are known by their index. model/model.h explains stays and fates.
 *
 * A report can attach two things to a row as it gives the row to `streams`. A note is a few bytes
 * of its own, which come back with the entry that the row begins. A kept row is stored whole, and
 * comes back from ledger_next_row with what the model made of it.
 *
 * Give the rows to `streams`. Then call ledger_build, and read.
 */
#ifndef MQLOG_LEDGER_LEDGER_H
#define MQLOG_LEDGER_LEDGER_H

#include "ledger/annotate.h"

/* A put, a get or a purge, and the end of its transaction. */
struct stay_event {
    uint64_t pos; /* 0 if there was no such event */
    uint64_t txn; /* the transaction's id */
    struct window time;
    uint64_t end_pos; /* 0 if no record ended the transaction */
    struct window end_time;
    enum outcome outcome;
    uint8_t assumed;
    bool in_syncpoint;
    bool txn_gets_and_puts; /* the transaction has both */
    bool txn_got_one;       /* the transaction has exactly one get */
};

enum { BACKOUTS_KEPT = 3 };

/* A backout is a get that rolled back. Only the first few of a stay, and the last, are kept. */
struct backouts {
    struct stay_event first[BACKOUTS_KEPT], last;
};

struct ledger_entry {
    const struct log *log;
    const struct model *model; /* of that log */
    const struct queue *queue;
    struct span qmgr; /* escaped */
    struct message_ids ids;
    char xqh_msgid[ID_SIZE];
    struct stay_event put, get; /* the last get that did not roll back, or else the purge */
    uint64_t backouts;
    uint64_t backouts_at; /* where its `struct backouts` is spooled, plus one; 0 if it has none */
    uint64_t digest;      /* as in log/facts.h */
    uint32_t slot, length;
    enum fate fate;
    enum why why;
    uint32_t expiry; /* in tenths of a second; 0 unless ledger/expiry.h can count it from the put */
    bool is_from_file, has_xqh;
    bool has_put_row : 1; /* false if the put was filtered out, and a later row began the stay */
    bool is_damaged : 1, was_compacted : 1, was_purged : 1;
    bool may_be_reported : 1;         /* an expiry report could name it */
    bool is_reported_by_correlid : 1; /* and would name it by its CorrelId, not its MsgId */
    bool is_expiry_report : 1;
    bool was_reported : 1; /* an expiry report shows that it is EXPIRED */
    bool is_gone : 1;      /* it surely left its queue, even where the fate is UNKNOWN */
    struct span note;      /* of its put row, and good until the next entry is read */
};

/* The entry of a stay that has not ended. It is written to its place in the spool at the end. */
struct open_entry {
    struct ledger_entry entry;
    size_t number;
    struct backouts *backouts;
    struct stay_event purge;
};

/* A get whose put is not in the input. */
struct stray_get {
    const struct queue *queue;
    uint64_t pos;
    struct window time;
    struct model *model;
    uint64_t serial; /* of its transaction, or UINT64_MAX */
};

/* Set what you need of the first five members, and zero the rest. */
struct ledger {
    bool only_kept_puts; /* a stay gets an entry only if its put row was kept */
    bool has_no_entries; /* only the rows are wanted */
    bool keeps_backouts;

    /*
     * The guest is a second watcher of the same run. It is told of rows and transactions, but not
     * of stays. With a guest, `log_starts` must be set. If that is given the first log again, a
     * second run has begun, and the guest must start afresh.
     */
    struct model_watcher guest;
    void (*log_starts)(void *context, const struct log *log);

    struct streams streams;
    ARRAY(uint64_t) offsets; /* of the entries */

    struct model *models; /* one for each log */
    struct log *log;      /* the one being replayed, and its model */
    struct model *model;
    struct spool entries, backouts, rows, strays;
    ARRAY(struct expiry_report) reports;
    uint64_t next_row, next_stray;
    uint32_t *index_of; /* each entry's index by its `number`; NULL if the two are the same */
    uint64_t last_put_pos;
    struct stay_event purge; /* the latest */
    bool needs_sorting;
    struct row_texts texts;
};

/* ledger_build is streams_finish and then ledger_run. */
void ledger_build(struct ledger *ledger);
void ledger_run(struct ledger *ledger);

/* In place of ledger_run, for a program that runs one log through its model by itself. */
void ledger_watch(struct ledger *ledger, struct log *log, struct model *model);
void ledger_forget_results(struct ledger *ledger); /* before it runs the log again */

/* For audit/snapshot.c. The entry becomes the stay's `view`. */
struct open_entry *ledger_open_entry(struct ledger *ledger, struct stay *stay, struct span note);
struct span ledger_open_note(struct ledger *ledger, const struct open_entry *open);

static inline struct model *ledger_model(const struct ledger *ledger, const struct log *log)
{
    return &ledger->models[log->number];
}

static inline size_t ledger_count(const struct ledger *ledger)
{
    return ledger->offsets.count;
}

void ledger_read(struct ledger *ledger, size_t index, struct ledger_entry *entry);

/* For an entry out of turn. It comes without its note, and the note last read stays good. */
void ledger_peek(struct ledger *ledger, size_t index, struct ledger_entry *entry);
void ledger_read_backouts(struct ledger *ledger, const struct ledger_entry *entry,
                          struct backouts *backouts);

/* A row that was kept, and what the model made of it. */
struct ledger_row {
    uint64_t kept;
    size_t index; /* of its stay; NOT_FOUND if it has none */
    struct log *log;
    struct model *model;
    const struct queue *queue;
    uint64_t txn, serial; /* `serial` is that of the transaction, or UINT64_MAX */
    enum outcome outcome;
    bool is_operation; /* a put or a get */

    /* For ledger_load_row. */
    enum why why;
    struct annotation annotation;
    struct timing timing;
    bool is_timed_by_clock;
    const struct transaction *left_open; /* for an INFLIGHT row, which is made and was not kept */
    uint64_t pos;
};

/* Steps through the kept rows, each log in its order. False after the last. */
bool ledger_next_row(struct ledger *ledger, struct ledger_row *found);

/* Makes ledger_next_row and ledger_next_stray start again from the first. */
static inline void ledger_rewind(struct ledger *ledger)
{
    ledger->next_row = ledger->next_stray = 0;
}

/* Gives the row itself, brought up to date with all that the input shows. */
void ledger_load_row(struct ledger *ledger, const struct ledger_row *found, struct row *row);

/* Sends the next rows, those of one log or with NULL all, and ends them with a TOTAL row. */
void ledger_send_stream(struct ledger *ledger, const struct log *log, struct row_consumer out);

/* Steps through the stray gets that did not roll back. False after the last. */
bool ledger_next_stray(struct ledger *ledger, struct stray_get *get);

bool ledger_has_unnamed_queue(const struct ledger *ledger);
void ledger_free(struct ledger *ledger);

static inline bool entry_has_get(const struct ledger_entry *entry)
{
    return entry->get.pos != 0 && !entry->was_purged;
}

/* Whether a get of it committed, be that an application's, a channel's or the queue manager's. */
static inline bool entry_was_taken(const struct ledger_entry *entry)
{
    return entry->fate == FATE_CONSUMED || entry->fate == FATE_SENT || entry->fate == FATE_EXPIRED;
}

/* Any fate but these three shows that the put committed, even where no record does. */
static inline bool entry_put_committed(const struct ledger_entry *entry)
{
    return entry->is_from_file || entry->put.outcome == OUTCOME_COMMITTED ||
           (entry->fate != FATE_PUT_ROLLEDBACK && entry->fate != FATE_PUT_PENDING &&
            entry->fate != FATE_UNKNOWN);
}

#endif
