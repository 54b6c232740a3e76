/*
 * The life of a stay, from its put to its fate. A put begins a stay in a slot. The stay leaves its
 * queue when a get of it commits, its put rolls back, the queue is purged, or another put takes the
 * slot. It ends, and is given its fate, once it has left and no open transaction holds it, or else
 * when the log ends.
 */
#include "model/parts.h"

const char *const fate_names[FATE_COUNT] = {
    "CONSUMED",       "SENT",   "ON_QUEUE", "GET_PENDING", "PUT_PENDING",
    "PUT_ROLLEDBACK", "PURGED", "EXPIRED",  "UNKNOWN",
};

/* How much unseen log could have touched the message since it was last known to be on its queue. */
static struct unseen unseen_since(const struct model *model, const struct stay *stay)
{
    const struct unseen now = model_unseen(model, stay->queue);

    return (struct unseen){now.bytes - stay->unseen_mark.bytes, now.puts - stay->unseen_mark.puts};
}

/* The message is shown to be there, so log that was unseen until now cannot have taken it. */
static void note_present(const struct model *model, struct stay *stay)
{
    stay->unseen_mark = model_unseen(model, stay->queue);
    if (!stay->is_unsure)
        stay->why = WHY_NONE;
}

void stay_doubt(struct stay *stay, enum why why)
{
    stay->is_unsure = true;
    if (stay->why == WHY_NONE)
        stay->why = why;
}

/* A record shows that the message is in its slot now. */
static void note_in_slot(struct model *model, struct stay *stay)
{
    if (!stay->is_unsure)
        unseen_note_survivor(model, stay->queue, stay->seen_pos);
    stay->seen_pos = model->now->pos;
    stay->may_be_copied = false;
    note_present(model, stay);
}

/*
 * Why a record in the dump may have taken the message from its slot: it is of an unknown type, or
 * is a compaction copy that was not recognised. WHY_NONE if no such record can have.
 */
static enum why exit_by_seen_record(const struct model *model, const struct stay *stay)
{
    return unseen_may_have_cleared(model, stay) ? WHY_TYPE : copies_doubt(model, stay);
}

/* The same, but unseen log counts too. */
static enum why exit_by_any_record(const struct model *model, const struct stay *stay)
{
    if (unseen_since(model, stay).bytes)
        return model_blind_cause(model, stay->queue);
    return exit_by_seen_record(model, stay);
}

/* For a stay whose fate rests on there having been no get. */
static void doubt_if_unseen(const struct model *model, struct stay *stay)
{
    const enum why why = exit_by_any_record(model, stay);

    if (why != WHY_NONE)
        stay_doubt(stay, why);
}

static enum fate fate_of(const struct stay *stay)
{
    if (stay->put == OUTCOME_ROLLEDBACK)
        return FATE_PUT_ROLLEDBACK;
    if (stay->is_unsure)
        return FATE_UNKNOWN;
    if (stay->get == OUTCOME_COMMITTED)
        return stay->has_xqh ? FATE_SENT : FATE_CONSUMED;
    if (stay->is_displaced)
        return FATE_UNKNOWN;
    if (outcome_is_pending(stay->put))
        return FATE_PUT_PENDING;
    if (outcome_is_pending(stay->get))
        return FATE_GET_PENDING;
    if (stay->get_pos || (stay->put != OUTCOME_COMMITTED && !stay->was_gotten))
        return FATE_UNKNOWN;
    return stay->is_purged ? FATE_PURGED : FATE_ON_QUEUE;
}

/* Gives the stay its fate and frees it, unless it is still queued or a transaction holds it. */
static void end_if_done(struct model *model, struct stay *stay)
{
    if (stay->is_queued || stay->open_operations)
        return;
    stay->fate = fate_of(stay);
    if (stay->fate != FATE_UNKNOWN)
        stay->why = WHY_NONE;
    else if (stay->why == WHY_NONE)
        stay->why = stay->is_displaced ? WHY_DISPLACED : WHY_CHAIN;
    TELL(model, stay_ends, stay);
    earlier_forget_stay(model, stay);
    parking_free_stay(model, stay);
}

static void leave(struct model *model, struct stay *stay)
{
    if (stay->is_queued) {
        slots_remove(model, stay);
        list_remove(&stay->queue->stays, &stay->ticket.in_queue);
        stay->is_queued = false;
        TELL(model, stay_leaves, stay);
    }
    end_if_done(model, stay);
}

/*
 * Empties the slot that the record in `step` is about to fill. A message that is still there must
 * have left without our seeing how. If nothing in the log can explain that, either the latest jump
 * to a new extent hid the get, or MapIndex is being read wrongly, which model/joins.c judges.
 */
static void vacate(struct model *model, struct step *step)
{
    struct stay *stay = slots_find(model, step->queue, step->facts->slot);

    if (!stay)
        return;
    const enum why why = exit_by_any_record(model, stay);
    const bool is_undisturbed = stay->open_operations == 0 && stay->why == WHY_NONE;
    const bool is_unexplained =
        why == WHY_NONE && !(is_undisturbed && unseen_blame_jump(model, step, stay->seen_pos));

    stay->is_gone =
        is_unexplained && stay->length != NO_BODY_LENGTH && step->facts->length != NO_BODY_LENGTH;
    /* The sign counts even if a jump took the blame, since that is only a guess. */
    if (why == WHY_NONE && is_undisturbed)
        joins_note_displaced(model, step->queue);
    if (why == WHY_COPY && is_undisturbed)
        stay->has_known_copy = copies_note_slot_reused(model, stay);
    if (stay->get_pos == 0) {
        step->displaced = stay->has_known_copy ? 0 : stay->put_pos;
        doubt_if_unseen(model, stay);
    }
    stay->is_displaced = true;
    leave(model, stay);
}

/* Puts the stay in the slot that the record in `step` names. */
void stay_move(struct model *model, struct step *step, struct stay *stay)
{
    slots_remove(model, stay);
    if (step->facts->slot == NO_SLOT_NUMBER)
        return;
    vacate(model, step);
    slots_insert(model, stay, step->facts->slot);
}

/* Copies from the record the members that tell one message from another. */
void stay_describe(struct stay *stay, const struct step *step)
{
    const struct row_facts *facts = step->facts;

    stay->queue = step->queue;
    stay->ids = facts->ids;
    stay->put_time = facts->put_time;
    stay->arrival = facts->arrival;
    stay->digest = facts->digest;
    stay->length = facts->length;
    stay->record_size = facts->length == NO_BODY_LENGTH ? (uint32_t)facts->size : 0;
}

struct stay *stay_begin(struct model *model, struct step *step, uint64_t put_pos)
{
    const struct row_facts *facts = step->facts;
    struct stay *stay = parking_new_stay(model);

    stay_describe(stay, step);
    stay->stream = facts->stream;
    stay->put_pos = stay->seen_pos = put_pos;
    stay->unseen_mark = model_unseen(model, step->queue);
    stay->is_queued = true;
    stay->has_xqh = facts->has_xqh;
    list_append(&step->queue->stays, &stay->ticket.in_queue);
    earlier_note_stay(model, stay, facts);
    return stay;
}

void stays_put(struct model *model, struct step *step)
{
    const struct row_facts *facts = step->facts;
    const bool can_be_found = facts->slot != NO_SLOT_NUMBER && step->queue != &model->no_queue;
    struct stay *stay = NULL;

    if (can_be_found && step->outcome == OUTCOME_COMMITTED)
        stay = copies_find_original(model, step);
    if (stay) {
        step->outcome = OUTCOME_COMPACTION;
        stay->has_moved = true;
        /* The copy shows that the message is still here, but cannot settle an open get. */
        stay->is_unsure = stay->is_unsure && stay->get_pos;
        note_in_slot(model, stay);
    } else {
        stay = stay_begin(model, step, facts->pos);
    }
    if (can_be_found)
        stay_move(model, step, stay);
    else
        stay_doubt(stay, WHY_DAMAGE);
    step->stay = stay;
}

void stays_get(struct model *model, struct step *step)
{
    if (!step->queue || step->facts->slot == NO_SLOT_NUMBER)
        return;
    struct stay *stay = slots_find(model, step->queue, step->facts->slot);

    if (!earlier_corrects_message(model, step, &stay) && stay) {
        /* The get is of another message only if we missed both this stay's exit and a new put. */
        const struct unseen unseen = unseen_since(model, stay);

        if (unseen.puts && (unseen.bytes >= LSN_SMALLEST_RECORD + SMALLEST_PUT ||
                            exit_by_seen_record(model, stay) != WHY_NONE))
            stay_doubt(stay, model_blind_cause(model, stay->queue));
    }
    model->gets++;
    if (!stay) {
        joins_note_stray(model, step);
        return;
    }
    note_in_slot(model, stay);
    stay->was_gotten = true;
    stay->get_pos = step->facts->pos;
    stay->get = OUTCOME_NONE;
    step->stay = stay;
}

static int by_pos(const void *pos, const void *operation)
{
    return ORDER_OF(*(const uint64_t *)pos, ((const struct operation *)operation)->pos);
}

static bool was_put_by(const struct stay *stay, const struct transaction *txn)
{
    return txn->operations.count &&
           bsearch(&stay->put_pos, txn->operations.items, txn->operations.count,
                   sizeof(struct operation), by_pos);
}

/* The undo of a put frees its slot at once, though only the End record may show the rollback. */
void stays_undo(struct model *model, const struct step *step)
{
    struct stay *stay = slots_find(model, step->queue, step->facts->slot);

    if (stay && stay->get_pos == 0 && was_put_by(stay, step->txn))
        slots_remove(model, stay);
}

void stays_end_operation(struct model *model, const struct operation *operation,
                         enum outcome outcome, const struct transaction *txn)
{
    struct stay *stay = operation->stay;

    TELL(model, operation_ends, operation, outcome, txn);
    if (operation->is_get && outcome == OUTCOME_COMMITTED && operation->queue)
        joins_note_emptied(model, operation->queue, operation->slot);
    if (!stay)
        return;
    stay->open_operations--;
    if (operation->is_get && operation->pos != stay->get_pos) { /* a later get has taken over */
        end_if_done(model, stay);
        return;
    }
    *(operation->is_get ? &stay->get : &stay->put) = outcome;
    if (outcome == OUTCOME_UNKNOWN && stay->why == WHY_NONE)
        stay->why = txn ? txn->why : WHY_DAMAGE;
    if (outcome == (operation->is_get ? OUTCOME_COMMITTED : OUTCOME_ROLLEDBACK)) {
        leave(model, stay);
        return;
    }
    if (operation->is_get && outcome == OUTCOME_ROLLEDBACK)
        stay->get_pos = 0;
    /*
     * No one else could take the message while the transaction held it, so it is still there. That
     * does not follow after an undo record, which lets go of the message early.
     */
    if (txn && outcome != OUTCOME_UNKNOWN && !txn->has_unseen_record && !txn->has_undone &&
        stay->get_pos == 0)
        note_present(model, stay);
    end_if_done(model, stay);
}

void stays_purge(struct model *model, struct queue *queue)
{
    for (struct link *link = queue->stays.first, *next; link; link = next) {
        struct stay *stay = stay_at(model, link);

        next = stay->ticket.in_queue.next;
        if (stay->is_from_file)
            continue;
        if (stay->get_pos == 0)
            doubt_if_unseen(model, stay);
        stay->is_purged = stay->is_gone = true;
        leave(model, stay);
    }
}

/* A message from a file has no records. Its fate rests on whether the file says that it is live. */
void stays_add_from_file(struct model *model, struct step *step)
{
    const enum liveness live = step->facts->live;
    struct stay *stay = step->stay = stay_begin(model, step, 0);

    stay->is_from_file = true;
    stay->put = OUTCOME_COMMITTED;
    if (live == LIVE_UNKNOWN)
        stay_doubt(stay, WHY_FILE);
    TELL(model, step, step);
    if (live == LIVE_NO) {
        stay->get = OUTCOME_COMMITTED;
        stay->has_xqh = false; /* nothing shows that it was sent */
        leave(model, stay);
    }
}

/* Ends the stays that are on the queue when the log ends. `why` is as for model_finish. */
static void finish_queue(struct model *model, struct queue *queue, enum why why)
{
    while (queue->stays.first) {
        struct ticket *ticket = OWNER(queue->stays.first, struct ticket, in_queue);

        if (ticket->place && !model->watcher.stay_ends) { /* no one asks for its fate */
            list_remove(&queue->stays, &ticket->in_queue);
            free(ticket);
            continue;
        }
        struct stay *stay = stay_of(model, ticket);

        list_remove(&queue->stays, &stay->ticket.in_queue);
        if (!stay->is_from_file && fate_of(stay) == FATE_ON_QUEUE) {
            if (why != WHY_NONE)
                stay_doubt(stay, why);
            doubt_if_unseen(model, stay);
        }
        stay->is_queued = false;
        end_if_done(model, stay);
    }
}

void stays_finish(struct model *model, enum why why)
{
    hash_free(&model->by_slot);
    hash_free(&model->by_identity);
    LIST_EACH (queue, &model->queues.all, struct queue, link)
        finish_queue(model, queue, why);
    finish_queue(model, &model->no_queue, why);
}
