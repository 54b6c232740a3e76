#include "txn/stage.h"

static void gather(void *context, struct row *row)
{
    struct txn_stage *stage = context;

    stage->has_gathered_records |= row_is_log_record(row);
    streams_add(&stage->ledger.streams, row, NO_SPAN, true);
}

static void stop_tracking(struct txn_stage *stage, enum why why)
{
    if (stage->is_tracking)
        tracker_finish(&stage->tracker, why);
    stage->is_tracking = false;
}

static void deliver(struct txn_stage *stage, struct row *row)
{
    if (stage->is_tracking)
        tracker_add(&stage->tracker, row);
    else
        gather(stage, row);
}

static void release_header(struct txn_stage *stage)
{
    struct row header = {0};

    if (backlog_is_empty(&stage->header))
        return;
    backlog_pop(&stage->header, &header);
    deliver(stage, &header);
    row_free(&header);
}

/*
 * For a record that does not follow those that the tracker has sent. If it starts another dump, it
 * starts another stream, which later programs join to the first. Anything else is a mistake.
 */
static bool may_start_again(struct txn_stage *stage, const struct row *row)
{
    const struct tracker *tracker = &stage->tracker;

    if (stage->job == TXN_JOIN)
        return true;
    if (tracker_has_other_qmgr(tracker, row)) {
        failure(&row->place, TWO_QMGRS, SPAN_ARG(buf_span(&tracker->qmgr)),
                SPAN_ARG(row_attr(row, ATTR_QMGR)));
        stop_tracking(stage, WHY_CUT);
    } else if (!tracker->model.spacing.last.is_last && backlog_is_empty(&stage->header)) {
        failure(&row->place, OUT_OF_ORDER);
        stop_tracking(stage, WHY_ORDER);
    }
    return stage->is_tracking;
}

static bool is_for_tracker(const struct txn_stage *stage, const struct row *row, bool needs_outcome)
{
    if (stage->job == TXN_ONE_LOG || !needs_outcome)
        return false;
    if (row->op == OP_MSG)
        return stage->is_tracking || stage->job == TXN_JOIN || !stage->has_gathered_records;
    return row_is_log_record(row) && row->outcome == OUTCOME_NONE;
}

bool txn_stage_add(struct txn_stage *stage, struct row *row, bool needs_outcome)
{
    if (row->op == OP_HEADER) {
        release_header(stage);
        stage->header.spool.memory_limit = MIB;
        backlog_push(&stage->header, row, NULL);
        return true;
    }
    const bool tracks = is_for_tracker(stage, row, needs_outcome);

    if (tracks && stage->is_tracking && row_is_log_record(row) &&
        (tracker_has_other_qmgr(&stage->tracker, row) ||
         tracker_has_passed(&stage->tracker, row))) {
        if (!may_start_again(stage, row))
            return false;
        stop_tracking(stage, WHY_NONE);
    }
    if (!tracks) {
        stop_tracking(stage, WHY_NONE);
    } else if (!stage->is_tracking) {
        tracker_open(&stage->tracker, stage->job == TXN_JOIN
                                          ? (struct row_consumer){gather, stage, NULL}
                                          : stage->out);
        stage->is_tracking = true;
    }
    release_header(stage);
    deliver(stage, row);
    return true;
}

/* Whether the log is in several parts, and is more than rows that a filter has picked. */
static bool needs_joining(const struct log *log)
{
    bool has_total = false;

    for (size_t i = 0; i < log->streams.count; i++)
        has_total |= log->streams.items[i]->has_total;
    return has_total && log->streams.count > 1;
}

/* For names that the log gives only after a queue's first rows. NULL unless there is one log. */
static const struct log *log_with_late_names(const struct streams *streams)
{
    const struct log *log = streams->logs.count == 1 ? streams->logs.items[0] : NULL;

    for (size_t i = 0; log && i < log->streams.count; i++)
        if (log->streams.items[i]->has_unnamed_queue)
            return log;
    return NULL;
}

static void send_as_they_came(struct txn_stage *stage)
{
    struct streams *streams = &stage->ledger.streams;
    const struct log *log = log_with_late_names(streams);
    struct queues queues = {0};
    struct row_facts facts;
    struct row row = {0};

    if (log)
        queues_learn_names(&queues, log);
    for (uint64_t at = 0; at < backlog_end(&streams->kept); row_emit(&stage->out, &row)) {
        at = backlog_read(&streams->kept, at, &row);
        if (log && row_is_log_record(&row)) {
            row_facts_read(&facts, &row);
            annotate_queue(&row, queues_find(&queues, &facts));
        }
    }
    queues_free(&queues);
    row_free(&row);
}

static void send_joined(struct txn_stage *stage)
{
    struct streams *streams = &stage->ledger.streams;
    bool joins = false, has_unnamed_queue = false;

    for (size_t i = 0; i < streams->logs.count; i++)
        joins |= needs_joining(streams->logs.items[i]);
    for (size_t i = 0; i < streams->all.count; i++)
        has_unnamed_queue |= streams->all.items[i]->has_unnamed_queue;
    if (!joins && !(has_unnamed_queue && streams->logs.count > 1 && streams->totals)) {
        send_as_they_came(stage);
        return;
    }
    ledger_run(&stage->ledger);
    for (size_t i = 0; i < streams->logs.count; i++)
        ledger_send_stream(&stage->ledger, streams->logs.items[i], stage->out);
}

static void send_one_log(struct txn_stage *stage, bool input_was_whole)
{
    struct streams *streams = &stage->ledger.streams;

    if (!streams_are_one_log(streams))
        return;
    for (size_t i = 0; i < streams->logs.count; i++) {
        struct log *log = streams->logs.items[i];

        if (log->why == WHY_CUT && !log->ends_with->has_total && log->ends_with->has_outcomes)
            log->why = WHY_FILTERED;
        else if (log->why == WHY_CUT && !log->ends_with->has_outcomes && input_was_whole)
            notify_cause(&why_texts[WHY_CUT]);
        else if (log->why == WHY_NONE && !input_was_whole)
            log->why = WHY_CUT;
    }
    ledger_run(&stage->ledger);
    ledger_send_stream(&stage->ledger, NULL, stage->out);
}

uint64_t txn_stage_finish(struct txn_stage *stage, bool input_was_whole)
{
    struct streams *streams = &stage->ledger.streams;

    release_header(stage);
    stop_tracking(stage, input_was_whole ? WHY_NONE : WHY_CUT);
    stage->ledger.has_no_entries = true;
    streams->expects_one_log = stage->job != TXN_JOIN;
    streams_finish(streams);
    if (stage->job == TXN_JOIN)
        send_joined(stage);
    else
        send_one_log(stage, input_was_whole);
    const uint64_t mended = streams->mended;

    backlog_free(&stage->header);
    ledger_free(&stage->ledger);
    return mended;
}
