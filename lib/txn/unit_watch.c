#include "txn/unit_watch.h"

static void on_transaction_end(void *context, struct transaction *txn)
{
    const struct unit_watch *watch = context;
    struct unit *unit = txn->view;

    if (!unit)
        return;
    watch->ends(watch->context, txn, unit);
    buf_free(&unit->putter);
    map_free(&unit->queues);
    free(unit);
    txn->view = NULL;
}

static void open_unit(struct transaction *txn, struct span xid, struct window began)
{
    struct unit *unit = txn->view = memory_zeroed(1, sizeof *unit);

    unit->xid = xid;
    unit->began = unit->last_time = began;
}

static void add_record(const struct unit_watch *watch, const struct step *step,
                       const struct transaction *txn)
{
    const struct row_facts *facts = step->facts;
    struct unit *unit = txn->view;

    unit->is_estimated |= facts->is_estimated || (facts->assumed & ASSUMED_PUTTIME);
    unit->last_time = watch->now;
    unit->written += facts->logged;
    if (unit->began.from == NO_MOMENT)
        unit->began = watch->now;
    /* A compaction copy has no operation. It is MQ's own work, whoever sent the message. */
    if (facts->op == OP_PUT && txn->puts == 1 && step->operation)
        buf_set(&unit->putter, facts->note);
    if (facts->op == OP_PUT || facts->op == OP_GET) {
        const uint32_t length = step->stay ? step->stay->length : NO_BODY_LENGTH;

        unit->bytes += length == NO_BODY_LENGTH ? 0 : length;
        map_intern(&unit->queues, queue_label(step->queue));
        if (!unit->first_queue)
            unit->first_queue = step->queue;
    }
}

/* Makes up a transaction for a put or get outside syncpoint, and ends it at once. */
static void add_lone_operation(struct unit_watch *watch, const struct step *step)
{
    const struct row_facts *facts = step->facts;
    struct transaction txn = {.id = facts->first,
                              .first_pos = facts->first,
                              .last_pos = facts->pos,
                              .puts = facts->op == OP_PUT,
                              .gets = facts->op == OP_GET,
                              .outcome = step->outcome,
                              .why = step->why,
                              .has_records = true,
                              .has_start = true};

    open_unit(&txn, NO_SPAN, watch->now);
    add_record(watch, step, &txn);
    on_transaction_end(watch, &txn);
}

static void note_time(void *context, const struct row_facts *facts)
{
    struct unit_watch *watch = context;
    const moment time = facts->time.from != NO_MOMENT ? facts->time.from : facts->time.until;

    if (!op_is_log_record(facts->op))
        return;
    if (time != NO_MOMENT)
        watch->now = (struct window){time, facts->time.until};
    if (watch->first_time.from == NO_MOMENT)
        watch->first_time = watch->now;
}

static void on_transaction_listed(void *context, struct transaction *txn)
{
    const struct unit_watch *watch = context;

    if (!txn->view && !txn->has_records)
        open_unit(txn, transaction_xid(txn),
                  txn->first_pos < watch->log->first_pos ? watch->first_time : watch->now);
}

static void on_step(void *context, const struct step *step)
{
    struct unit_watch *watch = context;
    struct transaction *txn = step->txn;
    const enum op op = step->facts->op;

    if (txn && txn->outcome == OUTCOME_NONE) {
        if (!txn->view && op != OP_UNDO && op != OP_END && op != OP_OTHER)
            open_unit(txn, transaction_xid(txn), watch->now);
        if (txn->view)
            add_record(watch, step, txn);
    } else if (!txn && watch->takes_lone_operations && (op == OP_PUT || op == OP_GET)) {
        add_lone_operation(watch, step);
    }
}

struct model_watcher unit_watch_start(struct unit_watch *watch, const struct log *log)
{
    watch->log = log;
    watch->first_time = watch->now = NO_WINDOW;
    return (struct model_watcher){.before_row = note_time,
                                  .step = on_step,
                                  .transaction_listed = on_transaction_listed,
                                  .transaction_ends = on_transaction_end,
                                  .context = watch};
}
