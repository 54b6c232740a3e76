/*
 * Builds the ledger by watching the model. An entry is opened at a stay's first row, is filled in
 * as its operations end, and is written out when the stay ends. Fates that later log can take back
 * are reviewed each time the entry is read.
 */
#include "ledger/ledger.h"

#include "ledger/expiry.h"

#define TELL_GUEST(ledger, event, ...)                                                             \
    ((ledger)->guest.event ? (ledger)->guest.event((ledger)->guest.context, __VA_ARGS__) : (void)0)

static const struct stay_event no_event = {.time = {NO_MOMENT, NO_MOMENT}};

static uint64_t txn_of(const struct step *step)
{
    return step->txn ? step->txn->id : step->facts->first;
}

static struct stay_event event_of(const struct step *step)
{
    return (struct stay_event){.pos = step->facts->pos,
                               .txn = txn_of(step),
                               .time = step->facts->time,
                               .assumed = (uint8_t)step->facts->assumed,
                               .in_syncpoint = step->txn != NULL};
}

struct open_entry *ledger_open_entry(struct ledger *ledger, struct stay *stay, struct span note)
{
    struct open_entry *open = stay->view = memory_zeroed(1, sizeof *open);
    struct ledger_entry *entry = &open->entry;

    entry->log = ledger->log;
    entry->model = ledger->model;
    entry->queue = stay->queue;
    entry->qmgr = ledger->log->qmgr;
    entry->put = entry->get = open->purge = no_event;
    entry->note.len = note.len;

    ledger->needs_sorting |= stay->put_pos < ledger->last_put_pos;
    ledger->last_put_pos = stay->put_pos;
    open->number = ledger->offsets.count;
    *ARRAY_PUSH(ledger->offsets) = ledger->entries.end;
    spool_add(&ledger->entries, KEY_OF(*entry));
    spool_add(&ledger->entries, note);
    return open;
}

struct span ledger_open_note(struct ledger *ledger, const struct open_entry *open)
{
    return spool_view(&ledger->entries, ledger->offsets.items[open->number] + sizeof open->entry,
                      open->entry.note.len);
}

/* The stay may begin with a get or a compaction copy, if its put has been filtered out. */
static void open_entry(struct ledger *ledger, const struct step *step)
{
    const struct row_facts *facts = step->facts;
    struct stay *stay = step->stay;
    struct ledger_entry *entry = &ledger_open_entry(ledger, stay, facts->note)->entry;

    entry->is_from_file = facts->op == OP_MSG;
    if (entry->is_from_file)
        entry->qmgr = map_intern(&ledger->streams.qmgrs, facts->qmgr);
    entry->has_put_row = entry->is_from_file || facts->pos == stay->put_pos;
    entry->put = entry->has_put_row ? event_of(step) : no_event;
    entry->put.pos = stay->put_pos;
    entry->is_damaged = entry->has_put_row && facts->is_damaged;
    entry->has_xqh = facts->has_xqh;
    memcpy(entry->xqh_msgid, facts->xqh_msgid, ID_SIZE);
    if (entry->has_put_row)
        expiry_open(entry, facts);
}

static void start_row(const struct ledger *ledger, struct ledger_row *row)
{
    memset(row, 0, sizeof *row); /* the padding goes to the spool too */
    row->index = NOT_FOUND;
    row->log = ledger->log;
    row->model = ledger->model;
    row->serial = UINT64_MAX;
}

static void note_row(struct ledger *ledger, const struct step *step, const struct open_entry *open)
{
    struct ledger_row row;

    start_row(ledger, &row);
    row.kept = step->facts->kept;
    if (open)
        row.index = open->number;
    if (step->txn)
        row.serial = step->txn->serial;
    row.queue = step->queue;
    row.txn = txn_of(step);
    row.outcome = step->outcome;
    row.why = step->why;
    row.is_operation = step->operation != NULL;
    annotation_of(&row.annotation, step);
    row.timing = timing_of(step->facts);
    row.is_timed_by_clock = !step->facts->has_own_time;
    spool_add(&ledger->rows, KEY_OF(row));
}

static void note_stray(struct ledger *ledger, const struct step *step)
{
    struct stray_get get;

    memset(&get, 0, sizeof get);
    get.queue = step->queue;
    get.pos = step->facts->pos;
    get.time = step->facts->time;
    get.model = ledger->model;
    get.serial = step->txn ? step->txn->serial : UINT64_MAX;
    spool_add(&ledger->strays, KEY_OF(get));
}

static void on_step(void *context, const struct step *step)
{
    struct ledger *ledger = context;
    const struct row_facts *facts = step->facts;

    if (step->stay && !step->stay->view && !ledger->has_no_entries &&
        (!ledger->only_kept_puts || (facts->kept && step->outcome != OUTCOME_COMPACTION)))
        open_entry(ledger, step);
    struct open_entry *open = step->stay ? step->stay->view : NULL;

    if (facts->op == OP_GET && open) {
        open->entry.get = event_of(step);
        open->entry.get.assumed |= step->stay->is_unsure ? ASSUMED_GAP : 0;
    } else if (facts->op == OP_GET && !step->stay) {
        note_stray(ledger, step);
    } else if (facts->op == OP_PURGE) {
        ledger->purge = event_of(step);
    } else if (facts->expired_id.len && !ledger->has_no_entries) {
        expiry_note_report(ledger, step);
    }
    if (facts->kept)
        note_row(ledger, step, open);
    TELL_GUEST(ledger, step, step);
}

static void add_backout(const struct ledger *ledger, struct open_entry *open,
                        const struct stay_event *get)
{
    if (ledger->keeps_backouts) {
        if (!open->backouts)
            open->backouts = memory_zeroed(1, sizeof *open->backouts);
        if (open->entry.backouts < BACKOUTS_KEPT)
            open->backouts->first[open->entry.backouts] = *get;
        open->backouts->last = *get;
    }
    open->entry.backouts++;
}

static void on_operation_end(void *context, const struct operation *operation, enum outcome outcome,
                             const struct transaction *txn)
{
    const struct ledger *ledger = context;
    const struct row_facts *now = ledger->model->now;
    struct open_entry *open = operation->stay ? operation->stay->view : NULL;

    TELL_GUEST(ledger, operation_ends, operation, outcome, txn);
    if (!open)
        return;
    struct stay_event *event = operation->is_get ? &open->entry.get : &open->entry.put;
    struct stay_event overtaken;

    /*
     * An undo record frees a message, so a second get can overtake the first before its End record.
     * The entry then holds the second get, and the first is made up again here.
     */
    if (event->pos != operation->pos) {
        overtaken = (struct stay_event){.pos = operation->pos,
                                        .txn = txn ? txn->id : operation->pos,
                                        .time = no_event.time,
                                        .in_syncpoint = txn != NULL};
        event = &overtaken;
    }
    event->outcome = outcome;
    event->txn_gets_and_puts = txn && txn->gets && txn->puts;
    event->txn_got_one = txn && txn->gets == 1;
    if (txn && now && now->pos == txn->last_pos) {
        event->end_pos = now->pos;
        event->end_time = now->time;
    }
    if (operation->is_get && outcome == OUTCOME_ROLLEDBACK) {
        add_backout(ledger, open, event);
        *event = no_event;
    }
}

static void on_stay_leaving(void *context, struct stay *stay)
{
    const struct ledger *ledger = context;
    struct open_entry *open = stay->view;

    if (open && stay->is_purged)
        open->purge = ledger->purge;
}

static void on_stay_end(void *context, struct stay *stay)
{
    struct ledger *ledger = context;
    struct open_entry *open = stay->view;

    if (!open)
        return;
    struct ledger_entry *entry = &open->entry;

    entry->ids = stay->ids;
    entry->digest = stay->digest;
    entry->slot = stay->slot;
    entry->length = stay->length;
    entry->fate = stay->fate;
    entry->why = stay->why;
    entry->was_compacted = stay->has_moved;
    entry->was_purged = stay->fate == FATE_PURGED;
    entry->is_gone = stay->is_gone;
    if (entry->was_purged)
        entry->get = open->purge;
    expiry_close(entry);
    if (open->backouts) {
        entry->backouts_at = ledger->backouts.end + 1;
        spool_add(&ledger->backouts, KEY_OF(*open->backouts));
    }
    spool_write(&ledger->entries, ledger->offsets.items[open->number], KEY_OF(*entry));
    free(open->backouts);
    free(open);
}

static void before_row(void *context, const struct row_facts *facts)
{
    const struct ledger *ledger = context;

    TELL_GUEST(ledger, before_row, facts);
}

static void on_transaction_listed(void *context, struct transaction *txn)
{
    const struct ledger *ledger = context;

    TELL_GUEST(ledger, transaction_listed, txn);
}

static void on_transaction_end(void *context, struct transaction *txn)
{
    const struct ledger *ledger = context;

    TELL_GUEST(ledger, transaction_ends, txn);
}

/* Whether a later stream, not known to be of the same log, could have changed the fate. */
static bool may_change_later(const struct ledger *ledger, const struct ledger_entry *entry)
{
    const bool is_pending = entry->fate == FATE_PUT_PENDING || entry->fate == FATE_GET_PENDING;

    if (!is_pending && entry->fate != FATE_ON_QUEUE)
        return false;
    for (size_t i = 0; i < ledger->streams.logs.count; i++) {
        const struct log *later = ledger->streams.logs.items[i];

        if (log_may_go_on_in(entry->log, later) &&
            (is_pending ||
             queues_have_one_like(&ledger_model(ledger, later)->queues, entry->queue)))
            return true;
    }
    return false;
}

/* Takes back a fate that the rest of the input has put in doubt. */
static void review_fate(const struct ledger *ledger, struct ledger_entry *entry)
{
    if (entry->is_from_file || entry->fate == FATE_PUT_ROLLEDBACK)
        return;
    if (entry->fate != FATE_PUT_PENDING && model_joins_fail(entry->model, entry->queue)) {
        entry->fate = FATE_UNKNOWN;
        entry->why = WHY_JOINS;
        entry->is_gone = false;
    } else if (may_change_later(ledger, entry)) {
        entry->fate = FATE_UNKNOWN;
        entry->why = WHY_STREAMS;
    }
}

void ledger_read(struct ledger *ledger, size_t index, struct ledger_entry *entry)
{
    const uint64_t offset = ledger->offsets.items[index];

    spool_copy(&ledger->entries, offset, entry, sizeof *entry);
    entry->note = spool_view(&ledger->entries, offset + sizeof *entry, entry->note.len);
    review_fate(ledger, entry);
}

void ledger_peek(struct ledger *ledger, size_t index, struct ledger_entry *entry)
{
    spool_read(&ledger->entries, ledger->offsets.items[index], entry, sizeof *entry);
    entry->note = NO_SPAN;
    review_fate(ledger, entry);
}

void ledger_read_backouts(struct ledger *ledger, const struct ledger_entry *entry,
                          struct backouts *backouts)
{
    *backouts = (struct backouts){0};
    if (entry->backouts_at)
        spool_read(&ledger->backouts, entry->backouts_at - 1, backouts, sizeof *backouts);
}

/* What orders an entry among the others. */
struct arrival {
    uint64_t pos;
    moment time;
    uint32_t log, number;
};

static int by_log_and_pos(const void *a, const void *b)
{
    const struct arrival *x = a, *y = b;

    return x->log != y->log   ? ORDER_OF(x->log, y->log)
           : x->pos != y->pos ? ORDER_OF(x->pos, y->pos)
                              : ORDER_OF(x->number, y->number);
}

static int by_time(const void *a, const void *b)
{
    const struct arrival *x = a, *y = b;

    return x->time != y->time ? ORDER_OF(x->time, y->time) : by_log_and_pos(a, b);
}

/* A spool is quick only when it is read from front to back, and this one is read many times. */
static void rewrite_in_order(struct ledger *ledger)
{
    struct spool ordered = {.memory_limit = ledger->entries.memory_limit};
    struct ledger_entry entry;
    struct buf note = {0};

    for (size_t i = 0; i < ledger_count(ledger); i++) {
        const uint64_t offset = ledger->offsets.items[i];

        spool_read(&ledger->entries, offset, &entry, sizeof entry);
        spool_read(&ledger->entries, offset + sizeof entry, buf_room(&note, entry.note.len),
                   entry.note.len);
        ledger->offsets.items[i] = ordered.end;
        spool_add(&ordered, KEY_OF(entry));
        spool_add(&ordered, span_at(note.ptr, entry.note.len));
    }
    spool_free(&ledger->entries);
    ledger->entries = ordered;
    buf_free(&note);
}

/*
 * Sorts the entries. Logs are merged by time, but each log keeps its own order whatever its clock
 * did. Messages from files come first.
 */
static void order_by_arrival(struct ledger *ledger)
{
    const size_t count = ledger_count(ledger);
    struct arrival *arrivals = memory_zeroed(count, sizeof *arrivals);
    struct ledger_entry entry;

    for (size_t i = 0; i < count; i++) {
        ledger_read(ledger, i, &entry);
        arrivals[i] =
            (struct arrival){entry.put.pos, entry.is_from_file ? NO_MOMENT : entry.put.time.from,
                             entry.is_from_file ? 0 : (uint32_t)entry.log->number, (uint32_t)i};
    }
    qsort(arrivals, count, sizeof *arrivals, by_log_and_pos);
    for (size_t i = 1; i < count; i++)
        if (arrivals[i].log == arrivals[i - 1].log && arrivals[i].time < arrivals[i - 1].time)
            arrivals[i].time = arrivals[i - 1].time;
    qsort(arrivals, count, sizeof *arrivals, by_time);

    ledger->index_of = memory_zeroed(count, sizeof *ledger->index_of);
    for (size_t i = 0; i < count; i++) {
        ledger->index_of[arrivals[i].number] = (uint32_t)i;
        arrivals[i].pos = ledger->offsets.items[arrivals[i].number];
    }
    for (size_t i = 0; i < count; i++)
        ledger->offsets.items[i] = arrivals[i].pos;
    free(arrivals);
    rewrite_in_order(ledger);
}

void ledger_watch(struct ledger *ledger, struct log *log, struct model *model)
{
    ledger->model = model;
    ledger->log = log;
    ledger->entries.memory_limit = 4 * MIB;
    ledger->rows.memory_limit = ledger->backouts.memory_limit = ledger->strays.memory_limit =
        2 * MIB;
    model->watcher = (struct model_watcher){.step = on_step,
                                            .operation_ends = on_operation_end,
                                            .stay_leaves = on_stay_leaving,
                                            .stay_ends = on_stay_end,
                                            .view_size = sizeof(struct open_entry),
                                            .context = ledger};
    if (!ledger->log_starts)
        return;
    model->watcher.before_row = before_row;
    model->watcher.transaction_listed = on_transaction_listed;
    model->watcher.transaction_ends = on_transaction_end;
    ledger->log_starts(ledger->guest.context, log);
}

static void note_open_transactions(struct ledger *ledger)
{
    uint64_t pos = ledger->log->last_pos;
    struct ledger_row row;

    LIST_EACH (txn, &ledger->model->open, struct transaction, link) {
        if (!is_left_open(txn))
            continue;
        start_row(ledger, &row);
        row.txn = txn->id;
        row.left_open = txn;
        row.pos = ++pos;
        spool_add(&ledger->rows, KEY_OF(row));
    }
}

/* Returns whether a second run would give better answers. */
static bool run_models(struct ledger *ledger)
{
    bool has_hindsight = false;

    for (size_t i = 0; i < ledger->streams.logs.count; i++) {
        struct log *log = ledger->streams.logs.items[i];

        ledger->needs_sorting |= ledger_count(ledger) > 0;
        ledger_watch(ledger, log, ledger_model(ledger, log));
        model_replay(ledger->model, &ledger->streams, log);
        if (ledger->rows.end)
            note_open_transactions(ledger);
        has_hindsight |= ledger->model->hindsight.matters;
    }
    return has_hindsight;
}

void ledger_forget_results(struct ledger *ledger)
{
    struct spool *const spools[] = {&ledger->entries, &ledger->backouts, &ledger->rows,
                                    &ledger->strays};

    for (size_t i = 0; i < COUNT_OF(spools); i++) {
        spool_free(spools[i]);
        *spools[i] = (struct spool){0};
    }
    ledger->offsets.count = ledger->reports.count = 0;
    ledger->last_put_pos = 0;
}

void ledger_run(struct ledger *ledger)
{
    ledger->models = memory_zeroed(ledger->streams.logs.count, sizeof *ledger->models);
    if (run_models(ledger)) {
        ledger_forget_results(ledger);
        for (size_t i = 0; i < ledger->streams.logs.count; i++)
            model_start_again(&ledger->models[i]);
        run_models(ledger);
    }
    spool_free(&ledger->streams.facts.spool);
    expiry_match_reports(ledger);
    if (ledger->needs_sorting)
        order_by_arrival(ledger);
}

void ledger_build(struct ledger *ledger)
{
    streams_finish(&ledger->streams);
    for (size_t i = 0; i < ledger->streams.logs.count; i++)
        if (ledger->streams.logs.items[i]->ends_with->lacks_data)
            notify_cause(&why_no_data);
    ledger_run(ledger);
}

bool ledger_next_stray(struct ledger *ledger, struct stray_get *get)
{
    enum why why;

    while (ledger->next_stray < ledger->strays.end) {
        spool_copy(&ledger->strays, ledger->next_stray, get, sizeof *get);
        ledger->next_stray += sizeof *get;
        if (get->serial == UINT64_MAX ||
            model_outcome(get->model, get->serial, &why) != OUTCOME_ROLLEDBACK)
            return true;
    }
    return false;
}

bool ledger_has_unnamed_queue(const struct ledger *ledger)
{
    for (size_t i = 0; i < ledger->streams.logs.count; i++)
        LIST_EACH (queue, &ledger->models[i].queues.all, struct queue, link)
            if (!queue->name)
                return true;
    return false;
}

void ledger_free(struct ledger *ledger)
{
    for (size_t i = 0; ledger->models && i < ledger->streams.logs.count; i++)
        model_free(&ledger->models[i]);
    free(ledger->models);
    streams_free(&ledger->streams);
    free(ledger->offsets.items);
    free(ledger->reports.items);
    free(ledger->index_of);
    ledger_forget_results(ledger);
}
