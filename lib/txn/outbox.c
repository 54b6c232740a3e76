#include "txn/outbox.h"

#define NO_TRANSACTION UINT64_MAX

/* What waits with a row. */
struct note {
    uint64_t transaction;  /* the serial of the one whose outcome it needs */
    uint64_t oldest_open;  /* no later row needs an outcome before this */
    struct reading own;    /* the row's serial, and the time that it came with */
    struct window earlier; /* the window that an earlier run gave it */
    unsigned assumed;
    bool has_arrival_time;
};

void outbox_open(struct outbox *outbox, struct row_consumer out, struct transactions *transactions)
{
    *outbox = (struct outbox){.out = out, .transactions = transactions};
    backlog_open(&outbox->waiting, sizeof(struct note), 16 * MIB);
}

static void note_time(struct outbox *outbox, struct note *note, const struct row *row,
                      bool is_fresh)
{
    struct reading *own = &note->own;
    const bool may_be_copy = is_fresh && row->op == OP_PUT && row->col[COL_XID].len == 0 &&
                             row->outcome == OUTCOME_COMMITTED;

    note->has_arrival_time = row_has(row, ATTR_CLOCK);
    own->is_puttime = (note->assumed & ASSUMED_PUTTIME) != 0;
    own->may_be_copy = may_be_copy && !own->is_puttime;
    own->trust = TRUST_CERTAIN;
    if (!row_is_log_record(row))
        return;
    const bool is_message_time = note->has_arrival_time || own->is_puttime;

    own->time = moment_parse(row->col[COL_TIME]);
    if (row_has(row, ATTR_UNTIL)) {
        note->earlier = row_window(row);
        own->trust = TRUST_NONE;
    } else if (own->time == NO_MOMENT || (is_message_time && row->outcome == OUTCOME_COMPACTION)) {
        own->trust = TRUST_NONE;
    } else if (is_message_time && is_fresh) {
        own->trust = own->is_puttime ? TRUST_PUTTIME : TRUST_ARRIVAL;
    } else if (own->may_be_copy) {
        const moment arrival = moment_parse(row_attr(row, ATTR_ARRIVAL));

        if (arrival != NO_MOMENT && own->time - arrival > COMPACTION_AGE)
            note->assumed |= ASSUMED_COMPACTION;
    }
    if (own->trust == TRUST_NONE)
        clock_want(&outbox->clock);
    else
        clock_offer(&outbox->clock, own);
}

/* What a row is waiting for. */
struct answer {
    enum outcome outcome;
    bool has_skipped;
    struct reading before, after;
};

static bool is_final(struct outbox *outbox, const struct note *note, struct answer *answer)
{
    answer->outcome = OUTCOME_NONE;
    answer->has_skipped = false;
    if (note->transaction != NO_TRANSACTION) {
        answer->outcome =
            transactions_outcome(outbox->transactions, note->transaction, &answer->has_skipped);
        if (answer->outcome == OUTCOME_NONE)
            return false;
    }
    return note->own.trust == TRUST_CERTAIN ||
           clock_read(&outbox->clock, note->own.serial, &answer->before, &answer->after);
}

static bool keeps_own_time(const struct note *note, const struct answer *answer)
{
    const struct reading *own = &note->own, *before = &answer->before;

    if (own->trust == TRUST_CERTAIN || own->trust == TRUST_NONE)
        return own->trust == TRUST_CERTAIN;
    return (answer->after.trust != TRUST_NONE && answer->after.serial == own->serial) ||
           (before->trust != TRUST_NONE && own->time <= before->time &&
            before->time - own->time <= CLOCK_JITTER);
}

static void fill_end(moment *end, const struct reading *anchor, unsigned *assumed)
{
    if (*end != NO_MOMENT || anchor->trust == TRUST_NONE)
        return;
    *end = anchor->time;
    if (anchor->is_puttime)
        *assumed |= ASSUMED_PUTTIME;
}

static struct window find_window(struct note *note, const struct answer *answer)
{
    const struct reading *own = &note->own, *before = &answer->before;
    struct window window = note->earlier;

    if (window.from == NO_MOMENT && window.until == NO_MOMENT)
        note->assumed &= ~(unsigned)ASSUMED_PUTTIME;
    fill_end(&window.from, before, &note->assumed);
    fill_end(&window.until, &answer->after, &note->assumed);
    if (own->may_be_copy && own->trust == TRUST_ARRIVAL && before->trust != TRUST_NONE &&
        !before->is_puttime && before->time - own->time > COMPACTION_AGE)
        note->assumed |= ASSUMED_COMPACTION;
    if (window.until != NO_MOMENT && window.until < window.from) /* the clock was set back */
        window = (struct window){window.until, window.from};
    return window;
}

static void send(struct outbox *outbox, struct row *row, struct note *note,
                 const struct answer *answer)
{
    const bool is_exact = keeps_own_time(note, answer);
    struct moment_text from;

    if (answer->outcome != OUTCOME_NONE)
        row_set_outcome(row, outcome_merge(row->outcome, answer->outcome));
    if (answer->has_skipped)
        note->assumed |= ASSUMED_GAP;
    row_drop(row, ATTR_CLOCK);
    if (!is_exact) {
        const struct window window = find_window(note, answer);

        row->col[COL_TIME] = moment_format(&from, window.from);
        row_set_time(row, ATTR_UNTIL, window.until);
        if (window.until == NO_MOMENT)
            row_set_attr(row, ATTR_UNTIL, SPAN("end"));
    } else if (note->has_arrival_time) {
        row_set_attr(row, ATTR_CLOCK, SPAN("arrival"));
    }
    if (!(note->assumed & ASSUMED_PUTTIME))
        row_retract(row, ASSUMED_PUTTIME);
    row_assume(row, note->assumed);
    transactions_forget(outbox->transactions, note->oldest_open);
    row_emit(&outbox->out, row);
}

static void drain(struct outbox *outbox)
{
    struct answer answer;
    struct note note;

    while (backlog_peek(&outbox->waiting, &note) && is_final(outbox, &note, &answer)) {
        backlog_pop(&outbox->waiting, &outbox->row);
        send(outbox, &outbox->row, &note, &answer);
    }
}

void outbox_add(struct outbox *outbox, struct row *row, const struct transaction *txn,
                unsigned assumed, bool is_fresh)
{
    struct answer answer;
    struct note note;

    memset(&note, 0, sizeof note); /* the padding goes to the spool too */
    note.transaction = NO_TRANSACTION;
    note.oldest_open = transactions_oldest_open(outbox->transactions);
    note.own.serial = outbox->added++;
    note.earlier = NO_WINDOW;
    note.assumed = assumed;
    if (txn && txn->outcome != OUTCOME_NONE)
        row_set_outcome(row, outcome_merge(row->outcome, txn->outcome));
    else if (txn && !outcome_is_final(row->outcome))
        note.transaction = txn->serial;
    note_time(outbox, &note, row, is_fresh);

    drain(outbox);
    if (backlog_is_empty(&outbox->waiting) && is_final(outbox, &note, &answer))
        send(outbox, row, &note, &answer);
    else
        backlog_push(&outbox->waiting, row, &note);
}

void outbox_finish(struct outbox *outbox)
{
    clock_finish(&outbox->clock);
    drain(outbox);
    clock_free(&outbox->clock);
    backlog_free(&outbox->waiting);
    row_free(&outbox->row);
}
