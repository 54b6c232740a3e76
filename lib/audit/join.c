/*
 * Decides which of a run's records go on the trail, and gives those to the model. Records that the
 * trail already has are only checked against it. A dump can end in the middle of a long message, so
 * the records from such a cut message on are left for the next dump.
 */
#include <inttypes.h>

#include "audit/night.h"

/*
 * MQ logs all the pieces of a message in one call. Pieces that are still missing after this many
 * records, or this much time, will not come.
 */
enum { PATIENCE_IN_RECORDS = 1000 };
#define PATIENCE_IN_TIME (5 * MINUTE)

#define NOT_ADDED "nothing was added: "
#define GIVE_WHOLE_DUMP "%s; give this program all the output of %s"
#define START_ANOTHER "check which log was dumped; another log needs a trail of its own"

/* A message that the end of the dump may have cut. */
struct cut_message {
    uint64_t rank;    /* among the new records */
    uint64_t follows; /* the pos of the record before */
    moment time;
    struct span xid;
    bool has_ended; /* its transaction has, so no more pieces will come */
    bool is_tail;   /* it has no Put Message record */
};

/* A run on its way to the trail. */
struct joining {
    struct night *night;
    struct audit_trail *trail;
    struct log *log;
    uint64_t start; /* of the input */
    uint64_t end;   /* the trail's last record before this run; 0 if there is none */
    bool has_overlap, is_refused;

    uint64_t fresh; /* how many records lie after `end` */
    ARRAY(struct cut_message) cut;
    size_t given_up;             /* how many of `cut`, from the first, will never be whole */
    uint64_t to_add, up_to;      /* how many are added, and the pos of the last */
    uint64_t last_first, needed; /* where the last record added starts, and the first that waits */
    uint64_t holes;
    struct map xids; /* holds those of `cut` */
    struct buf command;
};

static const char *dump_command(struct buf *out, const struct audit_trail *trail)
{
    struct lsn_text lsn;

    if (trail->runs)
        buf_printf(buf_clear(out), "dmpmqlog -m DUMMY -s %s", lsn_format(&lsn, trail->next).ptr);
    else
        buf_set(out, SPAN("dmpmqlog -m DUMMY -n EXTENT, from the oldest extent that was copied"));
    return buf_string(out);
}

bool night_is_whole(struct night *night, struct audit_trail *trail)
{
    struct streams *streams = &night->ledger.streams;
    const char *flaw = NULL;
    enum why why = WHY_NONE;
    uint64_t records = 0;

    streams->expects_one_log = true;
    streams_finish(streams);
    for (size_t i = 0; i < streams->all.count; i++) {
        const struct stream *stream = streams->all.items[i];

        records += stream->records;
        if (stream->has_messages)
            flaw = "the input has messages from a file, and a trail holds only a log";
        else if (stream->why != WHY_NONE)
            why = stream->why;
    }
    if (why) {
        notify_all(&why_texts[why], SEVERITY_FAILURE, NULL, NOT_ADDED GIVE_WHOLE_DUMP,
                   why_texts[why].cause, dump_command(&night->note, trail));
        return false;
    }
    if (!flaw && records == 0)
        flaw = "the input has no log record";
    if (flaw)
        failure(NULL, NOT_ADDED GIVE_WHOLE_DUMP, flaw, dump_command(&night->note, trail));
    return !flaw && streams_are_one_log(streams);
}

static void refuse_other_log(struct joining *joining, uint64_t pos, const char *evidence)
{
    if (!joining->is_refused)
        failure(&(struct place){.pos = pos},
                NOT_ADDED "this is another log, since %s: " START_ANOTHER
                          "; this one goes on with %s",
                evidence, dump_command(&joining->command, joining->trail));
    joining->is_refused = true;
}

static void meet_gap(struct joining *joining, enum why why, uint64_t pos, const char *what)
{
    if (joining->night->accepts_gaps) {
        notify_symptom(&why_texts[why], SEVERITY_WARNING, &(struct place){.pos = pos},
                       "%s, and as -g was given, the trail keeps this gap for good", what);
    } else if (!joining->is_refused) {
        failure(&(struct place){.pos = pos},
                NOT_ADDED "%s: dump again with %s, or if that part of the log is lost, accept "
                          "the gap with -g",
                what, dump_command(&joining->command, joining->trail));
        joining->is_refused = true;
    }
}

static bool will_stay_cut(const struct joining *joining, const struct cut_message *cut, moment now)
{
    return joining->fresh - cut->rank > PATIENCE_IN_RECORDS ||
           (cut->time != NO_MOMENT && now != NO_MOMENT && now - cut->time > PATIENCE_IN_TIME);
}

/* The first pass: checks the overlap, and finds the messages that the dump may have cut. */
static void survey(void *context, struct row_facts *facts)
{
    struct joining *joining = context;

    if (!op_is_log_record(facts->op))
        return;
    if (facts->pos <= joining->end) {
        joining->has_overlap = true;
        if (landmarks_contradict(&joining->trail->landmarks, facts))
            refuse_other_log(joining, facts->pos, "the trail has a different record at this LSN");
        return;
    }
    while (joining->given_up < joining->cut.count &&
           will_stay_cut(joining, &joining->cut.items[joining->given_up], facts->time.from))
        joining->given_up++;
    if (facts->op == OP_COMMIT || facts->op == OP_ROLLBACK || facts->op == OP_END)
        for (size_t i = joining->given_up; facts->xid.len && i < joining->cut.count; i++)
            joining->cut.items[i].has_ended |= span_equal(joining->cut.items[i].xid, facts->xid);
    if (facts->lacks_pieces)
        *ARRAY_PUSH(joining->cut) =
            (struct cut_message){.rank = joining->fresh,
                                 .follows = joining->up_to,
                                 .time = facts->has_own_time ? facts->time.from : NO_MOMENT,
                                 .xid = map_intern(&joining->xids, facts->xid),
                                 .is_tail = facts->op == OP_PUTPART};
    joining->up_to = facts->pos;
    joining->fresh++;
}

/* Stops before the first message that the next dump may complete. */
static void choose_records(struct joining *joining)
{
    const bool may_start_inside =
        joining->end == 0 || (joining->night->accepts_gaps && !joining->has_overlap);

    joining->to_add = joining->fresh;
    for (size_t i = joining->given_up; i < joining->cut.count; i++) {
        const struct cut_message *cut = &joining->cut.items[i];
        const bool was_cut_by_start =
            may_start_inside && cut->is_tail && 2 * cut->rank + 1 < joining->fresh;

        if (!was_cut_by_start && !cut->has_ended) {
            joining->to_add = cut->rank;
            joining->up_to = cut->follows;
            return;
        }
    }
}

/* The next dump must start at the first piece of any message that is left for it. */
static void find_needed(void *context, struct row_facts *facts)
{
    struct joining *joining = context;

    if (op_is_log_record(facts->op) && facts->pos > joining->up_to &&
        (joining->needed == 0 || facts->first < joining->needed))
        joining->needed = facts->first;
}

/* Follows the model, to see what it has found of each record that is added. */
static void check_record(void *ledger, const struct row_facts *facts)
{
    struct night *night = OWNER(ledger, struct night, ledger);
    struct joining *joining = night->joining;
    const struct model *model = &night->model;
    const enum why why = model->blind.last_pos == facts->pos ? model->blind.why : WHY_NONE;

    if (!op_is_log_record(facts->op))
        return;
    if (why == WHY_OVERLAP)
        refuse_other_log(joining, facts->pos, "this record starts inside the one before");
    if (facts->lacks_more || facts->lacks_slot)
        meet_gap(joining, WHY_DAMAGE, facts->pos, why_texts[WHY_DAMAGE].cause);
    if (model->spacing.holes != joining->holes)
        meet_gap(joining, WHY_HOLE, facts->pos, "part of the log is missing before this record");
    joining->holes = model->spacing.holes;

    night->added++;
    night->damaged += facts->is_damaged;
    if (facts->time.from != NO_MOMENT)
        joining->trail->last_time = facts->time.from;
    if (joining->to_add - night->added < LANDMARKS_OF_A_RUN && !facts->is_damaged)
        landmarks_add(&joining->trail->landmarks, facts);
    joining->last_first = facts->first;
}

/* What the records themselves cannot show to the model. */
static void check_ends(struct joining *joining)
{
    const struct audit_trail *trail = joining->trail;
    const struct log *log = joining->log;
    const bool can_be_measured = joining->night->model.spacing.last.is_measured &&
                                 !joining->night->model.spacing.last.is_unreadable;

    if (log->last_pos < trail->first_pos)
        refuse_other_log(joining, log->last_pos, "it ends before the trail begins");
    else if (log->last_pos < joining->end && trail->last_time != NO_MOMENT &&
             log->first_time > trail->last_time + HOUR)
        refuse_other_log(joining, log->last_pos,
                         "it has older LSNs than the trail, but later times");
    else if (joining->fresh && joining->has_overlap && trail->needed &&
             joining->start > trail->needed)
        meet_gap(joining, WHY_HOLE, joining->start,
                 "the dump starts inside a message that the last dump held only part of");
    else if (joining->fresh && !joining->has_overlap && !can_be_measured)
        meet_gap(joining, WHY_HOLE, joining->start,
                 "nothing shows that this record follows the trail's last");
    if (!joining->is_refused && log->first_pos < trail->first_pos)
        warning(NULL, "the records from before the start of the trail are not added");
}

static bool shares_qmgr(struct joining *joining)
{
    struct audit_trail *trail = joining->trail;
    struct log *log = joining->log;

    if (trail->qmgr.len == 0)
        buf_set(&trail->qmgr, log->qmgr);
    if (log->qmgr.len && !span_equal(log->qmgr, buf_span(&trail->qmgr))) {
        failure(NULL,
                NOT_ADDED "this is the log of %.*s, which needs a trail of its own; this one goes "
                          "on with %s",
                SPAN_ARG(log->qmgr), dump_command(&joining->command, trail));
        return false;
    }
    log->qmgr = buf_span(&trail->qmgr);
    return true;
}

static void note_ends(const struct joining *joining)
{
    struct audit_trail *trail = joining->trail;
    const uint64_t waiting = joining->fresh - joining->to_add;

    if (waiting)
        inform(NULL,
               "the dump ends inside a message, so %" PRIu64 " row%s left for the next dump to add",
               waiting, waiting == 1 ? " is" : "s are");
    if (joining->to_add == 0)
        return;
    if (trail->runs == 0)
        trail->first_pos = joining->start;
    trail->needed = joining->needed;
    trail->next = joining->needed && joining->needed < joining->last_first ? joining->needed
                                                                           : joining->last_first;
}

/* For when later records have explained earlier ones; see struct hindsight. */
static void add_again(struct night *night, const char *folder, struct log *log)
{
    struct audit_trail as_saved = {.folder = folder};

    model_finish(&night->model, WHY_NONE);
    model_start_again(&night->model);
    night->model.watcher.after_row = NULL;
    ledger_forget_results(&night->ledger);
    trail_read(&as_saved, &night->ledger);
    trail_free(&as_saved);
    model_add_log(&night->model, &night->ledger.streams, log);
}

bool night_join(struct night *night, struct audit_trail *trail)
{
    struct streams *streams = &night->ledger.streams;
    struct log *log = streams->logs.items[0];
    struct joining joining = {.night = night, .trail = trail, .log = log};

    ledger_watch(&night->ledger, log, &night->model);
    trail_read(trail, &night->ledger);
    trail_recover(trail);
    joining.is_refused = !shares_qmgr(&joining);
    joining.start = log->streams.items[0]->start;
    joining.end = joining.up_to = night->model.spacing.last.pos;
    night->last_known = joining.end;
    joining.holes = night->model.spacing.holes;

    log_read(streams, log, (struct facts_consumer){survey, &joining});
    if (trail->runs)
        check_ends(&joining);
    choose_records(&joining);
    if (joining.to_add < joining.fresh)
        log_read(streams, log, (struct facts_consumer){find_needed, &joining});
    if (joining.to_add && !joining.is_refused) {
        night->joining = &joining;
        night->model.watcher.after_row = check_record;
        night->model.is_quiet = true; /* a gap is told of here, with the remedy for a trail */
        log_limit(streams, log, joining.end, joining.up_to, trail->last_time);
        model_add_log(&night->model, streams, log);
        night->joining = NULL;
        if (night->model.hindsight.matters && !joining.is_refused)
            add_again(night, trail->folder, log);
    }
    if (!joining.is_refused)
        note_ends(&joining);
    free(joining.cut.items);
    map_free(&joining.xids);
    buf_free(&joining.command);
    return !joining.is_refused;
}
