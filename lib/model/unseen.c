/*
 * Keeps account of unseen log: log that is missing, or records that are damaged or not understood.
 * An answer such as "still on its queue" says that something did not happen, so it is earned only
 * if no unseen log could have held that event.
 *
 * The account is a set of running totals. A stay or a transaction notes the total whenever a record
 * shows its state, and is in doubt if the total has grown since. So that doubt reaches only what it
 * could touch, each stretch is charged as narrowly as possible:
 *
 * - to the whole log (`model->blind`), for a hole or a record that could be about anything;
 * - to one queue (`queue->blind`), for a record that names just the queue;
 * - to one stay, for a record that names its slot;
 * - to no total, for an undamaged record of an unknown type that names a queue and surely no slot.
 *   All it can have done is clear the queue, so it is kept as a suspect. Its type is acquitted as
 *   soon as any message is seen to outlive such a record.
 */
#include <inttypes.h>

#include "model/parts.h"

/* Adds a stretch that was found at `pos`. `bytes` is capped, since it may be LSN_OVERLAP. */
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

/* The unseen log that a queue has because it may be half of a split queue; see model/queues.h. */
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

/* Counts `missing` bytes that were taken for the unused end of an extent, but held records. */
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

/* Finds whether log is missing before the record, and fills `step->gap` and `follows_gap`. */
void unseen_look_for_hole(struct model *model, struct step *step)
{
    const struct row_facts *facts = step->facts;
    const bool follows_dump = model->spacing.last.is_last;
    const bool was_unproved = model->spacing.paging.unproved != 0;
    const struct gap *gap = &step->gap;

    step->gap = spacing_add(&model->spacing, facts);
    /* Bytes that were taken for page overhead were a hole. A second run finds it where it lies. */
    if (was_unproved && model->spacing.paging.is_known && gap->missing) {
        model->hindsight.paging = model->spacing.paging;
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

/* Keeps the record as the queue's latest suspect of its type, unless that is acquitted. */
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

/* Notes that the type clears no queue. A second run can settle the stays that it put in doubt. */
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

/*
 * For a record that names a slot but is not understood. It may have taken the message in that slot.
 * If it is large enough, it may also be a put or a compaction copy.
 */
static void weigh_record_on_slot(struct model *model, struct step *step, uint64_t size,
                                 enum why why)
{
    struct stay *stay = slots_find(model, step->queue, step->facts->slot);

    step->slot_doubt = why;
    if (stay) {
        /* Lowering the stay's own mark charges it alone. Only differences count, so it may wrap. */
        stay->unseen_mark.bytes -= size;
        stay->why = why;
    }
    if (size >= SMALLEST_PUT) {
        /*
         * One unseen byte puts the queue's other messages in doubt. Only a compaction copy could
         * have taken one of those, and a copy is never in a transaction.
         */
        unseen_add(&step->queue->blind, step->txn ? 0 : 1, step->facts->pos, why);
        step->queue->blind.total.puts++;
    }
}

/* A type that was unknown in an earlier run of mqlog-audit may since be named in a layout file. */
static void note_known_type(struct model *model, struct span name)
{
    struct unknown_type *type = map_find(&model->hindsight.types, name);

    if (type)
        acquit(model, type);
}

/* Charges a put, get or purge to the queues that may be the same as its own; see model/queues.h. */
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

/* For a record in a transaction that is damaged, or is of an unknown type, or both. */
static void doubt_transaction(struct transaction *txn, bool is_damaged, bool may_be_its_end)
{
    txn->has_unseen_record = true;
    txn->has_damage |= is_damaged;
    if (may_be_its_end && txn->outcome == OUTCOME_NONE)
        txn->why = is_damaged ? WHY_DAMAGE : WHY_TYPE;
}

/* If the record is damaged or not understood, charges it as unseen log to whatever it names. */
void unseen_weigh_record(struct model *model, struct step *step)
{
    const struct row_facts *facts = step->facts;
    const bool has_slot = facts->slot != NO_SLOT_NUMBER;
    /* Only a transaction can be undone, so an "undo" outside syncpoint is some other record. */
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
    if (step->txn)
        doubt_transaction(step->txn, is_damaged, is_unknown && !has_slot);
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
