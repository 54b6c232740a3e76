/* Decides which of a run's records go on the trail, and gives those to the model. */
#include <inttypes.h>

#include "audit/night.h"

/* A message's pieces are logged in one call. After this much, those that it lacks will not come. */
enum { PATIENCE_IN_RECORDS = 1000 };
#define PATIENCE_IN_TIME (5 * MINUTE)

#define NOT_ADDED "nothing was added: "
#define START_ANOTHER "check which log was dumped; another log needs a trail of its own"

/* A message that the end of the dump may have cut. */
struct cut_message {
    uint64_t rank; /* among the new records */
    moment time;
    bool is_tail; /* it has no Put Message record */
};

struct joint {
    struct night *night;
    struct audit_trail *trail;
    struct log *log;
    uint64_t start; /* of the input */
    uint64_t end;   /* the trail's last record before this run; 0 if there is none */
    bool has_overlap, is_refused;

    uint64_t fresh; /* how many records lie after `end` */
    ARRAY(struct cut_message) cut;
    size_t given_up; /* how many of those */
    uint64_t to_add;
    uint64_t last_first, needed; /* where the last record added starts, and the first that waits */
    struct time_floor floor;
    struct row row;
    struct buf command;
};

static const char *dump_command(struct buf *out, const struct audit_trail *trail)
{
    struct lsn_text lsn;

    buf_printf(buf_clear(out), "dmpmqlog -m %.*s ",
               SPAN_ARG(trail->qmgr.len ? buf_span(&trail->qmgr) : SPAN("QMGR")));
    if (trail->runs)
        buf_printf(out, "-s %s", lsn_format(&lsn, trail->next).ptr);
    else
        buf_add_string(out, "-b");
    return buf_string(out);
}

bool night_is_whole(struct night *night, struct audit_trail *trail)
{
    struct streams *streams = &night->ledger.streams;
    const char *flaw = NULL;
    uint64_t records = 0;

    streams->expects_one_log = true;
    streams_finish(streams);
    for (size_t i = 0; i < streams->all.count; i++) {
        const struct stream *stream = streams->all.items[i];

        records += stream->records;
        if (stream->has_messages)
            flaw = "the input has messages from a file, and a trail holds only a log";
        else if (stream->why != WHY_NONE)
            flaw = why_texts[stream->why].cause;
    }
    if (!flaw && records == 0)
        flaw = "the input has no log record";
    if (flaw)
        failure(NULL,
                NOT_ADDED "%s; give this program the whole of %s | mqlog-records | mqlog-decode | "
                          "mqlog-txn",
                flaw, dump_command(&night->note, trail));
    return !flaw && streams_are_one_log(streams);
}

static void refuse_other_log(struct joint *joint, uint64_t pos, const char *evidence)
{
    if (!joint->is_refused)
        failure(&(struct place){.pos = pos},
                NOT_ADDED "this is another log, since %s: " START_ANOTHER
                          "; this one goes on with %s",
                evidence, dump_command(&joint->command, joint->trail));
    joint->is_refused = true;
}

static void meet_gap(struct joint *joint, uint64_t pos, const char *what)
{
    if (joint->night->accepts_gaps) {
        warning(&(struct place){.pos = pos}, "%s; -g accepts that for good", what);
    } else if (!joint->is_refused) {
        failure(&(struct place){.pos = pos},
                NOT_ADDED "%s: dump again with %s, or if that part of the log is lost, accept "
                          "the gap with -g",
                what, dump_command(&joint->command, joint->trail));
        joint->is_refused = true;
    }
}

static bool may_be_cut(struct joint *joint, const struct row_facts *facts)
{
    struct row *row = &joint->row;

    if (!facts->is_damaged || (facts->xid.len && outcome_is_final(facts->earlier.outcome)))
        return false;
    streams_row(&joint->night->ledger.streams, facts->kept, row);
    return row_is_unjoined(row);
}

static bool is_hopeless(const struct joint *joint, const struct cut_message *cut, moment now)
{
    return joint->fresh - cut->rank > PATIENCE_IN_RECORDS ||
           (cut->time != NO_MOMENT && now != NO_MOMENT && now - cut->time > PATIENCE_IN_TIME);
}

/* The first pass: checks the overlap, and finds the messages that the dump may have cut. */
static void survey(void *context, struct row_facts *facts)
{
    struct joint *joint = context;

    if (facts->op == OP_INFLIGHT)
        return;
    if (facts->pos <= joint->end) {
        joint->has_overlap = true;
        if (landmarks_contradict(&joint->trail->landmarks, facts))
            refuse_other_log(joint, facts->pos, "the trail has another record here");
        return;
    }
    while (joint->given_up < joint->cut.count &&
           is_hopeless(joint, &joint->cut.items[joint->given_up], facts->time.from))
        joint->given_up++;
    if (may_be_cut(joint, facts))
        *ARRAY_PUSH(joint->cut) =
            (struct cut_message){joint->fresh, facts->has_own_time ? facts->time.from : NO_MOMENT,
                                 facts->op == OP_PUTPART};
    joint->fresh++;
}

/* How many of the new records come before the first message that the next dump may complete. */
static uint64_t count_to_add(const struct joint *joint)
{
    const bool may_start_inside =
        joint->end == 0 || (joint->night->accepts_gaps && !joint->has_overlap);

    for (size_t i = joint->given_up; i < joint->cut.count; i++) {
        const struct cut_message *cut = &joint->cut.items[i];
        const bool was_cut_by_start =
            may_start_inside && cut->is_tail && 2 * cut->rank + 1 < joint->fresh;

        if (!was_cut_by_start)
            return cut->rank;
    }
    return joint->fresh;
}

/* Its time may be better known from the trail, or from another file of this run. */
static void amend_time(struct joint *joint, struct row_facts *facts, struct amendment *amendment)
{
    amendment->retimes = floor_raise(&joint->floor, facts, &amendment->time);
    if (amendment->retimes != RETIME_NONE || !facts->is_estimated || joint->log->streams.count == 1)
        return;
    streams_row(&joint->night->ledger.streams, facts->kept, &joint->row);
    const struct window written = row_window(&joint->row);

    amendment->time = facts->time;
    if (written.from != facts->time.from || written.until != facts->time.until)
        amendment->retimes = RETIME_ANY;
}

/* Gives the record to the model. Returns whether that finds log missing before it. */
static bool add_to_model(struct joint *joint, const struct row_facts *facts)
{
    struct model *model = &joint->night->model;
    const uint64_t holes = model->holes;

    model_add(model, facts);
    const enum why why = model->blind.last_pos == facts->pos ? model->blind.why : WHY_NONE;

    if (why == WHY_OVERLAP)
        refuse_other_log(joint, facts->pos, "this record starts inside the one before");
    if (facts->lacks_more || facts->lacks_slot)
        meet_gap(joint, facts->pos, why_texts[WHY_DAMAGE].cause);
    if (model->holes == holes && why != WHY_FILTERED)
        return false;
    meet_gap(joint, facts->pos, "part of the log is missing before this record");
    return true;
}

/* The second pass. */
static void add_record(void *context, struct row_facts *facts)
{
    struct joint *joint = context;
    struct night *night = joint->night;
    const uint64_t before = joint->night->model.last.pos;

    if (facts->op == OP_INFLIGHT || facts->pos <= joint->end || joint->is_refused)
        return;
    if (night->added == joint->to_add) {
        if (joint->needed == 0 || facts->first < joint->needed)
            joint->needed = facts->first;
        return;
    }
    struct amendment amendment = {.pos = facts->pos};

    amend_time(joint, facts, &amendment);
    night->added++;
    night->damaged += facts->is_damaged;
    facts->is_last |= night->added == joint->to_add;
    amendment.gap = add_to_model(joint, facts) ? facts->pos - before : 0;
    if (amendment.gap || amendment.retimes != RETIME_NONE)
        *ARRAY_PUSH(night->amendments) = amendment;
    if (facts->time.from != NO_MOMENT && joint->floor.time == NO_MOMENT)
        joint->trail->last_time = facts->time.from;
    if (joint->to_add - night->added < LANDMARKS_OF_A_RUN && !facts->is_damaged)
        landmarks_add(&joint->trail->landmarks, facts);
    joint->last_first = facts->first;
}

/* What the records themselves cannot show to the model. */
static void check_ends(struct joint *joint)
{
    const struct audit_trail *trail = joint->trail;
    const struct log *log = joint->log;
    const bool can_be_measured =
        joint->night->model.last.is_measured && !joint->night->model.last.is_unreadable;

    if (log->last_pos < trail->first_pos)
        refuse_other_log(joint, log->last_pos, "it ends before the trail begins");
    else if (log->last_pos < joint->end && trail->last_time != NO_MOMENT &&
             log->first_time > trail->last_time + HOUR)
        refuse_other_log(joint, log->last_pos, "it has older LSNs than the trail, but later times");
    else if (joint->fresh && joint->has_overlap && trail->needed && joint->start > trail->needed)
        meet_gap(joint, joint->start, "the dump starts inside a message that the last one cut");
    else if (joint->fresh && !joint->has_overlap && !can_be_measured)
        meet_gap(joint, joint->start, "nothing shows that this record follows the trail's last");
    if (!joint->is_refused && log->first_pos < trail->first_pos)
        warning(NULL, "the records from before the start of the trail are not added");
}

static bool shares_qmgr(struct joint *joint)
{
    struct audit_trail *trail = joint->trail;
    struct log *log = joint->log;

    if (trail->qmgr.len == 0)
        buf_set(&trail->qmgr, log->qmgr);
    if (log->qmgr.len && !span_equal(log->qmgr, buf_span(&trail->qmgr))) {
        failure(NULL,
                NOT_ADDED "this is the log of %.*s, which needs a trail of its own; this one goes "
                          "on with %s",
                SPAN_ARG(log->qmgr), dump_command(&joint->command, trail));
        return false;
    }
    log->qmgr = buf_span(&trail->qmgr);
    return true;
}

static void note_ends(const struct joint *joint)
{
    struct audit_trail *trail = joint->trail;
    const uint64_t waiting = joint->fresh - joint->to_add;

    if (waiting)
        inform(NULL,
               "the dump ends inside a message, so %" PRIu64 " row%s left for the next dump to add",
               waiting, waiting == 1 ? " is" : "s are");
    if (joint->to_add == 0)
        return;
    if (trail->runs == 0)
        trail->first_pos = joint->start;
    trail->needed = joint->needed;
    trail->next =
        joint->needed && joint->needed < joint->last_first ? joint->needed : joint->last_first;
}

bool night_join(struct night *night, struct audit_trail *trail)
{
    struct streams *streams = &night->ledger.streams;
    struct log *log = streams->logs.items[0];
    struct joint joint = {.night = night, .trail = trail, .log = log};

    ledger_watch(&night->ledger, log, &night->model);
    trail_read(trail, &night->ledger);
    trail_recover(trail);
    joint.is_refused = !shares_qmgr(&joint);
    joint.start = log->streams.items[0]->start;
    joint.end = night->model.last.pos;
    joint.floor.time = trail->last_time;

    log_read(streams, log, (struct facts_consumer){survey, &joint});
    if (trail->runs)
        check_ends(&joint);
    joint.to_add = count_to_add(&joint);
    model_learn_names(&night->model, log);
    log_read(streams, log, (struct facts_consumer){add_record, &joint});
    if (!joint.is_refused)
        note_ends(&joint);
    free(joint.cut.items);
    row_free(&joint.row);
    buf_free(&joint.command);
    return !joint.is_refused;
}
