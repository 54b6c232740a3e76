#include "txn/waiting.h"

#include "ledger/annotate.h"

#define NO_TRANSACTION UINT64_MAX

/* What a waiting row needs. */
struct row_needs {
    uint64_t transaction;     /* the serial of the one whose outcome it needs */
    uint64_t oldest_open;     /* no later row needs an outcome before this */
    struct clock_reading own; /* the row's serial, and the time that it came with */
    struct window earlier;    /* the window that an earlier run gave it */
    unsigned assumed;
    enum outcome presumed; /* the outcome that it waits with */
};

void waiting_open(struct waiting_rows *waiting, struct row_consumer out, struct model *model)
{
    *waiting = (struct waiting_rows){.out = out, .model = model, .blocker = NO_TRANSACTION};
    backlog_open(&waiting->rows, sizeof(struct row_needs), 16 * MIB);
}

/* A time that an earlier run accepted is certain, and a window that it gave is only filled in. */
static void offer_time(struct waiting_rows *waiting, struct row_needs *needs, const struct row *row,
                       const struct row_facts *facts)
{
    struct clock_reading *own = &needs->own;
    const bool is_new = facts->earlier.outcome == OUTCOME_NONE;
    const bool has_message_time = !facts->has_own_time;

    own->is_puttime = (facts->assumed & ASSUMED_PUTTIME) != 0;
    own->may_be_copy = is_new && !own->is_puttime && row->op == OP_PUT &&
                       row->col[COL_XID].len == 0 && row->outcome == OUTCOME_COMMITTED;
    own->trust = TRUST_CERTAIN;
    if (!row_is_log_record(row))
        return;
    own->time = facts->time.from;
    if (facts->is_estimated) {
        needs->earlier = facts->time;
        own->trust = TRUST_NONE;
    } else if (own->time == NO_MOMENT || (has_message_time && row->outcome == OUTCOME_COMPACTION)) {
        own->trust = TRUST_NONE;
    } else if (has_message_time && is_new) {
        own->trust = own->is_puttime ? TRUST_PUTTIME : TRUST_ARRIVAL;
    } else if (own->may_be_copy && facts->arrival != NO_MOMENT &&
               own->time - facts->arrival > COMPACTION_AGE) {
        needs->assumed |= ASSUMED_COMPACTION;
    }
    if (own->trust == TRUST_NONE)
        clock_want(&waiting->clock);
    else
        clock_offer(&waiting->clock, own);
}

/* What it gets. */
struct row_answer {
    enum outcome outcome;
    enum why why;
    struct clock_reading before, after;
};

static bool is_final(struct waiting_rows *waiting, const struct row_needs *needs,
                     struct row_answer *answer)
{
    answer->outcome = OUTCOME_NONE;
    if (needs->transaction != NO_TRANSACTION) {
        answer->outcome = model_outcome(waiting->model, needs->transaction, &answer->why);
        if (answer->outcome == OUTCOME_NONE)
            return false;
    }
    return needs->own.trust == TRUST_CERTAIN ||
           clock_read(&waiting->clock, needs->own.serial, &answer->before, &answer->after);
}

static bool keeps_own_time(const struct row_needs *needs, const struct row_answer *answer)
{
    const struct clock_reading *own = &needs->own, *before = &answer->before;

    if (own->trust == TRUST_CERTAIN || own->trust == TRUST_NONE)
        return own->trust == TRUST_CERTAIN;
    return (answer->after.trust != TRUST_NONE && answer->after.serial == own->serial) ||
           (before->trust != TRUST_NONE && own->time <= before->time &&
            before->time - own->time <= CLOCK_JITTER);
}

static void fill_end(moment *end, const struct clock_reading *anchor, unsigned *assumed)
{
    if (*end != NO_MOMENT || anchor->trust == TRUST_NONE)
        return;
    *end = anchor->time;
    if (anchor->is_puttime)
        *assumed |= ASSUMED_PUTTIME;
}

static struct window find_window(struct row_needs *needs, const struct row_answer *answer)
{
    const struct clock_reading *own = &needs->own, *before = &answer->before;
    struct window window = needs->earlier;

    if (window.from == NO_MOMENT && window.until == NO_MOMENT)
        needs->assumed &= ~(unsigned)ASSUMED_PUTTIME;
    fill_end(&window.from, before, &needs->assumed);
    fill_end(&window.until, &answer->after, &needs->assumed);
    if (own->may_be_copy && own->trust == TRUST_ARRIVAL && before->trust != TRUST_NONE &&
        !before->is_puttime && before->time - own->time > COMPACTION_AGE)
        needs->assumed |= ASSUMED_COMPACTION;
    if (window.until != NO_MOMENT && window.until < window.from) /* the clock was set back */
        window = (struct window){window.until, window.from};
    return window;
}

static void give_time(struct row *row, struct row_needs *needs, const struct row_answer *answer,
                      struct moment_text *text)
{
    const bool has_arrival_time = row_has(row, ATTR_CLOCK);

    row_drop(row, ATTR_CLOCK);
    if (!keeps_own_time(needs, answer)) {
        const struct window window = find_window(needs, answer);

        row->col[COL_TIME] = moment_format(text, window.from);
        row_set_time(row, ATTR_UNTIL, window.until);
        if (window.until == NO_MOMENT)
            row_set_attr(row, ATTR_UNTIL, SPAN("end"));
    } else if (has_arrival_time) {
        row_set_attr(row, ATTR_CLOCK, SPAN("arrival"));
    }
    if (!(needs->assumed & ASSUMED_PUTTIME))
        row_retract(row, ASSUMED_PUTTIME);
    row_assume(row, needs->assumed);
}

static void send(struct waiting_rows *waiting, struct row *row, struct row_needs *needs,
                 const struct row_answer *answer)
{
    struct moment_text text;

    if (needs->own.trust != TRUST_CERTAIN)
        give_time(row, needs, answer, &text);
    if (answer->outcome != OUTCOME_NONE)
        annotate_outcome(row, answer->outcome, answer->why);
    row_emit(&waiting->out, row);
}

/* Most rows have their time and do commit. They wait as finished lines, and are not read again. */
static bool is_right_as_it_is(const struct row_needs *needs, const struct row_answer *answer)
{
    return needs->own.trust == TRUST_CERTAIN &&
           (answer->outcome == OUTCOME_NONE || answer->outcome == needs->presumed);
}

static void drain(struct waiting_rows *waiting)
{
    struct row_answer answer;
    struct row_needs needs;

    /* Nothing can leave while the transaction that held up the first row is open. */
    if (waiting->blocker != NO_TRANSACTION &&
        model_outcome(waiting->model, waiting->blocker, &answer.why) == OUTCOME_NONE)
        return;
    waiting->blocker = NO_TRANSACTION;
    while (backlog_peek(&waiting->rows, &needs)) {
        if (!is_final(waiting, &needs, &answer)) {
            waiting->blocker = needs.transaction;
            spool_release(&waiting->model->outcomes, needs.oldest_open);
            break;
        }
        if (waiting->out.lines && is_right_as_it_is(&needs, &answer)) {
            sink_write(waiting->out.lines, backlog_pop_line(&waiting->rows));
        } else {
            backlog_pop(&waiting->rows, &waiting->row);
            send(waiting, &waiting->row, &needs, &answer);
        }
    }
}

void waiting_add(struct waiting_rows *waiting, struct row *row, const struct row_facts *facts,
                 const struct transaction *txn)
{
    const struct transaction *oldest = OWNER(waiting->model->open.first, struct transaction, link);
    struct row_answer answer = {0};
    struct row_needs needs;

    memset(&needs, 0, sizeof needs); /* the padding goes to the spool too */
    needs.transaction = NO_TRANSACTION;
    needs.oldest_open = oldest ? oldest->serial : waiting->model->outcomes.end;
    needs.own.serial = waiting->added++;
    needs.earlier = NO_WINDOW;
    needs.assumed = row_assumptions(row);
    if (txn && txn->outcome != OUTCOME_NONE)
        annotate_outcome(row, txn->outcome, txn->why);
    else if (txn && !(facts->earlier.stands && outcome_is_final(row->outcome)))
        needs.transaction = txn->serial;
    offer_time(waiting, &needs, row, facts);
    if (needs.own.trust == TRUST_CERTAIN)
        give_time(row, &needs, &answer, NULL);

    drain(waiting);
    if (backlog_is_empty(&waiting->rows)) {
        spool_release(&waiting->model->outcomes, needs.oldest_open);
        if (is_final(waiting, &needs, &answer)) {
            send(waiting, row, &needs, &answer);
            return;
        }
    }
    if (needs.transaction != NO_TRANSACTION && row->outcome == OUTCOME_NONE)
        row_set_outcome(row, OUTCOME_COMMITTED);
    needs.presumed = row->outcome;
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
