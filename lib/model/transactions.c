/*
 * Which transaction a record belongs to, given that TranNums are used again and records can be
 * missing, and how each transaction ends.
 */
#include "model/parts.h"

enum { ENDED_LIMIT = 16384 };

/* A byte of `outcomes` holds an outcome, and above it a cause. */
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

static uint64_t unseen_since(const struct model *model, const struct transaction *txn)
{
    return model->blind.total.bytes - txn->last_seen;
}

/* The table is made some time after its checkpoint starts, so it may lack the newest. */
static bool is_unlisted(const struct model *model, const struct transaction *txn)
{
    return txn->listed_at < model->listed_since && txn->last_pos < model->listed_since &&
           (txn->has_work || !txn->has_records);
}

/* Why the transaction may have ended unseen. WHY_NONE if it cannot have. */
static enum why suspicion(const struct model *model, const struct transaction *txn)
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

static void settle(struct model *model, struct transaction *txn, enum outcome outcome)
{
    txn->outcome = txn->has_loose_link && model->is_chained ? OUTCOME_UNKNOWN : outcome;
    txn->why = suspicion(model, txn);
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

/* `before` is the one that last had the xid, if any. The new one has no records yet. */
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

/* While a transaction is open no other has its xid, so PrevLSN may name any of its records. */
static bool is_chained_to(const struct model *model, const struct transaction *txn, uint64_t prev)
{
    return prev &&
           ((prev >= txn->first_pos && prev <= txn->last_pos) ||
            (prev >= model->pieces_from && prev < model->pieces_to && !unseen_since(model, txn)));
}

/* For a record that has the xid of an open transaction, but is not chained to it. */
static bool continues_unchained(struct model *model, struct transaction *txn, struct step *step)
{
    const struct row_facts *facts = step->facts;
    const uint64_t unseen = unseen_since(model, txn);

    if (facts->op == OP_OTHER && !facts->is_unknown_type && facts->prev == 0)
        return true;
    if (facts->prev == 0) {
        const bool continues =
            !suspicion(model, txn) && (!model->is_chained || txn->puts + txn->gets == 0);

        txn->has_loose_link |= continues && txn->puts + txn->gets > 0;
        return continues;
    }
    /* If only one record is missing, it is the one that PrevLSN names, so no other ended this. */
    if (unseen > 0 && unseen < (uint64_t)2 * LSN_SMALLEST_RECORD && facts->prev > txn->last_pos &&
        !txn->why) {
        txn->has_unseen_record = true;
        txn->why = model->blind.why;
        return true;
    }
    /* Where sizes cannot show a hole, this is the only sign of one. */
    if (unseen == 0 && facts->prev > txn->last_pos && step->gap.is_unsure) {
        unseen_add(&model->blind, LSN_GAP, facts->pos, WHY_CHAIN);
        step->follows_gap = true;
    }
    return false;
}

/* Whether the record goes on the transaction that last had its xid. */
static bool continues(struct model *model, struct transaction *txn, struct step *step)
{
    const enum op op = step->facts->op;
    const bool is_chained = is_chained_to(model, txn, step->facts->prev);
    bool answer;

    if (!txn->has_records)
        return txn->outcome == OUTCOME_NONE && op != OP_START;
    if (earlier_tells_transaction(txn, step->facts, &answer))
        return answer && (txn->outcome == OUTCOME_NONE || (op != OP_PUT && op != OP_GET));
    if (txn->outcome != OUTCOME_NONE)
        return op == OP_UNDO || op == OP_END ? is_chained || !unseen_since(model, txn)
                                             : op == OP_OTHER && is_chained;
    if (op == OP_START)
        return !txn->has_work && !unseen_since(model, txn);
    model->is_chained |= is_chained;
    return is_chained || continues_unchained(model, txn, step);
}

static void report_restart(const struct model *model, const struct transaction *txn,
                           const struct row_facts *facts)
{
    if (model->is_quiet || txn->outcome || !txn->has_records || txn->earlier.outcome)
        return;
    const bool lacks_previous = facts->op != OP_START && facts->prev;
    const enum why known_cause = suspicion(model, txn); /* such as a hole */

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

void transactions_enter(struct model *model, struct step *step)
{
    const struct row_facts *facts = step->facts;
    const enum op op = facts->op;
    struct transaction *txn = map_find(&model->by_xid, facts->xid);

    model->has_own_records |=
        op == OP_START || op == OP_PREPARE || op == OP_COMMIT || op == OP_ROLLBACK || op == OP_END;
    if (!txn || !continues(model, txn, step)) {
        if (txn)
            report_restart(model, txn, facts);
        txn = begin(model, txn, facts->xid, facts->first);
    }
    step->was_unlisted = txn->has_records && !txn->outcome && is_unlisted(model, txn);
    if (!txn->has_records)
        give_first_record(txn, facts);
    if (op == OP_PUT || op == OP_GET || op == OP_PREPARE) /* so it had not ended */
        txn->why = txn->outcome ? txn->why : WHY_NONE;
    txn->last_pos = facts->pos;
    txn->last_seen = model->blind.total.bytes;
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

/* A rollback is a Rollback record, or undo records and an End. A commit has no undo records. */
void transactions_apply(struct model *model, struct transaction *txn, enum op op)
{
    if (txn->outcome != OUTCOME_NONE) {
        list_remove(&model->ended, &txn->link);
        list_append(&model->ended, &txn->link);
    } else if (op == OP_ROLLBACK || (op == OP_END && txn->has_undone)) {
        end(model, txn, OUTCOME_ROLLEDBACK);
    } else if (op == OP_COMMIT || op == OP_END) {
        end(model, txn, op == OP_COMMIT && !txn->has_undone ? OUTCOME_COMMITTED : OUTCOME_UNKNOWN);
    }
}

/* The table is made before it is logged, so it can list a transaction that has just ended. */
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
        txn->last_seen = model->blind.total.bytes;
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

static void finish_one(struct model *model, struct transaction *txn, enum why why)
{
    if (txn->has_records && !model->has_own_records && txn->why != WHY_TYPE)
        txn->why = why ? why : WHY_COMMITS;
    else if (!suspicion(model, txn))
        txn->why = why || !txn->has_records || txn->has_work ? why : WHY_CHAIN;
    if (!model->is_quiet && txn->why == WHY_COMMITS && !txn->earlier.outcome)
        notify_cause(&why_texts[WHY_COMMITS]);
    settle(model, txn,
           suspicion(model, txn) ? OUTCOME_UNKNOWN
           : txn->is_prepared    ? OUTCOME_INDOUBT
                                 : OUTCOME_INFLIGHT);
}

void transactions_finish(struct model *model, enum why why)
{
    LIST_EACH (txn, &model->open, struct transaction, link)
        finish_one(model, txn, why);
}
