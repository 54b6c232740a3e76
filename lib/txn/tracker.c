#include "txn/tracker.h"

static void on_step(void *context, const struct step *step)
{
    struct tracker *tracker = context;
    struct annotation found;

    /* The facts point into the row, so the clock must have them before that is changed. */
    clock_add(&tracker->waiting.clock, step->facts);
    annotation_of(&found, step);
    annotate_step(tracker->row, &tracker->texts, &found);
    tracker->step = *step;
}

void tracker_open(struct tracker *tracker, struct row_consumer out)
{
    *tracker = (struct tracker){.model.watcher = {.step = on_step, .context = tracker}};
    waiting_open(&tracker->waiting, out, &tracker->model);
}

bool tracker_has_other_qmgr(const struct tracker *tracker, const struct row *row)
{
    const struct span qmgr = row_attr(row, ATTR_QMGR);

    return qmgr.len && tracker->qmgr.len && !span_equal(qmgr, buf_span(&tracker->qmgr));
}

bool tracker_has_passed(const struct tracker *tracker, const struct row *row)
{
    return tracker->model.spacing.last.is_there && row->pos <= tracker->model.spacing.last.pos;
}

void tracker_add(struct tracker *tracker, struct row *row)
{
    const struct step *step = &tracker->step;
    struct row_facts facts;

    row_facts_read(&facts, row);
    tracker->row = row;
    tracker->step = (struct step){0};
    if (row_is_log_record(row)) {
        if (tracker->qmgr.len == 0)
            buf_set(&tracker->qmgr, row_attr(row, ATTR_QMGR));
        model_add(&tracker->model, &facts);
    }
    if (tracker->highest_pos < row->pos)
        tracker->highest_pos = row->pos;
    waiting_add(&tracker->waiting, row, &facts, step->txn, step->outcome, step->why);
}

void tracker_finish(struct tracker *tracker, enum why why)
{
    const struct span qmgr = buf_span(&tracker->qmgr);
    struct model *model = &tracker->model;
    uint64_t rows = tracker->waiting.added, pos = tracker->highest_pos;
    struct row row = {0};

    if (why == WHY_NONE && !spacing_saw_the_end(&model->spacing)) {
        why = WHY_CUT;
        notify_cause(&why_texts[why]);
    }
    model_finish(model, why);
    waiting_finish(&tracker->waiting);
    LIST_EACH (txn, &model->open, struct transaction, link) {
        if (!is_left_open(txn))
            continue;
        make_inflight_row(&row, &tracker->texts, ++pos, qmgr, txn);
        row_emit(&tracker->waiting.out, &row);
        rows++;
    }
    model_warn_of_joins(model);
    make_total_row(&row, &tracker->texts, ++pos, qmgr, rows, why, model);
    if (rows)
        row_emit(&tracker->waiting.out, &row);
    row_free(&row);
    model_free(model);
    buf_free(&tracker->qmgr);
}
