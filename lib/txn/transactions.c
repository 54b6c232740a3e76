#include "txn/transactions.h"

#include <inttypes.h>

enum { ENDED_LIMIT = 16384 };

/* Added to an outcome's byte. */
enum { SKIPPED = 0x40 };

enum outcome outcome_merge(enum outcome earlier, enum outcome now)
{
    const bool knows_more =
        outcome_is_final(now) || (now == OUTCOME_INDOUBT && earlier == OUTCOME_INFLIGHT);

    return earlier == OUTCOME_NONE || (knows_more && !outcome_is_final(earlier)) ? now : earlier;
}

static void settle(struct transactions *all, struct transaction *txn, enum outcome outcome)
{
    txn->outcome = outcome;
    spool_set_byte(&all->outcomes, txn->serial, (char)(outcome | (txn->has_skipped ? SKIPPED : 0)));
    for (size_t i = 0; i < txn->holds.count; i++) {
        const struct hold *hold = &txn->holds.items[i];

        if (hold->is_get && outcome == OUTCOME_ROLLEDBACK)
            hold->message->is_being_got = false;
        slots_release(all->slots, hold->message,
                      outcome == (hold->is_get ? OUTCOME_COMMITTED : OUTCOME_ROLLEDBACK));
    }
    free(txn->holds.items);
    memset(&txn->holds, 0, sizeof txn->holds);
}

static void drop(struct transactions *all, struct transaction *txn)
{
    list_remove(&all->ended, &txn->link);
    all->ended_count--;
    map_remove(&all->by_xid, txn);
}

static void end(struct transactions *all, struct transaction *txn, enum outcome outcome)
{
    settle(all, txn, outcome);
    list_remove(&all->open, &txn->link);
    list_append(&all->ended, &txn->link);
    if (++all->ended_count > ENDED_LIMIT)
        drop(all, OWNER(all->ended.first, struct transaction, link));
}

static struct transaction *begin(struct transactions *all, struct transaction *reused,
                                 const struct row *row)
{
    struct transaction *txn =
        reused ? reused : map_add(&all->by_xid, row->col[COL_XID], sizeof *txn);
    const uint64_t first = row_has(row, ATTR_FIRST) ? row_number(row, ATTR_FIRST) : row->pos;
    const char open = OUTCOME_NONE;

    if (reused) {
        list_remove(&all->ended, &txn->link);
        all->ended_count--;
    }
    *txn = (struct transaction){.id = row->col[COL_TXN].len ? row_txn(row) : first,
                                .serial = all->outcomes.end};
    list_append(&all->open, &txn->link);
    all->outcomes.memory_limit = 4 * MIB;
    spool_add(&all->outcomes, span_at(&open, 1));
    return txn;
}

/* Whether the row goes on the transaction that last had its xid. */
static bool continues(const struct transactions *all, const struct transaction *txn,
                      const struct row *row, bool *skips)
{
    const uint64_t prev = row_number(row, ATTR_PREV);
    const bool chained = prev == txn->last_pos;

    if (row->col[COL_TXN].len && row_txn(row) == txn->earlier_id)
        return true;
    if (row->op == OP_START)
        return txn->outcome == OUTCOME_NONE && !txn->has_work && txn->gaps == all->gaps;
    if (txn->outcome != OUTCOME_NONE)
        return row->op == OP_UNDO || row->op == OP_END ? chained || txn->gaps == all->gaps
                                                       : row->op == OP_OTHER && chained;
    if (chained)
        return true;
    if (txn->gaps != all->gaps || row->col[COL_TXN].len)
        return false;
    /* PrevLSN can also point at a piece that is lost, or is now part of another row. */
    *skips = prev > txn->last_pos && !txn->was_damaged && !row_has(row, ATTR_ERROR) &&
             all->last_joined <= txn->last_pos;
    if (*skips && !all->has_own_records) {
        *skips = false;
        return false;
    }
    return true;
}

static void apply(struct transactions *all, struct transaction *txn, enum op op)
{
    txn->puts += op == OP_PUT;
    txn->gets += op == OP_GET;
    txn->is_prepared |= op == OP_PREPARE;
    txn->has_undone |= op == OP_UNDO;
    txn->has_work |= op != OP_OTHER;
    if (txn->outcome != OUTCOME_NONE) {
        list_remove(&all->ended, &txn->link);
        list_append(&all->ended, &txn->link);
    } else if (op == OP_COMMIT) {
        end(all, txn, OUTCOME_COMMITTED);
    } else if (op == OP_ROLLBACK || (op == OP_END && txn->has_undone)) {
        end(all, txn, OUTCOME_ROLLEDBACK);
    } else if (op == OP_END) {
        end(all, txn, OUTCOME_UNKNOWN);
    }
}

struct transaction *transactions_enter(struct transactions *all, const struct row *row, bool *skips)
{
    struct transaction *txn = map_find(&all->by_xid, row->col[COL_XID]);
    const enum op op = row->op;

    *skips = false;
    all->has_own_records |=
        op == OP_START || op == OP_PREPARE || op == OP_COMMIT || op == OP_ROLLBACK || op == OP_END;
    if (!txn || !continues(all, txn, row, skips)) {
        if (txn && txn->outcome == OUTCOME_NONE) {
            if (op == OP_START && txn->gaps == all->gaps && txn->earlier_outcome == OUTCOME_NONE)
                warning(&row->place, "a transaction starts while one with its id is open, so "
                                     "records are missing: the earlier one is UNKNOWN");
            end(all, txn, OUTCOME_UNKNOWN);
        }
        txn = begin(all, txn, row);
    }
    txn->last_pos = row->pos;
    txn->gaps = all->gaps;
    txn->earlier_id = row_txn(row);
    txn->earlier_outcome = row->outcome;
    txn->was_damaged = row_has(row, ATTR_ERROR);
    txn->has_skipped |= *skips;
    apply(all, txn, op);
    return txn;
}

void transaction_hold(struct transaction *txn, struct queued *message, bool is_get)
{
    if (txn->outcome != OUTCOME_NONE)
        return;
    *ARRAY_PUSH(txn->holds) = (struct hold){message, is_get};
    message->holds++;
}

bool table_entry_take(struct span *list, struct table_entry *entry)
{
    struct span text = span_take_until(list, ',');

    entry->xid = span_take_until(&text, '/');
    entry->first_pos = span_u64_or(span_take_until(&text, '/'), 0);
    entry->last_pos = span_u64_or(text, 0);
    return entry->xid.len > 0;
}

void transactions_read_table(struct transactions *all, const struct row *row)
{
    struct span list = row_attr(row, ATTR_OPEN);

    for (struct table_entry entry; table_entry_take(&list, &entry);) {
        struct transaction *txn = map_find(&all->by_xid, entry.xid);

        if (txn && txn->last_pos == entry.last_pos)
            txn->gaps = all->gaps;
    }
}

void transactions_recall(struct transactions *all, const struct row *row)
{
    struct transaction *txn = map_find(&all->by_xid, row->col[COL_XID]);

    if (!txn || txn->earlier_id != row_txn(row))
        return;
    if (txn->puts < row_number(row, ATTR_PUTS))
        txn->puts = row_number(row, ATTR_PUTS);
    if (txn->gets < row_number(row, ATTR_GETS))
        txn->gets = row_number(row, ATTR_GETS);
}

void transactions_finish(struct transactions *all)
{
    bool is_filtered = false;

    LIST_EACH (txn, &all->open, struct transaction, link) {
        const bool is_known = all->has_own_records && txn->has_work && txn->gaps == all->gaps;
        const enum outcome now = !is_known          ? OUTCOME_UNKNOWN
                                 : txn->is_prepared ? OUTCOME_INDOUBT
                                                    : OUTCOME_INFLIGHT;

        is_filtered |= !all->has_own_records && txn->earlier_outcome == OUTCOME_NONE;
        settle(all, txn, outcome_merge(txn->earlier_outcome, now));
    }
    if (is_filtered)
        warning(NULL, "operations are in syncpoint but there is no transaction record, as in a "
                      "filtered dump: their "
                      "outcome is UNKNOWN; dump again without -r, and filter after mqlog-txn");
}

enum outcome transactions_outcome(struct transactions *all, uint64_t serial, bool *has_skipped)
{
    const unsigned byte = span_byte(spool_view(&all->outcomes, serial, 1), 0);

    *has_skipped = (byte & SKIPPED) != 0;
    return (enum outcome)(byte & ~(unsigned)SKIPPED);
}

uint64_t transactions_oldest_open(const struct transactions *all)
{
    const struct transaction *oldest = OWNER(all->open.first, struct transaction, link);

    return oldest ? oldest->serial : all->outcomes.end;
}

void transactions_forget(struct transactions *all, uint64_t serial)
{
    spool_release(&all->outcomes, serial);
}

void transactions_free(struct transactions *all)
{
    map_free(&all->by_xid);
    spool_free(&all->outcomes);
}
