/*
 * Keeps memory small when queues are deep, by parking the oldest stays: writing them to a spool in
 * TMPDIR. A parked stay leaves only a ticket in memory. The ticket stands in for the stay in its
 * queue's list and in the indexes, and stay_of fetches the stay back when it is wanted.
 */
#include "model/parts.h"

/*
 * Stays are parked once they and the tickets take more than USUAL_LIMIT bytes. NEVER_PARKED of them
 * remain in memory even then, so that traffic on shallow queues is not slowed.
 */
enum { USUAL_LIMIT = 32 * MIB, NEVER_PARKED = 4096 };

/* What is written of a stay: all that follows its ticket, and then its view. */
enum { STAY_BODY = sizeof(struct stay) - sizeof(struct ticket) };

static size_t record_size(const struct model *model)
{
    return STAY_BODY + model->watcher.view_size;
}

struct stay *parking_new_stay(struct model *model)
{
    struct stay *stay = memory_resize(NULL, sizeof *stay);

    *stay = (struct stay){0};
    list_append(&model->parking.present, &stay->in_memory);
    model->parking.present_count++;
    return stay;
}

void parking_free_stay(struct model *model, struct stay *stay)
{
    list_remove(&model->parking.present, &stay->in_memory);
    model->parking.present_count--;
    free(stay);
}

/* Makes the queue's list and the indexes point at ticket `to` in place of `from`. */
static void hand_over(struct model *model, const struct stay *stay, struct ticket *from,
                      struct ticket *to)
{
    list_replace(&stay->queue->stays, &from->in_queue, &to->in_queue);
    if (model->by_slot.size) /* the indexes are dropped when the log ends */
        slots_hand_over(stay, from, to);
    earlier_hand_over(model, stay, to);
}

static void park(struct model *model, struct stay *stay)
{
    struct parking *parking = &model->parking;
    struct ticket *ticket = memory_zeroed(1, sizeof *ticket);
    const size_t size = record_size(model), view_size = model->watcher.view_size;
    char *record = memset(buf_room(&parking->record, size), 0, size);

    memcpy(record, (char *)stay + sizeof *ticket, STAY_BODY);
    if (view_size && stay->view) {
        memcpy(record + STAY_BODY, stay->view, view_size);
        free(stay->view);
    }
    if (parking->vacant.count) {
        ticket->place = parking->vacant.items[--parking->vacant.count];
        spool_write(&parking->spool, (uint64_t)(ticket->place - 1) * size, span_at(record, size));
    } else {
        spool_add(&parking->spool, span_at(record, size));
        ticket->place = (size_t)(parking->spool.end / size);
    }
    hand_over(model, stay, &stay->ticket, ticket);
    parking_free_stay(model, stay);
    parking->parked_count++;
}

struct stay *parking_fetch(struct model *model, struct ticket *ticket)
{
    struct parking *parking = &model->parking;
    struct stay *stay = parking_new_stay(model);
    const struct link in_memory = stay->in_memory;
    const size_t size = record_size(model), view_size = model->watcher.view_size;
    char *record = buf_room(&parking->record, size);

    spool_read(&parking->spool, (uint64_t)(ticket->place - 1) * size, record, size);
    memcpy((char *)stay + sizeof *ticket, record, STAY_BODY);
    stay->in_memory = in_memory;
    if (view_size && stay->view)
        stay->view = memcpy(memory_resize(NULL, view_size), record + STAY_BODY, view_size);
    if (model->now) /* once the log has ended, no more are parked */
        *ARRAY_PUSH(parking->vacant) = ticket->place;
    hand_over(model, stay, ticket, &stay->ticket);
    free(ticket);
    parking->parked_count--;
    return stay;
}

static bool is_crowded(const struct model *model)
{
    const struct parking *parking = &model->parking;

    return parking->present_count > NEVER_PARKED &&
           parking->present_count * (sizeof(struct stay) + model->watcher.view_size) +
                   parking->parked_count * sizeof(struct ticket) >
               USUAL_LIMIT;
}

void parking_make_room(struct model *model)
{
    struct parking *parking = &model->parking;

    while (parking->is_eager ? parking->present_count > 0 : is_crowded(model)) {
        struct stay *oldest = OWNER(parking->present.first, struct stay, in_memory);

        /* A transaction points at this stay, so it cannot move. It goes to the back of the line. */
        if (oldest->open_operations) {
            list_remove(&parking->present, &oldest->in_memory);
            list_append(&parking->present, &oldest->in_memory);
            return;
        }
        park(model, oldest);
    }
}

void parking_free(struct parking *parking)
{
    spool_free(&parking->spool);
    free(parking->vacant.items);
    buf_free(&parking->record);
}
