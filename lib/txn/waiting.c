#include "txn/waiting.h"

#define NO_TRANSACTION UINT64_MAX

/* What a waiting row needs. */
struct row_needs {
    uint64_t transaction; /* the serial of its open transaction, or NO_TRANSACTION */
    uint64_t oldest_open; /* from this row on, none needs the outcome of a lower serial */
    enum outcome outcome; /* while the transaction is open, a guess of COMMITTED */
    enum why why;
    bool needs_clock;
};

void waiting_open(struct waiting_rows *waiting, struct row_consumer out, struct model *model)
{
    *waiting = (struct waiting_rows){.out = out, .model = model, .blocker = NO_TRANSACTION};
    backlog_open(&waiting->rows, sizeof(struct row_needs), 16 * MIB);
}

/*
 * Whether the row's outcome and time are both known. If so the row must be sent now, because this
 * call has taken its time out of the clock.
 */
static bool is_final(struct waiting_rows *waiting, struct row_needs *needs, struct timing *timing)
{
    if (needs->transaction != NO_TRANSACTION) {
        const enum outcome outcome = model_outcome(waiting->model, needs->transaction, &needs->why);

        if (outcome == OUTCOME_NONE)
            return false;
        needs->outcome = outcome;
    }
    return !needs->needs_clock || clock_next(&waiting->clock, timing);
}

static void send(struct waiting_rows *waiting, struct row *row, const struct row_needs *needs,
                 const struct timing *timing)
{
    if (needs->needs_clock)
        annotate_time(row, &waiting->texts, timing, true);
    if (needs->outcome != OUTCOME_NONE)
        annotate_outcome(row, needs->outcome, needs->why);
    row_emit(&waiting->out, row);
}

/* Sends the waiting rows, up to the first that is not final. */
static void drain(struct waiting_rows *waiting)
{
    struct row_needs needs;
    struct timing timing;

    /* Nothing can leave while the transaction that held up the first row is open. */
    if (waiting->blocker != NO_TRANSACTION &&
        model_outcome(waiting->model, waiting->blocker, &needs.why) == OUTCOME_NONE)
        return;
    waiting->blocker = NO_TRANSACTION;
    while (backlog_peek(&waiting->rows, &needs)) {
        const enum outcome guess = needs.outcome;

        if (!is_final(waiting, &needs, &timing)) {
            waiting->blocker = needs.transaction;
            spool_release(&waiting->model->outcomes, needs.oldest_open);
            break;
        }
        /* Usually the guess was right, and the stored line can go out without being parsed. */
        if (waiting->out.lines && !needs.needs_clock && needs.outcome == guess && !needs.why) {
            sink_write(waiting->out.lines, backlog_pop_line(&waiting->rows));
        } else {
            backlog_pop(&waiting->rows, &waiting->row);
            send(waiting, &waiting->row, &needs, &timing);
        }
    }
}

void waiting_add(struct waiting_rows *waiting, struct row *row, const struct row_facts *facts,
                 const struct transaction *txn, enum outcome outcome, enum why why)
{
    const struct transaction *oldest = OWNER(waiting->model->open.first, struct transaction, link);
    const bool is_open = txn && txn->outcome == OUTCOME_NONE;
    struct timing timing = timing_of(facts);
    struct row_needs needs;

    memset(&needs, 0, sizeof needs); /* the padding goes to the spool too */
    needs.transaction = is_open ? txn->serial : NO_TRANSACTION;
    needs.oldest_open = oldest ? oldest->serial : waiting->model->outcomes.end;
    needs.outcome = is_open ? OUTCOME_COMMITTED : txn ? txn->outcome : outcome;
    needs.why = is_open ? WHY_NONE : txn ? txn->why : why;
    needs.needs_clock = clock_is_needed(facts);
    waiting->added++;
    if (!needs.needs_clock)
        annotate_time(row, &waiting->texts, &timing, false);

    drain(waiting);
    if (backlog_is_empty(&waiting->rows)) {
        spool_release(&waiting->model->outcomes, needs.oldest_open);
        if (is_final(waiting, &needs, &timing)) {
            send(waiting, row, &needs, &timing);
            return;
        }
    }
    if (!needs.why)
        row_set_outcome(row, needs.outcome);
    backlog_push(&waiting->rows, row, &needs);
}

void waiting_finish(struct waiting_rows *waiting)
{
    clock_finish(&waiting->clock);
    drain(waiting);
    clock_free(&waiting->clock);
    backlog_free(&waiting->rows);
    row_free(&waiting->row);
}
