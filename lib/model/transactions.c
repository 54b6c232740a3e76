/*
 * Decides which transaction each record belongs to, and how each transaction ends.
 *
 * A record names its transaction by an xid, but MQ uses an xid again once its transaction has
 * ended. If the log that held the end is missing, a new transaction looks like more of the old one,
 * and its commit would be credited to the old one's puts and gets. So there are two checks:
 *
 * - The chain. A record's PrevLSN names the record before it in the same transaction. A record is
 *   chained to a transaction if its PrevLSN lies among that transaction's records.
 * - The table. Each checkpoint logs a table of the open transactions. A transaction that is open
 *   here but is not in the table is unlisted, and may have ended unseen.
 *
 * For each record with an xid, model.c calls transactions_enter before the watcher is told, and
 * transactions_apply afterwards.
 */
#include "model/parts.h"

/* How many ended transactions are remembered, for the Undo and End records that may follow. */
enum { ENDED_LIMIT = 16384 };

/* A byte of `outcomes` holds an enum outcome in its low bits, and an enum why above those. */
enum { WHY_SHIFT = 3 };
_Static_assert(OUTCOME_COUNT <= 1 << WHY_SHIFT && WHY_COUNT <= 256 >> WHY_SHIFT, "they fit a byte");

enum outcome model_outcome(struct model *model, uint64_t serial, enum why *why)
{
    const unsigned byte = span_byte(spool_view(&model->outcomes, serial, 1), 0);

    *why = (enum why)(byte >> WHY_SHIFT);
    return (enum outcome)(byte % (1 << WHY_SHIFT));
}

enum outcome model_foresee(struct model *model, const struct transaction *txn)
{
    struct spool *outcomes = &model->hindsight.outcomes;

    if (txn->serial >= outcomes->end)
        return OUTCOME_NONE;
    return (enum outcome)(span_byte(spool_view(outcomes, txn->serial, 1), 0) % (1 << WHY_SHIFT));
}

/* The bytes of unseen log since the transaction was last known to be open. */
static uint64_t unseen_since(const struct model *model, const struct transaction *txn)
{
    return model->blind.total.bytes - txn->unseen_mark;
}

/*
 * Whether the latest checkpoint table should have listed the transaction, and did not. The table is
 * made some time after its checkpoint starts, so it may rightly lack a transaction that has written
 * since then. A transaction whose records are all OP_OTHER is not expected in it either.
 */
static bool is_unlisted(const struct model *model, const struct transaction *txn)
{
    return txn->listed_at < model->listed_since && txn->last_pos < model->listed_since &&
           (txn->has_work || !txn->has_records);
}

/* Why the transaction may have ended without our seeing it. WHY_NONE if it cannot have. */
static enum why why_may_have_ended(const struct model *model, const struct transaction *txn)
{
    if (txn->why)
        return txn->why;
    if (unseen_since(model, txn))
        return model->blind.why;
    return is_unlisted(model, txn) ? WHY_UNLISTED : WHY_NONE;
}

static void note_outcome(struct model *model, const struct transaction *txn)
{
    const char byte = (char)(txn->outcome | txn->why << WHY_SHIFT);

    spool_write(&model->outcomes, txn->serial, KEY_OF(byte));
}

/*
 * Gives the transaction its outcome, ends its puts and gets, and tells the watcher. In a log that
 * is known to chain its records, a record that was not chained may have been another transaction's,
 * so a loose link makes the outcome UNKNOWN.
 */
static void settle(struct model *model, struct transaction *txn, enum outcome outcome)
{
    txn->outcome = txn->has_loose_link && model->log_chains ? OUTCOME_UNKNOWN : outcome;
    txn->why = why_may_have_ended(model, txn);
    earlier_corrects_outcome(model, txn);
    if (txn->outcome != OUTCOME_UNKNOWN)
        txn->why = WHY_NONE;
    else if (txn->why == WHY_NONE && txn->has_damage)
        txn->why = WHY_DAMAGE;
    else if (txn->why == WHY_NONE)
        txn->why = txn->has_unseen_record && !model->spacing.holes ? WHY_TYPE : WHY_CHAIN;
    note_outcome(model, txn);
    for (size_t i = 0; i < txn->operations.count; i++)
        stays_end_operation(model, &txn->operations.items[i], txn->outcome, txn);
    free(txn->operations.items);
    memset(&txn->operations, 0, sizeof txn->operations);
    TELL(model, transaction_ends, txn);
}

/* Moves the transaction from `open` to `ended`, and forgets the oldest there if need be. */
static void retire(struct model *model, struct transaction *txn)
{
    list_remove(&model->open, &txn->link);
    list_append(&model->ended, &txn->link);
    if (++model->ended_count > ENDED_LIMIT) {
        struct transaction *oldest = OWNER(model->ended.first, struct transaction, link);

        list_remove(&model->ended, &oldest->link);
        model->ended_count--;
        map_remove(&model->by_xid, oldest);
    }
}

static void end(struct model *model, struct transaction *txn, enum outcome outcome)
{
    settle(model, txn, outcome);
    retire(model, txn);
}

/*
 * Opens a transaction with no records yet. `before` is the transaction that last had the xid, or
 * NULL. Its memory is used again, and if it is still open it first ends as UNKNOWN.
 */
static struct transaction *begin(struct model *model, struct transaction *before, struct span xid,
                                 uint64_t first_pos)
{
    struct transaction *txn = before ? before : map_add(&model->by_xid, xid, sizeof *txn);
    const char open = OUTCOME_NONE;

    if (before) {
        if (before->outcome == OUTCOME_NONE)
            end(model, before, OUTCOME_UNKNOWN);
        list_remove(&model->ended, &txn->link);
        model->ended_count--;
    }
    *txn = (struct transaction){
        .id = first_pos, .first_pos = first_pos, .serial = model->outcomes.end};
    list_append(&model->open, &txn->link);
    model->outcomes.memory_limit = 4 * MIB;
    spool_add(&model->outcomes, KEY_OF(open));
    return txn;
}

/* For audit/snapshot.c: brings back a transaction that an earlier run saved. */
struct transaction *transactions_restore(struct model *model, struct span xid,
                                         struct transaction saved)
{
    struct transaction *txn = begin(model, NULL, xid, 0);

    saved.serial = txn->serial;
    saved.link = txn->link;
    *txn = saved;
    if (txn->outcome != OUTCOME_NONE) {
        note_outcome(model, txn);
        retire(model, txn);
    }
    return txn;
}

static void give_first_record(struct transaction *txn, const struct row_facts *facts)
{
    txn->id = facts->earlier.is_trusted ? facts->earlier.txn : facts->first;
    txn->first_pos = txn->first_pos && txn->first_pos < txn->id ? txn->first_pos : txn->id;
    txn->has_records = true;
    txn->why = WHY_NONE;
}

/*
 * Whether a record with this PrevLSN is chained to the transaction. While a transaction is open no
 * other has its xid, so PrevLSN may name any pos from its first record to its last. It may also
 * name a piece of a long message, which has no row of its own.
 */
static bool is_chained_to(const struct model *model, const struct transaction *txn, uint64_t prev)
{
    return prev &&
           ((prev >= txn->first_pos && prev <= txn->last_pos) ||
            (prev >= model->pieces_from && prev < model->pieces_to && !unseen_since(model, txn)));
}

/* Whether a record goes on an open transaction that has its xid, though it is not chained to it. */
static bool continues_unchained(struct model *model, struct transaction *txn, struct step *step)
{
    const struct row_facts *facts = step->facts;
    const uint64_t unseen = unseen_since(model, txn);

    if (facts->op == OP_OTHER && !facts->is_unknown_type && facts->prev == 0)
        return true;
    if (facts->prev == 0) {
        const bool continues =
            !why_may_have_ended(model, txn) && (!model->log_chains || txn->puts + txn->gets == 0);

        txn->has_loose_link |= continues && txn->puts + txn->gets > 0;
        return continues;
    }
    /*
     * The unseen log has room for only one record, which must be the one that PrevLSN names. That
     * leaves no room for another that ended the transaction.
     */
    if (unseen > 0 && unseen < (uint64_t)2 * LSN_SMALLEST_RECORD && facts->prev > txn->last_pos &&
        !txn->why) {
        txn->has_unseen_record = true;
        txn->why = model->blind.why;
        return true;
    }
    /* PrevLSN names a record that we never saw. Without exact sizes, only this shows the hole. */
    if (unseen == 0 && facts->prev > txn->last_pos && step->gap.is_unsure) {
        unseen_add(&model->blind, LSN_GAP, facts->pos, WHY_CHAIN);
        step->follows_gap = true;
    }
    return false;
}

/* Whether a record is one of those that may follow the end of its transaction. */
static bool follows_end(const struct model *model, const struct transaction *txn, enum op op,
                        bool is_chained)
{
    if (op == OP_UNDO || op == OP_END)
        return is_chained || !unseen_since(model, txn);
    return op == OP_OTHER && is_chained;
}

/* Whether the record belongs to `txn`, which last had its xid, and not to a new transaction. */
static bool continues(struct model *model, struct transaction *txn, struct step *step)
{
    const enum op op = step->facts->op;
    const bool is_chained = is_chained_to(model, txn, step->facts->prev);
    bool continued_earlier;

    if (!txn->has_records)
        return txn->outcome == OUTCOME_NONE && op != OP_START;
    if (earlier_tells_transaction(txn, step->facts, &continued_earlier))
        return continued_earlier &&
               (txn->outcome == OUTCOME_NONE || (op != OP_PUT && op != OP_GET));
    if (txn->outcome != OUTCOME_NONE)
        return follows_end(model, txn, op, is_chained);
    if (op == OP_START)
        return !txn->has_work && !unseen_since(model, txn);
    model->log_chains |= is_chained;
    return is_chained || continues_unchained(model, txn, step);
}

/* Warns that a new transaction is taking the xid of `txn`, if that is still open. */
static void report_restart(const struct model *model, const struct transaction *txn,
                           const struct row_facts *facts)
{
    if (model->is_quiet || txn->outcome || !txn->has_records || txn->earlier.outcome)
        return;
    const bool lacks_previous = facts->op != OP_START && facts->prev;
    const enum why known_cause = why_may_have_ended(model, txn); /* such as a hole */

    if (known_cause && !lacks_previous)
        return;
    if (known_cause && known_cause != WHY_CHAIN)
        notify_cause(&why_texts[known_cause]);
    else
        notify_symptom(
            &why_texts[WHY_CHAIN], SEVERITY_WARNING, &facts->place, "%s",
            lacks_previous
                ? "the record before this one in its transaction (PrevLSN) is not in the input"
                : "a transaction starts while an earlier one with the same id is still open");
}

/* Finds or begins the record's transaction, counts the record in it, and sets `step->txn`. */
void transactions_enter(struct model *model, struct step *step)
{
    const struct row_facts *facts = step->facts;
    const enum op op = facts->op;
    struct transaction *txn = map_find(&model->by_xid, facts->xid);

    model->has_transaction_records |=
        op == OP_START || op == OP_PREPARE || op == OP_COMMIT || op == OP_ROLLBACK || op == OP_END;
    if (!txn || !continues(model, txn, step)) {
        if (txn)
            report_restart(model, txn, facts);
        txn = begin(model, txn, facts->xid, facts->first);
    }
    step->was_unlisted = txn->has_records && !txn->outcome && is_unlisted(model, txn);
    if (!txn->has_records)
        give_first_record(txn, facts);
    /* More work shows that the transaction had not ended, whatever was suspected. */
    if ((op == OP_PUT || op == OP_GET || op == OP_PREPARE) && txn->outcome == OUTCOME_NONE)
        txn->why = WHY_NONE;
    txn->last_pos = facts->pos;
    txn->unseen_mark = model->blind.total.bytes;
    txn->stream = facts->stream;
    txn->earlier = facts->earlier;
    txn->puts += op == OP_PUT;
    txn->gets += op == OP_GET;
    txn->has_start |= op == OP_START;
    txn->has_work |= op != OP_OTHER;
    txn->has_undone |= op == OP_UNDO;
    txn->is_prepared |= op == OP_PREPARE;
    step->txn = txn;
}

/*
 * Ends the transaction if the record does. A rollback is a Rollback record, or undo records and an
 * End. A commit is a Commit record with no undo records before it. Any other end is UNKNOWN.
 */
void transactions_apply(struct model *model, struct transaction *txn, enum op op)
{
    if (txn->outcome != OUTCOME_NONE) { /* more may follow, so it is the last to be forgotten */
        list_remove(&model->ended, &txn->link);
        list_append(&model->ended, &txn->link);
    } else if (op == OP_ROLLBACK || (op == OP_END && txn->has_undone)) {
        end(model, txn, OUTCOME_ROLLEDBACK);
    } else if (op == OP_COMMIT || op == OP_END) {
        end(model, txn, op == OP_COMMIT && !txn->has_undone ? OUTCOME_COMMITTED : OUTCOME_UNKNOWN);
    }
}

/*
 * An entry is "XID/FIRST/LAST", with the pos of the transaction's first and last records. The table
 * is made before it is logged, so it can list a transaction that has just ended.
 */
static void read_table_entry(struct model *model, struct span entry, uint64_t table_pos)
{
    const struct span xid = span_take_until(&entry, '/');
    const uint64_t first_pos = span_u64_or(span_take_until(&entry, '/'), 0);
    const uint64_t last_pos = span_u64_or(entry, 0);
    struct transaction *txn = map_find(&model->by_xid, xid);

    if (!txn || (txn->outcome != OUTCOME_NONE && txn->last_pos < last_pos))
        txn = begin(model, txn, xid, first_pos);
    if (txn->outcome != OUTCOME_NONE)
        return;
    if (!txn->has_records) {
        txn->last_pos = last_pos;
        txn->why = WHY_NONE;
    }
    if (txn->last_pos == last_pos)
        txn->unseen_mark = model->blind.total.bytes;
    if (!txn->has_start && first_pos && first_pos < txn->first_pos)
        txn->first_pos = first_pos;
    txn->listed_at = table_pos;
    TELL(model, transaction_listed, txn);
}

void transactions_read_table(struct model *model, const struct row_facts *facts)
{
    for (struct span list = facts->open_transactions; list.len;)
        read_table_entry(model, span_take_until(&list, ','), facts->pos);
    if (!facts->is_damaged)
        model->listed_since = model->checkpoint_pos ? model->checkpoint_pos : facts->pos;
}

/*
 * Settles a transaction that is open at the end of the log. It is INDOUBT or INFLIGHT only if its
 * end cannot have been missed. A dump with no transaction record at all has probably had its
 * commits filtered out. `why` is as for model_finish.
 */
static void finish_one(struct model *model, struct transaction *txn, enum why why)
{
    if (txn->has_records && !model->has_transaction_records && txn->why != WHY_TYPE)
        txn->why = why ? why : WHY_COMMITS;
    else if (!why_may_have_ended(model, txn))
        txn->why = why || !txn->has_records || txn->has_work ? why : WHY_CHAIN;
    if (!model->is_quiet && txn->why == WHY_COMMITS && !txn->earlier.outcome)
        notify_cause(&why_texts[WHY_COMMITS]);
    settle(model, txn,
           why_may_have_ended(model, txn) ? OUTCOME_UNKNOWN
           : txn->is_prepared             ? OUTCOME_INDOUBT
                                          : OUTCOME_INFLIGHT);
}

void transactions_finish(struct model *model, enum why why)
{
    LIST_EACH (txn, &model->open, struct transaction, link)
        finish_one(model, txn, why);
}
