#include "depth/model.h"

#include "stream/queue_set.h"
#include "stream/window.h"

/* A message that was put in the dump, under the pos of that put. */
struct resident {
    struct queue_status *queue;
    moment arrival;
    size_t heap_at;
    bool is_held;
};

struct operation {
    struct queue_status *queue;
    uint64_t put_pos; /* 0 for a message from before the dump */
    uint64_t purges;  /* the queue's count at the time */
    bool is_get, counts;
};

typedef ARRAY(struct operation) operation_list;

static void heap_place(struct queue_status *queue, struct resident *resident, size_t at)
{
    struct resident **heap = queue->heap.items;

    for (; at > 0 && heap[(at - 1) / 2]->arrival > resident->arrival; at = (at - 1) / 2)
        (heap[at] = heap[(at - 1) / 2])->heap_at = at;
    for (size_t child; (child = 2 * at + 1) < queue->heap.count; at = child) {
        child += child + 1 < queue->heap.count && heap[child + 1]->arrival < heap[child]->arrival;
        if (heap[child]->arrival >= resident->arrival)
            break;
        (heap[at] = heap[child])->heap_at = at;
    }
    (heap[at] = resident)->heap_at = at;
}

static void remove_resident(struct depth *depth, struct resident *resident)
{
    struct queue_status *queue = resident->queue;
    struct resident *last = queue->heap.items[--queue->heap.count];

    if (last != resident)
        heap_place(queue, last, resident->heap_at);
    map_remove(&depth->residents, resident);
}

int64_t queue_age(const struct queue_status *queue, moment at)
{
    if (queue_is_vacant(queue))
        return 0;
    if (queue->older || queue->older_held || at == NO_MOMENT ||
        queue->heap.items[0]->arrival == NO_MOMENT)
        return -1;
    return at > queue->heap.items[0]->arrival ? at - queue->heap.items[0]->arrival : 0;
}

static struct queue_status *queue_named(struct depth *depth, struct span name)
{
    struct queue_status *queue = map_find(&depth->queues, name);

    if (!queue && queue_set_has(&depth->chosen, name)) {
        queue = map_add(&depth->queues, name, sizeof *queue);
        queue->changed = NO_MOMENT;
    }
    return queue;
}

void depth_open(struct depth *depth)
{
    depth->now = NO_MOMENT;
}

void depth_set_start(struct depth *depth, struct span queue_column, int64_t messages)
{
    struct queue_status *queue = queue_named(depth, queue_column);

    if (queue) {
        queue->has_start = true;
        queue->curdepth = queue->older = queue->peak = messages;
    }
}

/* Accounts for the time since the queue last changed. */
static void catch_up(const struct depth *depth, struct queue_status *queue)
{
    if (queue->greatest_age < queue_age(queue, depth->now))
        queue->greatest_age = queue_age(queue, depth->now);
    if (queue->curdepth == 0 && !queue_is_vacant(queue) && queue->changed != NO_MOMENT)
        queue->hidden += depth->now - queue->changed;
    queue->changed = depth->now;
}

static void touch(struct depth *depth, struct queue_status *queue)
{
    if (queue->is_touched)
        return;
    catch_up(depth, queue);
    if (depth->watcher.will_change)
        depth->watcher.will_change(depth->watcher.context, queue);
    queue->is_touched = true;
    *ARRAY_PUSH(depth->touched) = queue;
}

static void announce(struct depth *depth)
{
    for (size_t i = 0; i < depth->touched.count; i++) {
        struct queue_status *queue = depth->touched.items[i];

        queue->is_touched = false;
        if (queue->peak < queue->curdepth)
            queue->peak = queue->curdepth;
        if (depth->watcher.has_changed)
            depth->watcher.has_changed(depth->watcher.context, queue);
    }
    depth->touched.count = 0;
}

static void end_operation(struct depth *depth, const struct operation *operation, bool commits)
{
    struct queue_status *queue = operation->queue;
    struct resident *resident = map_find(&depth->residents, KEY_OF(operation->put_pos));

    queue->rollbacks += !commits;
    if (!operation->counts || operation->purges != queue->purges)
        return;
    if (operation->put_pos == 0) {
        queue->older_held--;
        queue->older += !commits;
        queue->curdepth += !commits;
    } else if (resident && operation->is_get && !commits) {
        queue->curdepth += resident->is_held;
        resident->is_held = false;
    } else if (resident && operation->is_get == commits) {
        queue->curdepth -= !resident->is_held;
        remove_resident(depth, resident);
    }
}

static void begin_operation(struct depth *depth, const struct row *row, struct operation operation)
{
    const uint64_t txn = row_txn(row);

    operation.purges = operation.queue->purges;
    if (row->outcome == OUTCOME_UNKNOWN)
        warning(&row->place, "some operations have an unknown outcome: they stay in uncom");
    if (row->col[COL_XID].len == 0 && row->outcome != OUTCOME_UNKNOWN) {
        end_operation(depth, &operation, true);
        return;
    }
    operation_list *operations = map_obtain(&depth->transactions, KEY_OF(txn), sizeof *operations);

    *ARRAY_PUSH(*operations) = operation;
    operation.queue->uncom++;
}

static void end_transaction(struct depth *depth, const struct row *row)
{
    const uint64_t txn = row_txn(row);
    operation_list *operations = map_find(&depth->transactions, KEY_OF(txn));

    if (!operations)
        return;
    for (size_t i = 0; i < operations->count; i++) {
        touch(depth, operations->items[i].queue);
        operations->items[i].queue->uncom--;
        end_operation(depth, &operations->items[i], row->op == OP_COMMIT);
    }
    free(operations->items);
    map_remove(&depth->transactions, operations);
}

static moment arrival_of(const struct row *row)
{
    const moment stored = moment_parse(row_attr(row, ATTR_ARRIVAL));
    const struct window window = row_window(row);

    if (stored != NO_MOMENT &&
        (row->op == OP_MSG || row_assumes(row, ASSUMED_COMPACTION) || window.from == NO_MOMENT))
        return moment_floor(stored, MILLISECOND);
    return window.from != NO_MOMENT ? window.from : window.until;
}

static void add_put(struct depth *depth, struct queue_status *queue, const struct row *row)
{
    /* The numbers of messages from files can repeat, so they are keyed apart from any LSN. */
    const uint64_t key = row->op == OP_MSG ? UINT64_MAX - depth->census.rows : row->pos;
    const bool is_older = row_assumes(row, ASSUMED_COMPACTION) && queue->older > 0;

    if (map_find(&depth->residents, KEY_OF(key)))
        return;
    if (!is_older)
        touch(depth, queue);
    struct resident *resident = map_add(&depth->residents, KEY_OF(key), sizeof *resident);

    *resident = (struct resident){.queue = queue, .arrival = arrival_of(row)};
    *ARRAY_PUSH(queue->heap) = resident;
    heap_place(queue, resident, queue->heap.count - 1);
    if (is_older) { /* the starting depth has counted it */
        queue->older--;
        return;
    }
    queue->curdepth++;
    queue->puts++;
    begin_operation(depth, row, (struct operation){.queue = queue, .put_pos = key, .counts = true});
}

static void add_get(struct depth *depth, struct queue_status *queue, const struct row *row)
{
    struct operation get = {
        .queue = queue, .put_pos = row_number(row, ATTR_PUT), .is_get = true, .counts = true};
    struct resident *resident = map_find(&depth->residents, KEY_OF(get.put_pos));

    touch(depth, queue);
    queue->gets++;
    if (resident && resident->queue == queue) {
        queue->curdepth -= !resident->is_held;
        resident->is_held = true;
    } else if (queue->older > 0) {
        get.put_pos = 0;
        queue->older--;
        queue->older_held++;
        queue->curdepth--;
    } else {
        get.counts = false;
        warning(&row->place,
                "%.*s had %smessages before the dump, so its depth is too low: give the starting "
                "depth with -d QUEUE=N",
                SPAN_ARG(queue_name(queue)), queue->has_start ? "more " : "");
    }
    begin_operation(depth, row, get);
}

static void purge(struct depth *depth, struct queue_status *queue)
{
    touch(depth, queue);
    while (queue->heap.count)
        remove_resident(depth, queue->heap.items[queue->heap.count - 1]);
    queue->curdepth = queue->older = queue->older_held = 0;
    queue->purges++;
}

static void drop_displaced(struct depth *depth, const struct row *row)
{
    const uint64_t put_pos = row_number(row, ATTR_DISPLACED);
    struct resident *resident = put_pos ? map_find(&depth->residents, KEY_OF(put_pos)) : NULL;

    if (!resident)
        return;
    touch(depth, resident->queue);
    resident->queue->curdepth -= !resident->is_held;
    remove_resident(depth, resident);
}

static void advance(struct depth *depth, const struct row *row)
{
    const moment time = moment_parse(row->col[COL_TIME]);

    if (time > depth->now) {
        if (depth->watcher.time_passes)
            depth->watcher.time_passes(depth->watcher.context, time);
        depth->now = time;
    }
    depth->pos = row->op == OP_MSG ? 0 : row->pos;
    depth->row_pos = row->pos;
    if (row_has(row, ATTR_GAP))
        warning(&row->place,
                "part of the log is missing before this record, so later depths may be wrong");
}

static void apply(struct depth *depth, const struct row *row)
{
    const bool is_put = row_is_message(row) && row->outcome != OUTCOME_COMPACTION &&
                        !(row->op == OP_MSG && span_is(row_attr(row, ATTR_LIVE), "no"));
    struct queue_status *queue = NULL;

    drop_displaced(depth, row);
    if (is_put || row->op == OP_GET || (row->op == OP_PURGE && row->col[COL_QUEUE].len)) {
        depth->saw_unnamed_queue |= queue_is_unnamed(row->col[COL_QUEUE]);
        queue = queue_named(depth, row->col[COL_QUEUE]);
    }
    if (row->op == OP_COMMIT || row->op == OP_ROLLBACK)
        end_transaction(depth, row);
    else if (queue && is_put)
        add_put(depth, queue, row);
    else if (queue && row->op == OP_GET)
        add_get(depth, queue, row);
    else if (queue)
        purge(depth, queue);
}

bool depth_add(struct depth *depth, const struct row *row)
{
    census_add(&depth->census, row);
    if (row->op != OP_MSG && !row_is_log_record(row))
        return true;
    if (row->op != OP_MSG && !log_order_check(&depth->order, row))
        return false;
    advance(depth, row);
    apply(depth, row);
    depth->estimates += depth->touched.count && row_has(row, ATTR_UNTIL);
    announce(depth);
    return true;
}

void depth_finish(struct depth *depth)
{
    MAP_EACH (queue, &depth->queues, struct queue_status) {
        catch_up(depth, queue);
        if (queue->has_start && queue->puts + queue->gets + queue->purges == 0)
            warning(NULL, "-d names %.*s, which has no put or get in the input",
                    SPAN_ARG(queue_name(queue)));
    }
    if (!census_is_whole(&depth->census))
        census_warn("the depths may be wrong");
    if (depth->estimates)
        inform(NULL, "this log does not record the time of every change: such changes are placed "
                     "at their earliest, so ages may be too low");
    queue_set_warn(&depth->chosen, depth->saw_unnamed_queue);
}

void depth_free(struct depth *depth)
{
    MAP_EACH (queue, &depth->queues, struct queue_status)
        free(queue->heap.items);
    MAP_EACH (operations, &depth->transactions, operation_list)
        free(operations->items);
    map_free(&depth->chosen);
    map_free(&depth->queues);
    map_free(&depth->residents);
    map_free(&depth->transactions);
    free(depth->touched.items);
    buf_free(&depth->order.qmgr);
}
