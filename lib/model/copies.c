/*
 * To compact a queue, MQ moves messages to other slots and logs them again, as puts outside
 * syncpoint. These are compaction copies, and only their likeness to a waiting message tells them
 * from new puts.
 *
 * A put that is provably the same message moves that message's stay. A put that is only alike, a
 * look-alike, begins a stay of its own, and the waiting message is in doubt until a record shows it
 * in its slot again.
 */
#include "model/parts.h"

/* The puts that may be copies of the messages with one slots_identity. */
struct look_alikes {
    uint64_t last_pos, count;
};

enum likeness { UNLIKE, ALIKE, SAME };

/*
 * SAME needs an equal arrival time, or failing that a MsgId. Without either, an application could
 * have put the same bytes twice, so the two are only ALIKE.
 */
static enum likeness likeness_of(const struct stay *put, const struct stay *stay)
{
    if (put->queue != stay->queue || !span_equal(KEY_OF(put->ids), KEY_OF(stay->ids)) ||
        put->put_time != stay->put_time || put->length != stay->length ||
        put->record_size != stay->record_size ||
        (put->digest && stay->digest && put->digest != stay->digest))
        return UNLIKE;
    if (put->arrival != NO_MOMENT && stay->arrival != NO_MOMENT)
        return put->arrival == stay->arrival ? SAME : ALIKE;
    return id_is_zero(stay->ids.msgid) ? ALIKE : SAME;
}

/* The waiting message most like the put. Among equals, one that has not yet moved is preferred. */
static struct stay *find_likest(struct model *model, const struct stay *put, enum likeness *best)
{
    enum { TWINS_LOOKED_AT = 64 };
    struct hash_node *node = hash_first(&model->by_identity, slots_identity(put));
    struct stay *found = NULL;

    *best = UNLIKE;
    for (int i = 0; node && i < TWINS_LOOKED_AT; i++) {
        struct stay *stay = stay_of(model, OWNER(node, struct ticket, by_identity));
        enum likeness likeness = likeness_of(put, stay);

        if (likeness == ALIKE && stay->slot == put->slot) /* a copy goes to another slot */
            likeness = UNLIKE;
        if (likeness > *best ||
            (found && likeness == *best && found->has_moved >= stay->has_moved)) {
            found = stay;
            *best = likeness;
        }
        if (found && put->length == NO_BODY_LENGTH) /* no other can be more than alike */
            break;
        node = hash_next(&stay->ticket.by_identity);
    }
    return found;
}

static void note_look_alike(struct model *model, struct step *step, const struct stay *put)
{
    const uint64_t identity = slots_identity(put);
    struct look_alikes *puts = map_obtain(&model->look_alikes, KEY_OF(identity), sizeof *puts);

    puts->last_pos = step->facts->pos;
    puts->count++;
    step->slot_doubt = WHY_COPY;
}

/*
 * A put can be compared with a message only if the headers of both were read, or of neither and the
 * put is undamaged. Otherwise the put could be a copy of that message, which is then in doubt.
 */
static void doubt_the_incomparable(struct step *step)
{
    const struct row_facts *facts = step->facts;
    struct queue *queue = step->queue;

    if (facts->length != NO_BODY_LENGTH && queue->unreadable) {
        queue->possible_copy = facts->pos;
        step->slot_doubt = WHY_DAMAGE;
    } else if (facts->length == NO_BODY_LENGTH &&
               (queue->readable || (facts->is_damaged && queue->unreadable))) {
        step->slot_doubt = facts->is_damaged ? WHY_DAMAGE : WHY_COPY;
        unseen_add(&queue->blind, 1, facts->pos, step->slot_doubt);
    }
}

struct stay *copies_find_original(struct model *model, struct step *step)
{
    struct stay put = {.slot = step->facts->slot};
    enum likeness likeness;

    stay_describe(&put, step);
    struct stay *likest = find_likest(model, &put, &likeness);
    struct stay *original = likeness == SAME ? likest : NULL;

    if (likeness == ALIKE && map_find(&model->hindsight.copies, KEY_OF(step->facts->pos)))
        return likest;
    earlier_corrects_original(model, step, &original);
    if (!original && likeness == ALIKE)
        note_look_alike(model, step, &put);
    if (!original)
        doubt_the_incomparable(step);
    return original;
}

/* The puts that look like the stay's message, if any has come since the message was last seen. */
static const struct look_alikes *look_alikes_of(const struct model *model, const struct stay *stay)
{
    if (map_count(&model->look_alikes) == 0)
        return NULL;
    const uint64_t identity = slots_identity(stay);
    const struct look_alikes *puts = map_find(&model->look_alikes, KEY_OF(identity));

    return puts && puts->last_pos > stay->seen_pos ? puts : NULL;
}

enum why copies_doubt(const struct model *model, const struct stay *stay)
{
    if (stay->length == NO_BODY_LENGTH && stay->queue->possible_copy > stay->seen_pos)
        return WHY_DAMAGE;
    return stay->may_be_copied || look_alikes_of(model, stay) ? WHY_COPY : WHY_NONE;
}

/*
 * The message has left its slot with no get, so MQ moved it. If just one put looks like it, that
 * put is the copy, and a second run will treat it so.
 */
bool copies_note_slot_reused(struct model *model, const struct stay *stay)
{
    const struct look_alikes *puts = look_alikes_of(model, stay);

    if (!puts || puts->count > 1 || stay->length == NO_BODY_LENGTH || stay->may_be_copied)
        return false;
    map_obtain(&model->hindsight.copies, KEY_OF(puts->last_pos), 0);
    model->hindsight.matters = true;
    return true;
}
