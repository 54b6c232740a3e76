#include "route/hop_table.h"

#include "route/hops.h"

/* Starts the next remark of a note. */
static struct buf *remark(struct buf *note, const char *words)
{
    buf_separate(note, "; ");
    buf_add_string(note, words);
    return note;
}

/* Adds the words and the name, unless there is no name. */
static void add_name(struct buf *note, const char *words, struct span name)
{
    if (name.len) {
        buf_add_string(note, words);
        buf_add(note, name);
    }
}

static void note_untraced(struct buf *note, int32_t unrecorded, int32_t discontinuities,
                          const char *where)
{
    if (unrecorded)
        buf_printf(remark(note, ""), "missing report: %ld unrecorded %s %s", (long)unrecorded,
                   unrecorded == 1 ? "activity" : "activities", where);
    if (discontinuities)
        buf_printf(remark(note, ""), "missing report: %ld discontinuit%s %s (no tracing there)",
                   (long)discontinuities, discontinuities == 1 ? "y" : "ies", where);
}

static void note_gap(struct buf *note, const struct hop *hop)
{
    const struct route_operation *operation = hop->operation;

    if (hop->missing)
        buf_printf(remark(note, ""), "missing report: %ld before this, by the counter",
                   (long)hop->missing);
    note_untraced(note, hop->unrecorded, hop->discontinuities, "before this");
    if (!hop->lacks_handover || hop->missing || hop->unrecorded || hop->discontinuities)
        return;
    if (operation->kind == OPERATION_RECEIVE)
        add_name(remark(note, "missing report: no Send"), " on ", operation->channel);
    else
        add_name(remark(note, "missing report: no Put"), " to ",
                 operation->xmit_queue.len ? operation->xmit_queue
                                           : operation_local_queue(operation));
}

static void note_delta(struct buf *note, const struct hop *hop)
{
    if (!hop->from)
        return;
    const struct route_operation *from = hop->from->operation;

    if (hop->from != hop - 1)
        buf_printf(remark(note, ""), "follows hop %zu", hop->from->number);
    if (hop->delta == NO_MOMENT)
        return;
    if (hop_ends_wait(hop) && hop->delta > 0) {
        remark(note,
               hop_waited_to_be_sent(hop) ? "waited on transmission queue" : "waited on queue");
        add_name(note, " ",
                 hop->operation->kind == OPERATION_GET ? operation_local_queue(hop->operation)
                                                       : operation_local_queue(from));
    }
    if (from->qmgr.len && hop->operation->qmgr.len &&
        !span_equal(from->qmgr, hop->operation->qmgr)) {
        add_name(remark(note, "two clocks"), ": ", from->qmgr);
        add_name(note, " and ", hop->operation->qmgr);
    } else if (hop->delta < 0) {
        remark(note, "time runs backwards");
    }
}

static void note_names(struct buf *note, const struct route_operation *operation)
{
    const bool resolved = operation->queue.len && operation->resolved_queue.len &&
                          !span_equal(operation->queue, operation->resolved_queue);

    if (operation_is_remote_put(operation)) {
        add_name(remark(note, "resolved to remote queue"), " ", operation->remote_queue);
        add_name(note, " at ", operation->remote_qmgr);
        add_name(note, " via ", operation->resolved_queue);
    } else if (resolved) {
        add_name(remark(note, "alias resolved"), " to ", operation->resolved_queue);
    }
}

static void note_feedback(struct buf *note, const struct route_operation *operation)
{
    if (operation->kind != OPERATION_DISCARD) {
        if (operation->feedback.len)
            add_name(remark(note, "feedback"), ": ", operation->feedback);
    } else if (span_is(operation->feedback, "NotDelivered")) {
        remark(note, "normal end: NotDelivered");
    } else {
        add_name(remark(note, "discarded"), ": ", operation->feedback);
        add_name(note, ", bound for ", operation->remote_qmgr);
    }
}

static void note_loose_end(struct buf *note, const struct route_operation *operation)
{
    if (operation->kind == OPERATION_SEND)
        add_name(remark(note, "missing report: no Receive"), " at ", operation->remote_qmgr);
    else if (operation_is_remote_put(operation))
        remark(note, "no Get was reported: it may still be on the transmission queue");
}

static void note_doubts(struct buf *note, const struct hop *hop)
{
    const struct activity *activity = hop->activity;

    if (activity->is_placed_by_time && hop_starts_activity(hop))
        remark(note, "placed by time only");
    if (activity->is_damaged)
        remark(note, "from damaged input");
    if (hop->operation->clock == NO_MOMENT && activity->seen.is_printed && hop->number == 1)
        remark(note, "no time: dspmqrte -v all prints times");
}

static void write_note(struct buf *note, const struct route *route, const struct hops *hops,
                       const struct hop *hop)
{
    note_gap(note, hop);
    note_delta(note, hop);
    note_names(note, hop->operation);
    note_feedback(note, hop->operation);
    if (hop_is_loose_end(hops, hop))
        note_loose_end(note, hop->operation);
    note_doubts(note, hop);
    if (hop->number < hops->count)
        return;
    note_untraced(note, hops->unrecorded, hops->discontinuities, "on this route");
    if (route->may_lack_activities)
        remark(note, "input was cut or damaged: the route may have more hops");
}

static void put_row(struct table *table, const struct route *route, const struct hop *hop,
                    struct span note)
{
    const struct route_operation *operation = hop->operation;

    table_cell_bytes(table, route->id);
    table_cell_number(table, (int64_t)hop->number);
    table_cell_time(table, operation_time(operation));
    delay_add(table_cell(table), hop->delta);
    delay_add(table_cell(table), hop->elapsed);
    table_cell_bytes(table, operation->qmgr);
    table_cell_bytes(table, hop->activity->appl);
    table_cell_bytes(table, operation->name);
    table_cell_bytes(table, operation_object(operation));
    table_cell_bytes(table, note);
    table_end_row(table);
}

void routes_list(const struct routes *routes, struct table *table)
{
    struct buf note = {0};

    for (size_t i = 0; i < routes->all.count; i++) {
        const struct route *route = routes->all.items[i];
        struct hops hops;

        hops_build(&hops, route);
        for (size_t j = 0; j < hops.count; j++) {
            write_note(buf_clear(&note), route, &hops, &hops.items[j]);
            put_row(table, route, &hops.items[j], buf_span(&note));
        }
        hops_free(&hops);
    }
    buf_free(&note);
}
