#include "overview/overview.h"

#include "ledger/dead_letters.h"
#include "ledger/stay_table.h"
#include "overview/finders.h"
#include "stream/queue_set.h"

void overview_add_row(struct overview *overview, const struct row *row)
{
    struct buf *note = buf_clear(&overview->note);

    if (row_is_message(row)) {
        stay_note_sender(note, row);
        judge_note(&overview->judge, note, row);
        overview->may_have_dead_letters |= dead_letters_note(note, row);
        if (key_finder_is_open(&overview->keys))
            stay_note_key(note, key_find(&overview->keys, row));
    }
    streams_add(&overview->ledger.streams, row, buf_span(note), false);
}

static void before_row(void *context, const struct row_facts *facts)
{
    struct overview *overview = context;

    overview->unit_watcher.before_row(&overview->units, facts);
    if (facts->place.file && facts->place.file != overview->file)
        operands_note_log(&overview->operands, overview->file = facts->place.file,
                          overview->ledger.log);
}

static void on_step(void *context, const struct step *step)
{
    struct overview *overview = context;
    const struct row_facts *facts = step->facts;
    struct site *site =
        step->queue ? sites_enter(&overview->sites, overview->ledger.log, step->queue) : NULL;

    if (!op_is_log_record(facts->op))
        return;
    overview->unit_watcher.step(&overview->units, step);
    unknown_weigh_step(overview, step);
    if (site && facts->op == OP_PUT)
        site->puts++;
    /* The ledger keeps no time for the get of an older message, so that cannot wait for its end. */
    if (site && facts->op == OP_GET && !step->stay &&
        !(step->operation && poison_was_rolled_back(overview, step->operation)))
        site_note_get(site, facts->time);
    if (overview->traffic.interval)
        traffic_add_step(&overview->traffic,
                         site ? site : sites_enter(&overview->sites, overview->ledger.log, NULL),
                         step);
}

static void on_operation_end(void *context, const struct operation *operation, enum outcome outcome,
                             const struct transaction *txn)
{
    struct overview *overview = context;
    const struct open_entry *open = operation->stay ? operation->stay->view : NULL;

    if (!operation->queue)
        return;
    if (operation->is_get && !open)
        poison_weigh_older_get(overview, operation, outcome);
    /* A consumer that rolls back all that it gets is not draining its queue. */
    if (operation->is_get && open && outcome != OUTCOME_ROLLEDBACK)
        site_note_get(site_of(operation->queue), open->entry.get.time);
    if (overview->traffic.interval && txn && outcome == OUTCOME_ROLLEDBACK)
        traffic_add_rollback(&overview->traffic, operation, overview->units.now.from);
}

static void on_transaction_listed(void *context, struct transaction *txn)
{
    struct overview *overview = context;

    overview->unit_watcher.transaction_listed(&overview->units, txn);
}

static void on_transaction_end(void *context, struct transaction *txn)
{
    struct overview *overview = context;

    overview->unit_watcher.transaction_ends(&overview->units, txn);
}

static void forget_run(struct overview *overview)
{
    trouble_rows_free(&overview->found);
    traffic_free(&overview->traffic);
    units_forget(overview);
    map_free(&overview->older_messages);
    sites_free(&overview->sites);
}

static void on_log_start(void *context, const struct log *log)
{
    struct overview *overview = context;

    if (log->number == 0)
        forget_run(overview);
    overview->unit_watcher = unit_watch_start(&overview->units, log);
    overview->file = NULL;
    overview->unseen_bytes = 0;
    overview->last_time = NO_MOMENT;
}

bool overview_build(struct overview *overview)
{
    struct ledger *ledger = &overview->ledger;

    streams_finish(&ledger->streams);
    overview->span = NO_WINDOW;
    for (size_t i = 0; i < ledger->streams.logs.count; i++) {
        window_widen(&overview->span, ledger->streams.logs.items[i]->first_time);
        window_widen(&overview->span, ledger->streams.logs.items[i]->last_time);
    }
    if (!period_settle(&overview->window, overview->span.from, overview->span.until))
        return false;
    overview->sites.chosen = &overview->queues;
    overview->traffic.window = &overview->window;
    overview->units = (struct unit_watch){.ends = units_weigh, .context = overview};
    ledger->keeps_backouts = true;
    ledger->log_starts = on_log_start;
    ledger->guest = (struct model_watcher){.before_row = before_row,
                                           .step = on_step,
                                           .operation_ends = on_operation_end,
                                           .transaction_listed = on_transaction_listed,
                                           .transaction_ends = on_transaction_end,
                                           .context = overview};
    ledger_run(ledger);
    traffic_end_steps(&overview->traffic);
    queue_set_warn(&overview->queues, ledger_has_unnamed_queue(ledger));
    if (overview->traffic.interval)
        traffic_add_waits(&overview->traffic, ledger, overview_judge(overview));
    return true;
}

struct judge *overview_judge(struct overview *overview)
{
    if (!overview->is_judging) {
        overview->judge.clues.has_only_msgids = overview->traffic.interval == 0;
        overview->judge.has_keys = key_finder_is_open(&overview->keys);
        judge_open(&overview->judge, &overview->ledger);
    }
    overview->is_judging = true;
    return &overview->judge;
}

void overview_find(struct overview *overview)
{
    struct ledger_entry stay;

    find_dead_letters(overview); /* first, since a dead-letter queue does not stall */
    find_stalls(overview);
    find_long_units(overview);
    if (key_finder_is_open(&overview->keys))
        find_duplicates(overview);
    for (size_t i = 0; i < ledger_count(&overview->ledger); i++) {
        ledger_read(&overview->ledger, i, &stay);
        if (!site_of(stay.queue)->is_chosen)
            continue;
        unknown_weigh_stay(overview, &stay);
        poison_weigh_stay(overview, i, &stay);
        fates_weigh(overview, i, &stay);
    }
    find_poison(overview);
    fates_describe(overview);
    find_unknown(overview);
    trouble_rows_sort(&overview->found);
}

void overview_free(struct overview *overview)
{
    forget_run(overview);
    map_free(&overview->queues);
    operands_free(&overview->operands);
    key_finder_free(&overview->keys);
    free(overview->key_specs.items);
    judge_free(&overview->judge);
    ledger_free(&overview->ledger);
    buf_free(&overview->note);
    buf_free(&overview->scratch);
}
