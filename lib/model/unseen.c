/* Finds the stretches of log that are missing or not understood, and what each could touch. */
#include <inttypes.h>

#include "model/parts.h"

void unseen_add(struct blind_spots *blind, uint64_t bytes, uint64_t pos, enum why why)
{
    blind->total.bytes += bytes < LSN_GAP ? bytes : LSN_GAP;
    blind->total.puts += bytes >= SMALLEST_PUT;
    blind->last_pos = pos;
    blind->why = why;
}

struct unseen model_unseen(const struct model *model, const struct queue *queue)
{
    return (struct unseen){model->blind.total.bytes + queue->blind.total.bytes,
                           model->blind.total.puts + queue->blind.total.puts};
}

enum why model_blind_cause(const struct model *model, const struct queue *queue)
{
    return queue->blind.last_pos > model->blind.last_pos ? queue->blind.why : model->blind.why;
}

/* Without sizes, only a long jump shows a hole, and only if no one has filtered the rows. */
static uint64_t missing_without_sizes(const struct model *model, const struct row_facts *facts)
{
    const uint64_t distance = facts->pos - model->last.pos,
                   known = model->last.size + facts->joined;
    const bool may_be_filtered = facts->earlier.stands && facts->stream == model->last.stream;

    if (!may_be_filtered && distance > known && distance - known > LSN_GAP)
        return distance - known;
    return facts->has_gap_key || model->last.is_unreadable ? LSN_GAP : 0;
}

static void report_hole(const struct row_facts *facts, uint64_t missing, enum why why)
{
    if (why == WHY_OVERLAP)
        warning(&facts->place,
                "this record starts inside the one before, so what it could change "
                "is UNKNOWN: %s",
                why_texts[why].remedy);
    else
        warning(&facts->place,
                "gap of %" PRIu64 " bytes in the log before this record, so what the missing "
                "records could change is UNKNOWN: %s",
                missing, why_texts[why].remedy);
}

/*
 * Gets and commits each have one size. Once this log has shown both, a stretch that is smaller
 * than all of its records holds none.
 */
static uint64_t missing_with_sizes(struct model *model, const struct row_facts *facts)
{
    if (facts->joined && facts->pos - facts->joined <= model->last.pos)
        return 0; /* that record is from another stream, and is one of this row's pieces */
    const uint64_t missing = lsn_missing(&model->steps, model->last.pos, model->last.size,
                                         model->last.slack, facts->pos - facts->joined);

    return model->gets && model->has_commits && missing < model->smallest_record ? 0 : missing;
}

static void weigh_step(struct model *model, struct step *step)
{
    const struct row_facts *facts = step->facts;
    const uint64_t missing = model->last.is_measured ? missing_with_sizes(model, facts)
                                                     : missing_without_sizes(model, facts);
    const bool was_seen =
        facts->earlier.outcome != OUTCOME_NONE && facts->stream == model->last.stream;
    enum why why = missing == LSN_OVERLAP ? WHY_OVERLAP : WHY_HOLE;

    step->distance = facts->pos - model->last.pos;
    if (model->last.is_unreadable) {
        why = WHY_DAMAGE;
        step->follows_gap = true;
    }
    if (missing == 0)
        return;
    if (was_seen && !facts->has_gap_key)
        why = WHY_FILTERED;
    else
        step->follows_gap = true;
    if (model->warns && !was_seen && why != WHY_DAMAGE)
        report_hole(facts, missing, why);
    model->holes += why == WHY_HOLE;
    /* What follows the end of a dump may be another log, however near its LSN is. */
    unseen_add(&model->blind, model->last.is_last ? LSN_GAP : missing, facts->pos, why);
}

void unseen_look_for_hole(struct model *model, struct step *step)
{
    const struct row_facts *facts = step->facts;

    if (model->last.is_there)
        weigh_step(model, step);
    if (facts->joined) {
        model->pieces_from = facts->pos - facts->joined;
        model->pieces_to = facts->pos;
    }
    if (!model->last.is_there || facts->size < model->smallest_record)
        model->smallest_record = facts->size;
    model->records++;
    model->has_commits |= facts->op == OP_COMMIT;
    model->last.pos = facts->pos;
    model->last.size = facts->size;
    model->last.slack = facts->slack;
    model->last.stream = facts->stream;
    model->last.is_there = true;
    model->last.is_measured = facts->is_measured;
    model->last.is_last = facts->is_last;
    model->last.is_unreadable = facts->lacks_more || facts->lacks_slot;
}

/* Holes this close together are the work of a filter, which has taken the last records too. */
void unseen_weigh_the_end(struct model *model)
{
    enum { FEWEST_HOLES = 3, RECORDS_PER_HOLE = 10 };

    if (model->holes >= FEWEST_HOLES && model->holes * RECORDS_PER_HOLE >= model->records)
        unseen_add(&model->blind, LSN_GAP, model->last.pos + 1, WHY_HOLE);
}

/* It may have taken the slot's message. If it is large it may be a put, or a compaction copy. */
static void weigh_record_on_slot(struct model *model, struct step *step, uint64_t size,
                                 enum why why)
{
    struct stay *stay = slots_find(model, step->queue, step->facts->slot);

    step->slot_doubt = why;
    if (stay) {
        stay->last_seen.bytes -= size; /* only differences count, so this may wrap round */
        stay->why = why;
    }
    if (size >= SMALLEST_PUT) {
        /* Only a copy could take a message from another slot, and a copy is outside syncpoint. */
        unseen_add(&step->queue->blind, step->txn ? 0 : 1, step->facts->pos, why);
        step->queue->blind.total.puts++;
    }
}

/* A put outside syncpoint whose header is unreadable may be a compaction copy of any that waits. */
static void weigh_unreadable_put(struct step *step)
{
    const struct row_facts *facts = step->facts;

    if (facts->op == OP_PUT && !step->txn && facts->is_damaged && facts->is_measured &&
        facts->length == NO_BODY_LENGTH && step->queue->stays.first) {
        step->slot_doubt = WHY_DAMAGE;
        unseen_add(&step->queue->blind, 1, facts->pos, WHY_DAMAGE);
    }
}

static bool has_only_a_qid(const struct queue *queue)
{
    return queue->unnamed.len && (!queue->name || queue->name->is_shared);
}

/*
 * A record that has lost its Qid can leave a queue known only by its name, beside others known only
 * by their Qids. Two of those may be one queue, so a record of either is unseen log for the other.
 */
static void weigh_split_queue(struct model *model, const struct step *step, uint64_t size)
{
    const struct row_facts *facts = step->facts;
    struct queue *own = step->queue;

    if (!model->queues.without_qid.first || map_count(&model->queues.by_qid) == 0 ||
        !facts->is_measured || facts->live != LIVE_NOT_SAID || !own || own == &model->no_queue ||
        (facts->op != OP_PUT && facts->op != OP_GET && facts->op != OP_PURGE))
        return;
    if (own->unnamed.len == 0) {
        LIST_EACH (other, &model->queues.all, struct queue, link) {
            if (has_only_a_qid(other)) {
                unseen_add(&other->blind, size, facts->pos, WHY_DAMAGE);
                unseen_add(&own->blind, size, facts->pos, WHY_DAMAGE);
            }
        }
    } else if (has_only_a_qid(own)) {
        LIST_EACH (other, &model->queues.without_qid, struct queue, in_without_qid)
            if (other->stays.first || other->stray_gets)
                unseen_add(&other->blind, size, facts->pos, WHY_DAMAGE);
    }
}

/* A record that is not understood is unseen log too, but only for what it names. */
void unseen_weigh_record(struct model *model, struct step *step)
{
    const struct row_facts *facts = step->facts;
    const bool has_slot = facts->slot != NO_SLOT_NUMBER;
    /* An undo outside syncpoint is not what its name was taken for. */
    const bool is_unknown = facts->is_unknown_type || (facts->op == OP_UNDO && !step->txn);
    const bool is_damaged = facts->lacks_more || facts->lacks_slot;
    const enum why why = is_damaged ? WHY_DAMAGE : WHY_TYPE;
    const uint64_t size = facts->size ? facts->size : LSN_GAP;

    weigh_unreadable_put(step);
    weigh_split_queue(model, step, size);
    /* Without sizes, the step to the next record accounts for a damaged one. */
    if (!is_unknown && !(is_damaged && facts->is_measured))
        return;
    if (step->txn) {
        step->txn->has_unseen_record = true;
        step->txn->has_damage |= is_damaged;
        if (is_unknown && !has_slot &&
            step->txn->outcome == OUTCOME_NONE) /* it may have been the end */
            step->txn->why = why;
    }
    if (facts->lacks_more || (has_slot && !step->queue)) {
        unseen_add(&model->blind, size, facts->pos, why);
    } else if (has_slot) {
        weigh_record_on_slot(model, step, size, why);
    } else if (step->queue) {
        unseen_add(&step->queue->blind, size, facts->pos, why);
    }
}
