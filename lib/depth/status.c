#include "depth/status.h"

#include <inttypes.h>

#include "depth/older.h"
#include "stream/queue_set.h"

/* What is kept for a stay that began in the dump. */
struct resident {
    struct queue_status *queue;
    moment arrival;
    size_t heap_at;
    bool is_held;
};

/* Puts the resident in the heap's hole at `at`, and sifts it up or down to where it belongs. */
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

int64_t queue_age(const struct queue_status *queue, moment at)
{
    if (queue_is_vacant(queue))
        return 0;
    if (queue->older || queue->older_held || at == NO_MOMENT ||
        queue->heap.items[0]->arrival == NO_MOMENT)
        return -1;
    return at > queue->heap.items[0]->arrival ? at - queue->heap.items[0]->arrival : 0;
}

static struct queue_status *status_under(struct depth *depth, struct span key, struct span name)
{
    struct queue_status *queue = map_find(&depth->queues, key);

    if (!queue) {
        queue = map_add(&depth->queues, key, sizeof *queue);
        queue->name = span_equal(key, name) ? map_key(queue) : map_intern(&depth->names, name);
        queue->changed = NO_MOMENT;
    }
    return queue;
}

/* A queue that is deleted and defined again goes on in the same row. NULL if it is not chosen. */
static struct queue_status *find_status(struct depth *depth, const struct queue *queue)
{
    const struct span name = queue_label(queue);

    depth->saw_unnamed_queue |= queue_is_unnamed(name);
    if (!queue_set_has(&depth->chosen, name))
        return NULL;
    return status_under(depth, queue->name && queue->name->is_shared ? queue->qid_label : name,
                        name);
}

static struct queue_status *status_of(struct depth *depth, struct queue *queue)
{
    if (!queue->view)
        queue->view = find_status(depth, queue);
    return queue->view;
}

void depth_open(struct depth *depth)
{
    depth->now = NO_MOMENT;
    depth->streams.expects_one_log = true;
}

void depth_set_start(struct depth *depth, struct span queue_column, int64_t messages)
{
    if (queue_set_has(&depth->chosen, queue_column)) {
        struct queue_status *queue = status_under(depth, queue_column, queue_column);

        queue->has_start = queue->has_exact_start = true;
        queue->curdepth = queue->older = queue->peak = messages;
    }
}

static void start_with_older(void *depth, const struct queue *found, int64_t messages)
{
    struct queue_status *queue = find_status(depth, found);

    if (!queue || queue->older >= messages)
        return;
    if (queue->has_start)
        warning(NULL, "%.*s started with at least %" PRId64 " messages, which is more than -d says",
                SPAN_ARG(queue->name), messages);
    else
        warning(NULL,
                "%.*s started with at least %" PRId64 " message%s, and is counted from there: if "
                "you know the starting depth, give it with -d QUEUE=N",
                SPAN_ARG(queue->name), messages, plural((uint64_t)messages));
    queue->has_exact_start = false;
    queue->curdepth = queue->older = queue->peak = messages;
}

static bool is_idle(const struct queue_status *queue)
{
    return queue_is_vacant(queue) && queue->uncom == 0;
}

static const struct queue *modelled(const struct queue_status *queue)
{
    return queue->queue ? queue->queue : &queue->model->no_queue;
}

/* Unseen log that has no room for a put cannot have changed a queue that was empty. */
enum why queue_doubt(const struct queue_status *queue)
{
    if (queue->why || !queue->model)
        return queue->why;
    if (model_joins_fail(queue->model, modelled(queue)))
        return WHY_JOINS;
    const struct unseen unseen = model_unseen(queue->model, modelled(queue));

    return unseen.puts != queue->accounted_for.puts ||
                   (unseen.bytes != queue->accounted_for.bytes && !is_idle(queue))
               ? model_blind_cause(queue->model, modelled(queue))
               : WHY_NONE;
}

static void set_doubt(struct queue_status *queue, enum why why, bool lasts)
{
    queue->why = why;
    queue->lasts_until_purge |= why && (lasts || queue->older || queue->older_held);
    if (queue->first_why == WHY_NONE)
        queue->first_why = why;
}

/* Accounts for the time since the queue last changed. */
static void catch_up(const struct depth *depth, struct queue_status *queue)
{
    if (queue->model) {
        const struct unseen unseen = model_unseen(queue->model, modelled(queue));

        set_doubt(queue, queue_doubt(queue), unseen.puts != queue->accounted_for.puts);
        queue->accounted_for = unseen;
    }
    if (queue->greatest_age < queue_age(queue, depth->now))
        queue->greatest_age = queue_age(queue, depth->now);
    if (queue->curdepth == 0 && !queue_is_vacant(queue) && queue->changed != NO_MOMENT)
        queue->hidden += depth->now - queue->changed;
    queue->changed = depth->now;
}

/*
 * Call it before changing a queue. However often a row does so, the watcher gets one will_change
 * now, and one has_changed from announce.
 */
static void touch(struct depth *depth, struct queue_status *queue)
{
    if (queue->is_touched)
        return;
    catch_up(depth, queue);
    if (depth->watcher.will_change && depth->phase == WINDOW_OPEN)
        depth->watcher.will_change(depth->watcher.context, queue);
    queue->is_touched = true;
    *ARRAY_PUSH(depth->touched) = queue;
}

static void announce(void *context, const struct row_facts *facts)
{
    struct depth *depth = context;

    depth->estimates += depth->touched.count && facts->is_estimated;
    for (size_t i = 0; i < depth->touched.count; i++) {
        struct queue_status *queue = depth->touched.items[i];

        queue->is_touched = false;
        if (is_idle(queue) && !queue->lasts_until_purge)
            queue->why = WHY_NONE;
        if (queue->peak < queue->curdepth)
            queue->peak = queue->curdepth;
        if (depth->watcher.has_changed && depth->phase == WINDOW_OPEN)
            depth->watcher.has_changed(depth->watcher.context, queue);
    }
    depth->touched.count = 0;
}

static void pass_time(struct depth *depth, moment to)
{
    if (depth->watcher.time_passes && depth->phase == WINDOW_OPEN)
        depth->watcher.time_passes(depth->watcher.context, to);
    depth->now = to;
}

/* The depths carry on from before the window, and the totals start again. */
static void open_window(struct depth *depth, moment start)
{
    depth->phase = WINDOW_OPEN;
    pass_time(depth, start);
    MAP_EACH (queue, &depth->queues, struct queue_status) {
        catch_up(depth, queue);
        queue->puts = queue->gets = queue->rollbacks = 0;
        queue->greatest_age = queue->hidden = 0;
        queue->peak = queue->curdepth;
        queue->first_why = queue->why;
        if (depth->watcher.will_change)
            depth->watcher.will_change(depth->watcher.context, queue);
    }
}

/* Nothing later changes a queue, nor puts it in doubt. */
static void close_window(struct depth *depth, moment end)
{
    pass_time(depth, end);
    MAP_EACH (queue, &depth->queues, struct queue_status) {
        catch_up(depth, queue);
        queue->model = NULL;
    }
    depth->phase = WINDOW_PASSED;
}

static void advance(void *context, const struct row_facts *facts)
{
    struct depth *depth = context;
    const moment time = facts->time.from, *ends = depth->window.ends;

    if (facts->op == OP_INFLIGHT || depth->phase == WINDOW_PASSED)
        return;
    if (depth->phase == WINDOW_AHEAD && time >= ends[0])
        open_window(depth, ends[0]);
    if (depth->window.is_given && ends[1] != NO_MOMENT && time > ends[1]) {
        close_window(depth, ends[1]);
        return;
    }
    if (time > depth->now)
        pass_time(depth, time);
    depth->pos = facts->op == OP_MSG ? 0 : facts->pos;
    depth->row_pos = facts->pos;
}

static moment arrival_of(const struct row_facts *facts)
{
    const struct window window = facts->time;

    if (facts->arrival != NO_MOMENT &&
        (facts->op == OP_MSG || (facts->assumed & ASSUMED_COMPACTION) || window.from == NO_MOMENT))
        return moment_floor(facts->arrival, MILLISECOND);
    return window.from != NO_MOMENT ? window.from : window.until;
}

static void add_put(struct depth *depth, struct queue_status *queue, const struct step *step)
{
    const bool is_older = (step->facts->assumed & ASSUMED_COMPACTION) && queue->older > 0;

    if (!is_older)
        touch(depth, queue);
    struct resident *resident = step->stay->view = memory_resize(NULL, sizeof *resident);

    *resident = (struct resident){.queue = queue, .arrival = arrival_of(step->facts)};
    *ARRAY_PUSH(queue->heap) = resident;
    heap_place(queue, resident, queue->heap.count - 1);
    queue->older -= is_older; /* the starting depth has counted it */
    queue->curdepth += !is_older;
    queue->puts += !is_older;
    if (step->stay->is_unsure)
        set_doubt(queue, step->stay->why, true);
}

/* The get of an older message is marked, so that a rollback can count that message again. */
static void add_get(struct depth *depth, struct queue_status *queue, const struct step *step)
{
    struct resident *resident = step->stay ? step->stay->view : NULL;

    touch(depth, queue);
    queue->gets++;
    if (resident) {
        queue->curdepth -= !resident->is_held;
        resident->is_held = true;
    } else if (queue->older > 0) {
        step->operation->is_marked = true;
        queue->older--;
        queue->older_held++;
        queue->curdepth--;
    } else if (!queue->why) {
        warning(&step->facts->place,
                "this get from %.*s has no put in the input, so the depth before it may be too "
                "low: if you know the starting depth, give it with -d QUEUE=N",
                SPAN_ARG(queue->name));
    }
}

/*
 * A record of an unknown type may have ended its transaction. That puts the transaction's queues in
 * doubt, unless the first run found that the transaction went on to a known outcome.
 */
static void doubt_if_ended(struct depth *depth, const struct step *step)
{
    const struct transaction *txn = step->txn;

    if (!txn || !txn->why || model_foresee(depth->model, txn) != OUTCOME_UNKNOWN)
        return;
    for (size_t i = 0; i < txn->operations.count; i++) {
        const struct queue *queue = txn->operations.items[i].queue;

        if (queue && queue->view) {
            touch(depth, queue->view);
            set_doubt(queue->view, txn->why, false);
        }
    }
}

static void on_step(void *context, const struct step *step)
{
    struct depth *depth = context;
    const struct row_facts *facts = step->facts;
    const bool moves = step->operation || (facts->op == OP_MSG && facts->live != LIVE_NO);
    struct queue_status *queue = depth->phase != WINDOW_PASSED && step->queue &&
                                         (moves || facts->op == OP_PURGE || step->slot_doubt)
                                     ? status_of(depth, step->queue)
                                     : NULL;

    if (facts->is_unknown_type && depth->phase != WINDOW_PASSED)
        doubt_if_ended(depth, step);
    if (!queue || (!moves && queue->queue && queue->queue != step->queue))
        return;
    if (queue->queue != step->queue && (facts->op != OP_MSG || !queue->queue)) {
        queue->model = depth->model;
        queue->queue = step->queue;
    }
    if (step->slot_doubt) {
        touch(depth, queue);
        set_doubt(queue, step->slot_doubt, false);
    }
    if (facts->op == OP_GET && step->operation) {
        add_get(depth, queue, step);
    } else if (moves) {
        add_put(depth, queue, step);
    } else if (facts->op == OP_PURGE) {
        touch(depth, queue);
        queue->curdepth -= queue->older;
        queue->older = queue->older_held = 0;
        queue->purged_at = facts->pos;
        queue->lasts_until_purge = false;
    }
    queue->uncom += step->operation && step->txn;
}

static void on_operation_end(void *context, const struct operation *operation, enum outcome outcome,
                             const struct transaction *txn)
{
    struct depth *depth = context;
    struct queue_status *queue = operation->queue ? operation->queue->view : NULL;
    struct resident *resident = operation->stay ? operation->stay->view : NULL;

    if (!queue || depth->phase == WINDOW_PASSED)
        return;
    if (outcome == OUTCOME_UNKNOWN)
        set_doubt(queue, txn ? txn->why : WHY_DAMAGE, false);
    if (!depth->model->now) /* the figures stay as the last record left them */
        return;
    if (txn) {
        touch(depth, queue);
        queue->uncom--;
    }
    if (operation->is_marked && operation->pos > queue->purged_at)
        queue->older_held--;
    if (outcome != OUTCOME_ROLLEDBACK)
        return;
    queue->rollbacks++;
    if (operation->is_marked && operation->pos > queue->purged_at) {
        queue->older++;
        queue->curdepth++;
    } else if (resident && operation->pos == operation->stay->get_pos) { /* no later get has it */
        queue->curdepth += resident->is_held;
        resident->is_held = false;
    }
}

static void on_stay_leaving(void *context, struct stay *stay)
{
    struct depth *depth = context;
    struct resident *resident = stay->view;

    if (!resident || !depth->model->now || depth->phase == WINDOW_PASSED)
        return;
    struct queue_status *queue = resident->queue;

    touch(depth, queue);
    struct resident *last = queue->heap.items[--queue->heap.count];

    if (last != resident)
        heap_place(queue, last, resident->heap_at);
    queue->curdepth -= !resident->is_held;
    free(resident);
    stay->view = NULL;
}

/* False, with a failure reported, if the window is not valid. */
static bool settle_window(struct depth *depth)
{
    struct window log = NO_WINDOW;

    for (size_t i = 0; i < depth->streams.logs.count; i++)
        if (depth->streams.logs.items[i]->first_pos)
            log = (struct window){depth->streams.logs.items[i]->first_time,
                                  depth->streams.logs.items[i]->last_time};
    depth->phase = WINDOW_OPEN;
    if (!depth->window.is_given)
        return true;
    if (!period_settle(&depth->window, log.from, log.until))
        return false;
    if (log.from == NO_MOMENT || period_overlap(&depth->window, log) == OVERLAP_NONE) {
        inform(NULL, "no part of the log lies in that window: check the times given to -W, which "
                     "are in UTC unless -z gives a zone");
        depth->phase = WINDOW_PASSED;
        map_free(&depth->queues);
    } else if (depth->window.ends[0] > log.from) {
        depth->phase = WINDOW_AHEAD;
    }
    return true;
}

bool depth_replay(struct depth *depth)
{
    const struct model_watcher watcher = {.before_row = advance,
                                          .after_row = announce,
                                          .step = on_step,
                                          .operation_ends = on_operation_end,
                                          .stay_leaves = on_stay_leaving,
                                          .context = depth};

    streams_finish(&depth->streams);
    depth->models = memory_zeroed(depth->streams.logs.count, sizeof *depth->models);
    if (!streams_are_one_log(&depth->streams))
        return false;
    for (size_t i = 0; i < depth->streams.logs.count; i++)
        older_count(&depth->models[i], &depth->streams, depth->streams.logs.items[i],
                    start_with_older, depth);
    if (!settle_window(depth))
        return false;
    for (size_t i = 0; i < depth->streams.logs.count; i++) {
        depth->model = &depth->models[i];
        depth->model->watcher = watcher;
        MAP_EACH (queue, &depth->queues, struct queue_status)
            if (!queue->queue && depth->phase != WINDOW_PASSED)
                queue->model = depth->model;
        model_replay(depth->model, &depth->streams, depth->streams.logs.items[i]);
    }
    return true;
}

void depth_finish(struct depth *depth)
{
    uint64_t doubted[WHY_COUNT] = {0};

    MAP_EACH (queue, &depth->queues, struct queue_status) {
        catch_up(depth, queue);
        doubted[queue->first_why]++;
        if (queue->has_start && !queue->queue)
            warning(NULL, "-d names %.*s, which has no put or get in the input",
                    SPAN_ARG(queue->name));
    }
    for (size_t i = 0; i < depth->streams.logs.count && depth->phase != WINDOW_PASSED; i++)
        if (depth->streams.logs.items[i]->why)
            depth->why = depth->streams.logs.items[i]->why;
    streams_warn(&depth->streams,
                 depth->why ? "the depths at the end are not known" : "depths may be wrong");
    why_report(doubted, "depth", "queue", "not known for part of the time");
    if (depth->estimates)
        inform(NULL, "this log does not record the time of every change, so some are shown at the "
                     "earliest time possible, and message ages may be too low");
    queue_set_warn(&depth->chosen, depth->saw_unnamed_queue);
}

void depth_free(struct depth *depth)
{
    MAP_EACH (queue, &depth->queues, struct queue_status) {
        for (size_t i = 0; i < queue->heap.count; i++)
            free(queue->heap.items[i]);
        free(queue->heap.items);
    }
    map_free(&depth->chosen);
    map_free(&depth->names);
    map_free(&depth->queues);
    free(depth->touched.items);
    for (size_t i = 0; depth->models && i < depth->streams.logs.count; i++)
        model_free(&depth->models[i]);
    free(depth->models);
    streams_free(&depth->streams);
}
