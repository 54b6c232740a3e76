#include "audit/snapshot.h"

#include "model/parts.h"

/* Undo and End records follow soon after their transaction's end, so only the latest are saved. */
enum { ENDED_SAVED = 256 };

/* The stream of whatever was loaded. No stream of the input has this number. */
#define EARLIER_STREAM UINT32_MAX

struct snapshot {
    struct state_file *file;
    struct ledger *ledger;
    struct model *model;
    ARRAY(struct queue *) queues; /* lines name a queue by its place here, counting from 1 */
    struct map queue_numbers;
    ARRAY(struct stay *) stays; /* by `put_pos`, which is how lines name them */
};

/* The fields of each line, in both directions. */

#define FIELD(type, key, member) ((member) = state_##type(file, key, member))

static void unseen_fields(struct state_file *file, struct unseen *unseen)
{
    FIELD(u64, "unseen", unseen->bytes);
    FIELD(u64, "unseen.puts", unseen->puts);
}

static void blind_fields(struct state_file *file, struct blind_spots *blind)
{
    unseen_fields(file, &blind->total);
    FIELD(u64, "unseen.pos", blind->last_pos);
    FIELD(why, "unseen.why", blind->why);
}

/* Release 1.1.0 has only the first field, which stands for the usual overhead. */
static void paging_fields(struct state_file *file, struct page_overhead *paging)
{
    if (state_flag(file, "overhead", paging->is_known && paging->overhead == LSN_PAGE_OVERHEAD)) {
        paging->overhead = LSN_PAGE_OVERHEAD;
        paging->is_known = true;
        return;
    }
    FIELD(u64, "overhead.other", paging->overhead);
    FIELD(u64, "overhead.unproved", paging->unproved);
    FIELD(flag, "overhead.known", paging->is_known);
    FIELD(flag, "overhead.sure", paging->is_sure);
}

static void spacing_fields(struct state_file *file, struct spacing *spacing)
{
    FIELD(u64, "pos", spacing->last.pos);
    FIELD(u64, "size", spacing->last.size);
    FIELD(u64, "slack", spacing->last.slack);
    FIELD(flag, "measured", spacing->last.is_measured);
    FIELD(flag, "last", spacing->last.is_last);
    FIELD(flag, "unreadable", spacing->last.is_unreadable);
    paging_fields(file, &spacing->paging);
    FIELD(u64, "records", spacing->records);
    FIELD(u64, "holes", spacing->holes);
    FIELD(u64, "smallest", spacing->smallest_record);
    FIELD(flag, "commits", spacing->has_commits);
}

/* The fields that are read and dropped are those in which release 1.1.0 doubted every queue. */
static void model_line(struct state_file *file, struct model *model)
{
    state_begin_line(file, "model");
    spacing_fields(file, &model->spacing);
    FIELD(u64, "pieces.from", model->pieces_from);
    FIELD(u64, "pieces.to", model->pieces_to);
    blind_fields(file, &model->blind);
    state_u64(file, "displaced", 0);
    model->spacing.has_gets = FIELD(u64, "gets", model->gets) > 0;
    state_u64(file, "strays", 0);
    FIELD(flag, "own", model->has_transaction_records);
    FIELD(flag, "chained", model->log_chains);
    state_flag(file, "broken", false);
    FIELD(u64, "checkpoint", model->checkpoint_pos);
    FIELD(u64, "listed", model->listed_since);
    FIELD(u64, "jump.from", model->spacing.jumps[0].from);
    FIELD(u64, "jump.to", model->spacing.jumps[0].to);
    file->prefix = "unnamed.";
    blind_fields(file, &model->split.for_unnamed);
    file->prefix = "qidless.";
    blind_fields(file, &model->split.for_qidless);
    file->prefix = "";
    state_end_line(file);
}

static void queue_fields(struct state_file *file, const struct model *model, struct queue *queue)
{
    blind_fields(file, &queue->blind);
    FIELD(u64, "displaced", queue->displaced);
    FIELD(u64, "strays", queue->stray_gets);
    FIELD(u64, "copy", queue->possible_copy);
    FIELD(flag, "deleted", queue->is_deleted);
    queue->has_broken_joins =
        state_flag(file, "broken", file->out && model_joins_fail(model, queue));
}

static void stay_fields(struct state_file *file, struct stay *stay)
{
    FIELD(u64, "pos", stay->put_pos);
    FIELD(u32, "slot", stay->slot);
    state_ids(file, &stay->ids);
    FIELD(time, "puttime", stay->put_time);
    FIELD(time, "arrival", stay->arrival);
    FIELD(u64, "digest", stay->digest);
    FIELD(u32, "length", stay->length);
    FIELD(outcome, "put", stay->put);
    FIELD(outcome, "get", stay->get);
    FIELD(u64, "getpos", stay->get_pos);
    unseen_fields(file, &stay->unseen_mark);
    FIELD(why, "why", stay->why);
    FIELD(flag, "queued", stay->is_queued);
    FIELD(flag, "indexed", stay->is_indexed);
    FIELD(flag, "xqh", stay->has_xqh);
    FIELD(flag, "moved", stay->has_moved);
    FIELD(flag, "purged", stay->is_purged);
    FIELD(flag, "displaced", stay->is_displaced);
    FIELD(flag, "gone", stay->is_gone);
    FIELD(flag, "unsure", stay->is_unsure);
    FIELD(flag, "gotten", stay->was_gotten);
    FIELD(u32, "size", stay->record_size);
    FIELD(flag, "copied", stay->may_be_copied);
    stay->seen_pos = stay->put_pos + state_u64(file, "seen", stay->seen_pos - stay->put_pos);
}

static void event_fields(struct state_file *file, const char *prefix, struct stay_event *event)
{
    file->prefix = prefix;
    FIELD(u64, "pos", event->pos);
    FIELD(u64, "txn", event->txn);
    FIELD(time, "time", event->time.from);
    FIELD(time, "until", event->time.until);
    FIELD(outcome, "outcome", event->outcome);
    FIELD(flag, "syncpoint", event->in_syncpoint);
    file->prefix = "";
}

/* What ledger/expiry.c needs. */
static void expiry_fields(struct state_file *file, struct ledger_entry *entry)
{
    FIELD(u32, "expiry", entry->expiry);
    FIELD(flag, "bycorrelid", entry->is_reported_by_correlid);
    FIELD(flag, "transmission", entry->has_xqh);
    state_id(file, "original", entry->xqh_msgid);
    entry->get.assumed = (uint8_t)state_u32(file, "get.assumed", entry->get.assumed);
}

/* Only what goes into a table of stays, and is not filled in from the stay as that ends. */
static void entry_fields(struct state_file *file, struct open_entry *open)
{
    event_fields(file, "put.", &open->entry.put);
    event_fields(file, "get.", &open->entry.get);
    event_fields(file, "purge.", &open->purge);
    FIELD(u64, "backouts", open->entry.backouts);
    if (FIELD(flag, "expires", open->entry.may_be_reported))
        expiry_fields(file, &open->entry);
}

static void transaction_fields(struct state_file *file, struct transaction *txn)
{
    FIELD(u64, "id", txn->id);
    FIELD(u64, "first", txn->first_pos);
    FIELD(u64, "last", txn->last_pos);
    FIELD(u64, "puts", txn->puts);
    FIELD(u64, "gets", txn->gets);
    FIELD(outcome, "outcome", txn->outcome);
    FIELD(why, "why", txn->why);
    FIELD(flag, "records", txn->has_records);
    FIELD(flag, "start", txn->has_start);
    FIELD(flag, "work", txn->has_work);
    FIELD(flag, "prepared", txn->is_prepared);
    FIELD(flag, "undone", txn->has_undone);
    FIELD(flag, "loose", txn->has_loose_link);
    FIELD(flag, "incomplete", txn->has_unseen_record);
    FIELD(flag, "damaged", txn->has_damage);
    FIELD(u64, "unseen", txn->unseen_mark);
    FIELD(u64, "listed", txn->listed_at);
}

static void add_queue(struct snapshot *snapshot, struct queue *queue)
{
    const uintptr_t address = (uintptr_t)queue;

    *ARRAY_PUSH(snapshot->queues) = queue;
    *(uint64_t *)map_add(&snapshot->queue_numbers, KEY_OF(address), sizeof(uint64_t)) =
        snapshot->queues.count;
}

static struct queue *queue_field(struct snapshot *snapshot, const struct queue *queue)
{
    const uintptr_t address = (uintptr_t)queue;
    const uint64_t *known = map_find(&snapshot->queue_numbers, KEY_OF(address));
    const uint64_t number = state_u64(snapshot->file, "queue", known ? *known : 0);

    if (number > snapshot->queues.count)
        state_is_damaged(snapshot->file);
    return number ? snapshot->queues.items[number - 1] : NULL;
}

static int by_put(const void *a, const void *b)
{
    return ORDER_OF((*(const struct stay *const *)a)->put_pos,
                    (*(const struct stay *const *)b)->put_pos);
}

static struct snapshot snapshot_open(struct ledger *ledger, struct state_file *file)
{
    struct snapshot snapshot = {.file = file, .ledger = ledger, .model = ledger->model};

    model_line(file, snapshot.model);
    add_queue(&snapshot, &snapshot.model->no_queue);
    return snapshot;
}

static void snapshot_close(struct snapshot *snapshot)
{
    free(snapshot->queues.items);
    free(snapshot->stays.items);
    map_free(&snapshot->queue_numbers);
}

/* Saving. */

static void save_queues(struct snapshot *snapshot)
{
    struct state_file *file = snapshot->file;

    LIST_EACH (queue, &snapshot->model->queues.all, struct queue, link) {
        add_queue(snapshot, queue);
        state_begin_line(file, "queue");
        state_text(file, "qid", queue->qid_label);
        state_text(file, "name", queue->name ? map_key(queue->name) : NO_SPAN);
        queue_fields(file, snapshot->model, queue);
        state_end_line(file);
    }
    MAP_EACH (name, &snapshot->model->queues.by_name, struct queue_name) {
        state_begin_line(file, "name");
        state_text(file, "name", map_key(name));
        queue_field(snapshot, name->queue);
        state_flag(file, "shared", name->is_shared);
        state_end_line(file);
    }
}

static void save_type(struct snapshot *snapshot, const struct unknown_type *type,
                      const struct queue *queue, uint64_t pos)
{
    state_begin_line(snapshot->file, "type");
    state_text(snapshot->file, "name", map_key(type));
    queue_field(snapshot, queue);
    state_u64(snapshot->file, "pos", pos);
    state_end_line(snapshot->file);
}

/* A line with no queue is a type that clears none. The others are records that may have. */
static void save_types(struct snapshot *snapshot)
{
    MAP_EACH (type, &snapshot->model->hindsight.types, struct unknown_type)
        if (type->clears_nothing)
            save_type(snapshot, type, NULL, 0);
    LIST_EACH (queue, &snapshot->model->queues.all, struct queue, link)
        for (size_t i = 0; queue->stays.first && i < queue->suspects.count; i++)
            if (!queue->suspects.items[i].type->clears_nothing)
                save_type(snapshot, queue->suspects.items[i].type, queue,
                          queue->suspects.items[i].pos);
}

/* A stay that has left its queue lives on while a transaction holds it, and two may. */
static void gather_stays(struct snapshot *snapshot)
{
    for (size_t i = 0; i < snapshot->queues.count; i++) {
        for (struct link *link = snapshot->queues.items[i]->stays.first; link;) {
            struct stay *stay = *ARRAY_PUSH(snapshot->stays) = stay_at(snapshot->model, link);

            link = stay->ticket.in_queue.next;
        }
    }
    LIST_EACH (txn, &snapshot->model->open, struct transaction, link) {
        for (size_t i = 0; i < txn->operations.count; i++) {
            struct stay *stay = txn->operations.items[i].stay;

            if (stay && !stay->is_queued)
                *ARRAY_PUSH(snapshot->stays) = stay;
        }
    }
    ARRAY_SORT(snapshot->stays, by_put);
}

static void save_stay(struct snapshot *snapshot, struct stay *stay)
{
    struct state_file *file = snapshot->file;

    stay->may_be_copied = copies_doubt(snapshot->model, stay) == WHY_COPY;
    state_begin_line(file, "stay");
    queue_field(snapshot, stay->queue);
    stay_fields(file, stay);
    state_text(file, "note", ledger_open_note(snapshot->ledger, stay->view));
    entry_fields(file, stay->view);
    state_end_line(file);
}

static void save_transaction(struct snapshot *snapshot, struct transaction *txn)
{
    struct state_file *file = snapshot->file;

    state_begin_line(file, "txn");
    state_text(file, "xid", transaction_xid(txn));
    transaction_fields(file, txn);
    state_end_line(file);
    for (size_t i = 0; i < txn->operations.count; i++) {
        const struct operation *operation = &txn->operations.items[i];

        state_begin_line(file, "op");
        state_u64(file, "pos", operation->pos);
        state_flag(file, "get", operation->is_get);
        queue_field(snapshot, operation->queue);
        state_u64(file, "stay", operation->stay ? operation->stay->put_pos : 0);
        state_end_line(file);
    }
}

bool *snapshot_save(struct ledger *ledger, struct state_file *file)
{
    struct snapshot snapshot = snapshot_open(ledger, file);
    bool *is_open = memory_zeroed(ledger_count(ledger), sizeof *is_open);
    size_t left = snapshot.model->ended_count;

    save_queues(&snapshot);
    save_types(&snapshot);
    gather_stays(&snapshot);
    for (size_t i = 0; i < snapshot.stays.count; i++) {
        const struct open_entry *open = snapshot.stays.items[i]->view;

        if (!is_open[open->number])
            save_stay(&snapshot, snapshot.stays.items[i]);
        is_open[open->number] = true;
    }
    LIST_EACH (txn, &snapshot.model->open, struct transaction, link)
        save_transaction(&snapshot, txn);
    LIST_EACH (txn, &snapshot.model->ended, struct transaction, link)
        if (left-- <= ENDED_SAVED)
            save_transaction(&snapshot, txn);
    snapshot_close(&snapshot);
    return is_open;
}

/* Loading. */

static void load_queue(struct snapshot *snapshot)
{
    struct state_file *file = snapshot->file;
    struct queues *queues = &snapshot->model->queues;
    struct queue *queue = queues_add(queues, state_text(file, "qid", NO_SPAN));
    const struct span name = state_text(file, "name", NO_SPAN);

    add_queue(snapshot, queue);
    if (name.len)
        queue->name = map_obtain(&queues->by_name, name, sizeof *queue->name);
    queue_fields(file, snapshot->model, queue);
    state_end_line(file);
}

static void load_name(struct snapshot *snapshot)
{
    struct state_file *file = snapshot->file;
    struct queue_name *name = map_obtain(&snapshot->model->queues.by_name,
                                         state_text(file, "name", NO_SPAN), sizeof *name);

    name->queue = queue_field(snapshot, NULL);
    name->is_shared = state_flag(file, "shared", false);
    state_end_line(file);
}

static void load_type(struct snapshot *snapshot)
{
    struct state_file *file = snapshot->file;
    struct unknown_type *type = map_obtain(&snapshot->model->hindsight.types,
                                           state_text(file, "name", NO_SPAN), sizeof *type);
    struct queue *queue = queue_field(snapshot, NULL);
    const uint64_t pos = state_u64(file, "pos", 0);

    if (queue)
        *ARRAY_PUSH(queue->suspects) = (struct suspect_record){type, pos};
    else
        type->clears_nothing = true;
    state_end_line(file);
}

/*
 * If an earlier run could not match a queue's gets with its puts, only the messages that were on
 * the queue then remain in doubt. The queue itself starts afresh, so that a sound dump gets
 * answers.
 */
static void confine_broken_joins(struct snapshot *snapshot)
{
    for (size_t i = 0; i < snapshot->stays.count; i++)
        if (model_joins_fail(snapshot->model, snapshot->stays.items[i]->queue))
            stay_doubt(snapshot->stays.items[i], WHY_JOINS);
    LIST_EACH (queue, &snapshot->model->queues.all, struct queue, link) {
        queue->displaced = queue->stray_gets = 0;
        queue->has_broken_joins = false;
    }
}

static void load_stay(struct snapshot *snapshot)
{
    struct state_file *file = snapshot->file;
    struct stay *stay = *ARRAY_PUSH(snapshot->stays) = parking_new_stay(snapshot->model);

    stay->queue = queue_field(snapshot, NULL);
    stay->stream = EARLIER_STREAM;
    if (!stay->queue)
        state_is_damaged(file);
    stay_fields(file, stay);
    if (stay->is_queued)
        list_append(&stay->queue->stays, &stay->ticket.in_queue);
    if (stay->is_indexed)
        slots_insert(snapshot->model, stay, stay->slot);
    entry_fields(file,
                 ledger_open_entry(snapshot->ledger, stay, state_text(file, "note", NO_SPAN)));
    state_end_line(file);
}

static struct stay *stay_put_at(const struct snapshot *snapshot, uint64_t put_pos)
{
    const struct stay sought = {.put_pos = put_pos}, *key = &sought;
    struct stay **found = snapshot->stays.count
                              ? bsearch(&key, snapshot->stays.items, snapshot->stays.count,
                                        sizeof(struct stay *), by_put)
                              : NULL;

    if (!found)
        state_is_damaged(snapshot->file);
    return *found;
}

static void load_operation(struct snapshot *snapshot, struct operation *operation)
{
    struct state_file *file = snapshot->file;

    operation->pos = state_u64(file, "pos", 0);
    operation->is_get = state_flag(file, "get", false);
    operation->slot = NO_SLOT_NUMBER;
    operation->queue = queue_field(snapshot, NULL);
    const uint64_t put_pos = state_u64(file, "stay", 0);

    if (put_pos) {
        operation->stay = stay_put_at(snapshot, put_pos);
        operation->stay->open_operations++;
    }
    state_end_line(file);
}

static void load_transaction(struct snapshot *snapshot)
{
    struct state_file *file = snapshot->file;
    struct transaction saved = {.stream = EARLIER_STREAM};
    const struct span xid = state_text(file, "xid", NO_SPAN);

    if (map_find(&snapshot->model->by_xid, xid))
        state_is_damaged(file);
    transaction_fields(file, &saved);
    struct transaction *txn = transactions_restore(snapshot->model, xid, saved);

    state_end_line(file);
    while (txn->outcome == OUTCOME_NONE && state_has(file, "op"))
        load_operation(snapshot, ARRAY_PUSH(txn->operations));
}

void snapshot_load(struct ledger *ledger, struct state_file *file)
{
    struct snapshot snapshot = snapshot_open(ledger, file);

    snapshot.model->spacing.last.is_there = true;
    snapshot.model->spacing.last.stream = EARLIER_STREAM;
    while (state_has(file, "queue"))
        load_queue(&snapshot);
    while (state_has(file, "name"))
        load_name(&snapshot);
    while (state_has(file, "type"))
        load_type(&snapshot);
    while (state_has(file, "stay"))
        load_stay(&snapshot);
    while (state_has(file, "txn"))
        load_transaction(&snapshot);
    for (size_t i = 0; i < snapshot.stays.count; i++)
        if (!snapshot.stays.items[i]->is_queued && !snapshot.stays.items[i]->open_operations)
            state_is_damaged(file); /* nothing would ever end it */
    confine_broken_joins(&snapshot);
    snapshot_close(&snapshot);
}
