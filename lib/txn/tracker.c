#include "txn/tracker.h"

static void set_count(struct row *row, enum attr attr, uint64_t count)
{
    if (!row_has(row, attr) || row_number(row, attr) < count)
        row_set_number(row, attr, count);
}

static void annotate(void *context, const struct step *step)
{
    struct tracker *tracker = context;
    const struct row_facts *facts = step->facts;
    const struct stay *stay = step->stay;
    struct row *row = tracker->row;

    if (facts->op == OP_INFLIGHT)
        return;
    tracker->txn = step->txn;
    row->col[COL_TXN] = txn_format(&tracker->texts.txn, step->txn ? step->txn->id : facts->first);
    if (!step->txn)
        annotate_outcome(row, step->outcome, step->why);
    annotate_queue(row, step->queue);
    if (step->follows_gap && !facts->has_gap_key)
        row_set_number(row, ATTR_GAP, step->distance);
    if (tracker->streams && facts->is_measured &&
        !facts->earlier.stands) { /* it may be filled now */
        if (!step->follows_gap && step->distance)
            row_drop(row, ATTR_GAP);
        row_retract(row, ASSUMED_GAP);
        row_drop(row, ATTR_DISPLACED);
    }
    if (stay)
        annotate_message(row, &tracker->texts, stay->put_pos, &stay->ids, stay->length);
    if (stay && facts->op == OP_GET && stay->is_unsure && !facts->earlier.stands)
        row_assume(row, ASSUMED_GAP);
    if (step->displaced && !facts->earlier.stands)
        row_set_number(row, ATTR_DISPLACED, step->displaced);
    if (step->txn && (row->op == OP_PREPARE || row->op == OP_COMMIT || row->op == OP_ROLLBACK)) {
        set_count(row, ATTR_PUTS, step->txn->puts);
        set_count(row, ATTR_GETS, step->txn->gets);
    }
}

void tracker_open(struct tracker *tracker, struct row_consumer out)
{
    *tracker = (struct tracker){
        .model = {.watcher = {.step = annotate, .context = tracker}, .warns = true}};
    waiting_open(&tracker->waiting, out, &tracker->model);
}

static bool belongs(struct tracker *tracker, const struct row *row)
{
    const struct span qmgr = row_attr(row, ATTR_QMGR);

    if (qmgr.len && tracker->qmgr.len && !span_equal(qmgr, buf_span(&tracker->qmgr))) {
        failure(&row->place, TWO_QMGRS, SPAN_ARG(buf_span(&tracker->qmgr)), SPAN_ARG(qmgr));
        tracker->ending = WHY_CUT;
    } else if (tracker->model.last.is_there && row->pos <= tracker->model.last.pos) {
        failure(&row->place, OUT_OF_ORDER);
        tracker->ending = WHY_ORDER;
    } else {
        if (tracker->qmgr.len == 0)
            buf_set(&tracker->qmgr, qmgr);
        tracker->ending = WHY_NONE;
    }
    return tracker->ending == WHY_NONE;
}

static void end_stream(struct tracker *tracker, const struct row *total)
{
    tracker->ending = total_verdict(total, tracker->rows_in_stream);
    tracker->is_filtered |= tracker->ending == WHY_FILTERED;
    tracker->stream++;
    tracker->rows_in_stream = 0;
    tracker->stream_has_outcomes = false;
}

static void track(struct tracker *tracker, struct row *row, const struct row_facts *facts)
{
    tracker->row = row;
    tracker->txn = NULL;
    if (row->op != OP_HEADER && row->op != OP_MSG)
        model_add(&tracker->model, facts);
    if (row->op == OP_INFLIGHT)
        return;
    if (tracker->highest_pos < row->pos)
        tracker->highest_pos = row->pos;
    waiting_add(&tracker->waiting, row, facts, tracker->txn);
}

bool tracker_add(struct tracker *tracker, struct row *row)
{
    struct row_facts facts;

    tracker->model.has_broken_joins |= row_has(row, ATTR_JOINS);
    if (row->op == OP_TOTAL) {
        end_stream(tracker, row);
        return true;
    }
    if (row_is_log_record(row) && !belongs(tracker, row))
        return false;
    tracker->rows_in_stream++;
    tracker->stream_has_outcomes |= row->outcome != OUTCOME_NONE;
    row_facts_read(&facts, row);
    facts.stream = tracker->stream;
    track(tracker, row, &facts);
    return true;
}

static void track_kept_row(void *context, struct row_facts *facts)
{
    struct tracker *tracker = context;

    streams_row(tracker->streams, facts->kept, tracker->row);
    track(tracker, tracker->row, facts);
}

void tracker_add_log(struct tracker *tracker, struct streams *streams, const struct log *log)
{
    struct row row = {0};

    tracker->streams = streams;
    tracker->row = &row;
    if (log->first_pos) {
        buf_set(&tracker->qmgr, log->qmgr);
        tracker->ending = log->ends_with->has_outcomes ? log->why : WHY_NONE;
    }
    model_learn_names(&tracker->model, log);
    tracker->model.is_filtered = false;
    streams_row(streams, log->streams.items[0]->kept_from + 1, &row);
    if (row.op == OP_HEADER) /* one is enough */
        track(tracker, &row, &(struct row_facts){.op = OP_HEADER});
    log_read(streams, log, (struct facts_consumer){track_kept_row, tracker});
    row_free(&row);
}

static void start_closing_row(struct tracker *tracker, struct row *row, enum op op,
                              struct number_text *pos)
{
    row_start(row, op, ++tracker->highest_pos, pos);
    row_set_attr(row, ATTR_QMGR, buf_span(&tracker->qmgr));
}

/* Why the input may not reach the end of the dump. */
static enum why ending_of(const struct tracker *tracker, bool input_was_whole)
{
    if (tracker->is_filtered || tracker->stream_has_outcomes)
        return WHY_FILTERED;
    if (tracker->ending != WHY_NONE)
        return tracker->ending;
    if (model_saw_the_end(&tracker->model) && input_was_whole)
        return WHY_NONE;
    if (input_was_whole)
        warning(NULL, "%s, so what later records could change is UNKNOWN: %s",
                why_texts[WHY_CUT].cause, why_texts[WHY_CUT].remedy);
    return WHY_CUT;
}

static bool any_joins_fail(const struct model *model)
{
    LIST_EACH (queue, &model->queues.all, struct queue, link)
        if (model_joins_fail(model, queue))
            return true;
    return false;
}

void tracker_finish(struct tracker *tracker, bool input_was_whole)
{
    const enum why why = ending_of(tracker, input_was_whole);
    struct model *model = &tracker->model;
    uint64_t rows = tracker->waiting.added;
    struct number_text pos;
    struct row row = {0};

    model_finish(model, why);
    waiting_finish(&tracker->waiting);
    LIST_EACH (txn, &model->open, struct transaction, link) {
        if (!txn->has_records || !outcome_is_pending(txn->outcome))
            continue;
        start_closing_row(tracker, &row, OP_INFLIGHT, &pos);
        row.col[COL_TXN] = txn_format(&tracker->texts.txn, txn->id);
        row.col[COL_XID] = transaction_xid(txn);
        row_set_outcome(&row, txn->outcome);
        row_set_number(&row, ATTR_PREV, txn->last_pos);
        row_set_number(&row, ATTR_PUTS, txn->puts);
        row_set_number(&row, ATTR_GETS, txn->gets);
        row_emit(&tracker->waiting.out, &row);
        rows++;
    }
    if (why != WHY_FILTERED && !model->has_broken_joins && any_joins_fail(model))
        warning(NULL, "%s, and fates are UNKNOWN: %s", why_texts[WHY_JOINS].cause,
                why_texts[WHY_JOINS].remedy);
    start_closing_row(tracker, &row, OP_TOTAL, &pos);
    row_set_number(&row, ATTR_ROWS, rows);
    row_set_attr(&row, ATTR_PARTIAL, why ? SPAN("yes") : NO_SPAN);
    row_set_attr(&row, ATTR_WHY, why_word(why));
    if (model->has_broken_joins || (why != WHY_FILTERED && model_joins_fail(model, NULL)))
        row_set_attr(&row, ATTR_JOINS, SPAN("broken"));
    if (rows)
        row_emit(&tracker->waiting.out, &row);
    row_free(&row);
    model_free(model);
    buf_free(&tracker->qmgr);
}
