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

static bool has_only_a_qid(const struct queue *queue)
{
    return queue->qid_label.len && (!queue->name || queue->name->is_shared);
}

/* The unseen log that a queue has because it may be one with another; see struct split_queues. */
static const struct blind_spots *split_blind(const struct model *model, const struct queue *queue)
{
    static const struct blind_spots none;

    if (queue->qid_label.len == 0)
        return queue == &model->no_queue ? &none : &model->split.for_qidless;
    return has_only_a_qid(queue) ? &model->split.for_unnamed : &none;
}

struct unseen model_unseen(const struct model *model, const struct queue *queue)
{
    const struct unseen *all = &model->blind.total, *own = &queue->blind.total,
                        *split = &split_blind(model, queue)->total;

    return (struct unseen){all->bytes + own->bytes + split->bytes,
                           all->puts + own->puts + split->puts};
}

enum why model_blind_cause(const struct model *model, const struct queue *queue)
{
    const struct blind_spots *latest = &model->blind, *split = split_blind(model, queue);

    if (queue->blind.last_pos > latest->last_pos)
        latest = &queue->blind;
    if (split->last_pos > latest->last_pos)
        latest = split;
    return latest->why ? latest->why : WHY_DAMAGE;
}

static void report_gap(const struct row_facts *facts, const struct gap *gap)
{
    const struct why_text *why = &why_texts[gap->why];

    if (gap->why == WHY_OVERLAP)
        notify_symptom(why, SEVERITY_WARNING, &facts->place,
                       "this record starts inside the one before");
    else if (gap->why == WHY_HOLE)
        notify_symptom(why, SEVERITY_WARNING, &facts->place,
                       "gap of %" PRIu64 " bytes in the log before this record", gap->missing);
}

static bool add_lost_jump(struct model *model, struct step *step, uint64_t missing)
{
    if (missing == 0)
        return false;
    if (!model->is_quiet)
        notify_symptom(
            &why_texts[WHY_HOLE], SEVERITY_WARNING, &step->facts->place,
            "this record shows that others are missing from the end of an earlier extent");
    unseen_add(&model->blind, missing, step->facts->pos, WHY_HOLE);
    step->follows_gap = true;
    return true;
}

bool unseen_blame_jump(struct model *model, struct step *step, uint64_t pos)
{
    return add_lost_jump(model, step, spacing_take_jump_after(&model->spacing, pos));
}

void unseen_look_for_hole(struct model *model, struct step *step)
{
    const struct row_facts *facts = step->facts;
    const bool follows_dump = model->spacing.last.is_last;
    const bool was_unproved = model->spacing.paging.unproved != 0;
    const struct gap *gap = &step->gap;

    step->gap = spacing_add(&model->spacing, facts);
    if (was_unproved && model->spacing.paging.is_known && gap->missing) {
        model->hindsight.paging = model->spacing.paging; /* the hole is in an earlier step */
        model->hindsight.matters = true;
    }
    step->follows_gap = gap->why != WHY_NONE && gap->why != WHY_FILTERED;
    if (!model->is_quiet && !facts->has_gap_key) /* or else mqlog-txn has told of it */
        report_gap(facts, gap);
    /* What follows the end of a dump may be another log, however near its LSN is. */
    if (gap->missing)
        unseen_add(&model->blind, follows_dump ? LSN_GAP : gap->missing, facts->pos, gap->why);
    add_lost_jump(model, step, spacing_take_jumps_named(&model->spacing, facts));
    if (facts->joined) {
        model->pieces_from = facts->pos - facts->joined;
        model->pieces_to = facts->pos;
    }
}

/* A record of an unknown type that names a queue, and has no slot, can only clear the queue. */
static void add_suspect(struct model *model, struct step *step)
{
    struct queue *queue = step->queue;
    struct unknown_type *type =
        map_obtain(&model->hindsight.types, step->facts->type, sizeof *type);
    size_t at = 0;

    if (type->clears_nothing)
        return;
    while (at < queue->suspects.count && queue->suspects.items[at].type != type)
        at++;
    if (at == queue->suspects.count)
        ARRAY_PUSH(queue->suspects)->type = type;
    queue->suspects.items[at].pos = step->facts->pos;
    if (queue->stays.first)
        step->slot_doubt = WHY_TYPE;
}

bool unseen_may_have_cleared(const struct model *model, const struct stay *stay)
{
    for (size_t i = 0; i < stay->queue->suspects.count; i++) {
        const struct suspect_record *suspect = &stay->queue->suspects.items[i];

        if (suspect->pos > stay->seen_pos && !suspect->type->clears_nothing) {
            suspect->type->has_ended_a_stay |= model->now != NULL;
            return true;
        }
    }
    return false;
}

static void acquit(struct model *model, struct unknown_type *type)
{
    model->hindsight.matters |= type->has_ended_a_stay && !type->clears_nothing;
    type->clears_nothing = true;
}

void unseen_note_survivor(struct model *model, const struct queue *queue, uint64_t since)
{
    for (size_t i = 0; i < queue->suspects.count; i++) {
        const struct suspect_record *suspect = &queue->suspects.items[i];

        if (suspect->pos > since)
            acquit(model, suspect->type);
    }
}

bool model_types_are_harmless(const struct model *model)
{
    MAP_EACH (type, &model->hindsight.types, struct unknown_type)
        if (type->has_ended_a_stay && !type->clears_nothing)
            return false;
    return true;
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

/* A layout file may have named a type that was unknown on an earlier night of a trail. */
static void note_known_type(struct model *model, struct span name)
{
    struct unknown_type *type = map_find(&model->hindsight.types, name);

    if (type)
        acquit(model, type);
}

static void weigh_split_queue(struct model *model, const struct step *step, uint64_t size)
{
    const struct row_facts *facts = step->facts;
    struct split_queues *split = &model->split;
    struct queue *own = step->queue;

    if (facts->omits_qid || !own || own == &model->no_queue ||
        (facts->op != OP_PUT && facts->op != OP_GET && facts->op != OP_PURGE))
        return;
    if (has_only_a_qid(own)) {
        split->unnamed = own;
        if (model->queues.without_qid.first)
            unseen_add(&split->for_qidless, size, facts->pos, WHY_DAMAGE);
    } else if (own->qid_label.len == 0 && split->unnamed && has_only_a_qid(split->unnamed)) {
        unseen_add(&split->for_unnamed, size, facts->pos, WHY_DAMAGE);
        unseen_add(&own->blind, size, facts->pos, WHY_DAMAGE);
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

    weigh_split_queue(model, step, size);
    if (!is_unknown && !is_damaged) {
        if (facts->op == OP_OTHER && step->queue)
            note_known_type(model, facts->type);
        return;
    }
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
    } else if (step->queue && facts->is_unknown_type && !facts->is_damaged &&
               !facts->may_have_slot) {
        add_suspect(model, step);
    } else if (step->queue) {
        unseen_add(&step->queue->blind, size, facts->pos, why);
    }
}
