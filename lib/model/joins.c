/*
 * A join is the match of a get with its put, by queue and slot. This file judges whether joins can
 * be trusted, that is, whether what we read as MapIndex does show which message a get took.
 *
 * A log that is read rightly never has either of two signs: a put that finds its slot taken (it
 * displaces a message), and a get of a slot that an earlier get has emptied (an impossible get).
 * Other gets do find their slots empty (stray gets) in any dump that starts in mid-traffic, so
 * those are no sign by themselves.
 */
#include "model/parts.h"

enum { MOST_SLOTS = 1 << 24 };

void joins_note_displaced(struct model *model, struct queue *queue)
{
    model->contradicted += queue->displaced++ == 0 && queue->has_impossible_get;
}

/*
 * The queue's `emptied`. It starts afresh after unseen log, which may have filled any slot again.
 */
static struct buf *emptied_slots(const struct model *model, struct queue *queue)
{
    const uint64_t unseen_puts = model_unseen(model, queue).puts;

    if (queue->emptied_since != unseen_puts)
        buf_clear(&queue->emptied);
    queue->emptied_since = unseen_puts;
    return &queue->emptied;
}

void joins_note_emptied(const struct model *model, struct queue *queue, uint32_t slot)
{
    if (slot >= MOST_SLOTS)
        return;
    struct buf *bits = emptied_slots(model, queue);

    if (bits->len <= slot / 8)
        buf_add_repeated(bits, '\0', slot / 8 + 1 - bits->len);
    bits->ptr[slot / 8] = (char)(bits->ptr[slot / 8] | 1 << slot % 8);
}

void joins_note_stray(struct model *model, struct step *step)
{
    struct queue *queue = step->queue;
    const struct span bits = buf_span(emptied_slots(model, queue));
    const uint32_t slot = step->facts->slot;
    const bool was_emptied = slot / 8 < bits.len && (span_byte(bits, slot / 8) >> slot % 8 & 1);

    queue->stray_gets++;
    /* Unless its put was missed, the message has been there since before the log's start. */
    if (!was_emptied && !queue->displaced && model_unseen(model, queue).puts == 0)
        unseen_note_survivor(model, queue, 0);
    if (!was_emptied)
        return;
    unseen_blame_jump(model, step, 0);
    model->contradicted += !queue->has_impossible_get && queue->displaced;
    queue->has_impossible_get = true;
}

/*
 * A queue that shows both signs is contradicted. One such queue casts doubt on every queue with a
 * displaced message or a stray get, and two cast doubt on all.
 */
bool model_joins_fail(const struct model *model, const struct queue *queue)
{
    enum { OFTEN = 3 };

    if (model->has_broken_joins || model->contradicted > 1)
        return true;
    if (!queue)
        return false;
    if (model->contradicted && (queue->displaced || queue->stray_gets))
        return true;
    return queue->has_broken_joins || (queue->displaced && queue->stray_gets) ||
           (queue->displaced >= OFTEN && model->gets);
}

void model_warn_of_joins(const struct model *model)
{
    LIST_EACH (queue, &model->queues.all, struct queue, link)
        if (queue->displaced && model_joins_fail(model, queue))
            notify_symptom(&why_texts[WHY_JOINS], SEVERITY_WARNING, NULL, "on %.*s, %s",
                           SPAN_ARG(queue_label(queue)), why_texts[WHY_JOINS].cause);
}
