/*
 * Sorting goes in three rounds. Origins are traced back from the message, link by link. Copies are
 * then traced from the origins. Whatever is left is placed before or after the message, by pos
 * within one log and by time between logs. Throughout, `all[0]` is the message itself.
 */
#include "verdict/kin.h"

/* How soon a copy follows its original. */
#define COPY_DELAY SECOND

static uint64_t first_try_of(struct clues *clues, const struct ledger_entry *stay)
{
    struct backouts backouts;

    if (!stay->backouts_at)
        return 0;
    ledger_read_backouts(clues->ledger, stay, &backouts);
    return backouts.first[0].pos;
}

void kin_start(struct kin *kin, struct clues *clues, size_t index, const struct ledger_entry *stay)
{
    kin->clues = clues;
    kin->all.count = 0;
    *ARRAY_PUSH(kin->all) = (struct relative){.index = index,
                                              .stay = *stay,
                                              .clues = &clues->stays[index],
                                              .first_try = first_try_of(clues, stay),
                                              .kinship = KIN_ORIGIN};
}

struct bearers bearers_near(struct bearers all, size_t index)
{
    if (all.count <= (size_t)2 * KIN_EACH_WAY)
        return all;
    const size_t at = bearers_before(all, index), from = at - smaller(at, KIN_EACH_WAY);

    return (struct bearers){all.items + from, smaller(all.count, at + KIN_EACH_WAY) - from};
}

bool are_of_one_group(const struct stay_clues *a, const struct stay_clues *b)
{
    return a->group && a->group == b->group && a->payload != b->payload;
}

static bool kin_has(const struct kin *kin, size_t index)
{
    for (size_t i = 0; i < kin->all.count; i++)
        if (kin->all.items[i].index == index)
            return true;
    return false;
}

bool kin_add(struct kin *kin, struct bearers bearers)
{
    const struct bearers near = bearers_near(bearers, kin->all.items[0].index);
    size_t in_its_group = 0;

    for (size_t i = 0; i < near.count; i++) {
        const size_t index = near.items[i].index;
        const struct stay_clues *own = kin->all.items[0].clues, *clues = &kin->clues->stays[index];
        const bool is_in_its_group = are_of_one_group(own, clues) && own->queue == clues->queue;

        in_its_group += is_in_its_group || clues == own;
        if (is_in_its_group || kin_has(kin, index))
            continue;
        struct relative *relative = ARRAY_PUSH(kin->all);

        relative->index = index;
        relative->clues = clues;
        ledger_peek(kin->clues->ledger, index, &relative->stay);
        relative->first_try = first_try_of(kin->clues, &relative->stay);
    }
    return near.count == bearers.count || in_its_group == near.count;
}

static bool share_msgid(const struct relative *a, const struct relative *b)
{
    return !id_is_zero(own_msgid(&a->stay)) &&
           memcmp(own_msgid(&a->stay), own_msgid(&b->stay), ID_SIZE) == 0;
}

static bool share_payload(const struct relative *a, const struct relative *b)
{
    return a->clues->payload && a->clues->payload == b->clues->payload;
}

bool are_twins(const struct relative *a, const struct relative *b)
{
    return share_payload(a, b) && share_msgid(a, b);
}

/* Queues of one name on two queue managers count as one, as in a cluster. */
bool is_on_its_queue(const struct relative *message, const struct relative *other)
{
    const struct stay_clues *own = message->clues;

    if (message->stay.has_xqh)
        return other->stay.queue == message->stay.queue &&
               other->clues->destination == own->destination;
    return other->clues->queue == own->queue || other->clues->queue == own->destination;
}

bool is_on_its_route(const struct kin *kin, const struct relative *other)
{
    const struct relative *all = kin->all.items;

    for (size_t i = 1; i < kin->all.count; i++)
        if (all[i].kinship == KIN_ORIGIN && all[i].clues->queue == other->clues->queue &&
            all[i].clues->destination == other->clues->destination)
            return true;
    return false;
}

static bool are_in_one_log(const struct ledger_entry *a, const struct ledger_entry *b)
{
    return a->log == b->log && !a->is_from_file && !b->is_from_file;
}

bool unit_led_to(const struct ledger_entry *got, const struct ledger_entry *put)
{
    return entry_has_get(got) && got->get.txn == put->put.txn && are_in_one_log(got, put);
}

/* Where the put took effect. One that has not yet will do so after everything in the log. */
static uint64_t commit_pos(const struct ledger_entry *stay)
{
    return stay->fate == FATE_PUT_PENDING ? UINT64_MAX
           : stay->put.end_pos            ? stay->put.end_pos
                                          : stay->put.pos;
}

bool left_before(const struct ledger_entry *first, const struct ledger_entry *second)
{
    return are_in_one_log(first, second) && first->get.pos &&
           (first->get.pos < commit_pos(second) || unit_led_to(first, second));
}

bool follows_earlier_stay(const struct kin *kin, const struct relative *other)
{
    const struct relative *all = kin->all.items;

    for (size_t i = 1; i < kin->all.count; i++)
        if (all[i].kinship == KIN_ORIGIN && is_on_its_queue(all, &all[i]) &&
            (left_before(&all[i].stay, &other->stay) ||
             (all[i].stay.log != other->stay.log && other->index > all[i].index)))
            return true;
    return false;
}

bool was_tried_before(const struct relative *first, const struct relative *second)
{
    return are_in_one_log(&first->stay, &second->stay) && first->first_try &&
           first->first_try < commit_pos(&second->stay);
}

/* Whether `later` is certainly more than `margin` after `earlier`. */
static bool is_later_by(struct window later, struct window earlier, moment margin)
{
    return later.from != NO_MOMENT && earlier.until != NO_MOMENT &&
           later.from - earlier.until > margin;
}

/*
 * Whether `sent` went down a channel and became `arrived` in another log. Payloads are not
 * compared, since a channel may convert them. The two machines' clocks may differ enough to put the
 * arrival first.
 */
static bool was_sent_as(const struct relative *sent, const struct relative *arrived)
{
    if (sent->stay.fate != FATE_SENT || sent->stay.log == arrived->stay.log ||
        arrived->stay.is_from_file || !share_msgid(sent, arrived))
        return false;
    return sent->index < arrived->index ||
           (!arrived->stay.has_xqh && sent->clues->destination == arrived->clues->destination &&
            !is_later_by(sent->stay.put.time, arrived->stay.put.time, 60 * CLOCK_SKEW));
}

/*
 * Whether `other` is the step before `origin`, which is already known to have led to the message.
 */
static bool is_origin_of(const struct relative *other, const struct relative *origin)
{
    const struct ledger_entry *stay = &other->stay;

    if (!entry_was_taken(stay) && stay->fate != FATE_PURGED)
        return false;
    if (unit_led_to(stay, &origin->stay) || was_sent_as(other, origin))
        return true;
    return are_twins(other, origin) && stay->get.pos < origin->stay.put.pos &&
           are_in_one_log(stay, &origin->stay) &&
           (other->clues->is_dead_letter || is_on_its_queue(origin, other));
}

/*
 * Whether `other` is a copy of `origin` on another queue. It is if one unit of work put both.
 * Otherwise it must have the same payload, and be put within COPY_DELAY and while both were
 * waiting. A put between two stays of the message is no copy: it is more likely the work of the
 * application that got the first stay.
 */
static bool was_put_along_with(const struct kin *kin, const struct relative *other,
                               const struct relative *origin)
{
    const struct ledger_entry *a = &other->stay, *b = &origin->stay;

    if (!are_in_one_log(a, b) || is_on_its_queue(origin, other))
        return false;
    if (a->put.txn == b->put.txn)
        return true;
    if (a->put.pos < b->put.pos && follows_earlier_stay(kin, other))
        return false;
    return !origin->clues->is_dead_letter && share_payload(other, origin) && !left_before(a, b) &&
           !left_before(b, a) && !was_tried_before(origin, other) &&
           !other->clues->is_dead_letter && !is_later_by(a->put.time, b->put.time, COPY_DELAY) &&
           !is_later_by(b->put.time, a->put.time, COPY_DELAY);
}

/* Whether `other` came of a copy, or is that copy as a file shows it. */
static bool came_of_copy(const struct relative *other, const struct relative *copy)
{
    if (other->stay.is_from_file)
        return are_twins(other, copy) && other->clues->queue == copy->clues->queue;
    return unit_led_to(&copy->stay, &other->stay) || was_sent_as(copy, other);
}

/* Whether `other` earns `kinship`, KIN_ORIGIN or KIN_COPY, through the sorted relative `from`. */
static bool is_linked(const struct kin *kin, const struct relative *other,
                      const struct relative *from, enum kinship kinship)
{
    const struct relative *message = kin->all.items;

    if (kinship == KIN_ORIGIN)
        return is_origin_of(other, from) && !left_before(&message->stay, &other->stay);
    if (is_on_its_queue(message, other) || is_on_its_route(kin, other) ||
        unit_led_to(&message->stay, &other->stay))
        return false;
    return from->kinship == KIN_ORIGIN ? was_put_along_with(kin, other, from)
                                       : came_of_copy(other, from);
}

/* Gives `kinship` to each unsorted stay that is linked to a sorted one, until no more are. */
static void spread(struct kin *kin, enum kinship kinship)
{
    struct relative *all = kin->all.items;

    for (size_t i = 0; i < kin->all.count; i++)
        all[i].is_followed = false;
    for (size_t from = 0; from < kin->all.count;) {
        if (all[from].is_followed || all[from].kinship == KIN_UNSORTED) {
            from++;
            continue;
        }
        all[from].is_followed = true;
        for (size_t i = 1; i < kin->all.count; i++) {
            if (all[i].kinship != KIN_UNSORTED || !is_linked(kin, &all[i], &all[from], kinship))
                continue;
            all[i].kinship = kinship;
            /* What was sent once explains one arrival. */
            if (kinship == KIN_COPY && was_sent_as(&all[from], &all[i]))
                break;
        }
        from = 0;
    }
}

/* Whether the stay was put before an origin in its own log, and so before the message. */
static bool precedes_an_origin(const struct kin *kin, const struct ledger_entry *stay)
{
    for (size_t i = 1; i < kin->all.count; i++) {
        const struct relative *origin = &kin->all.items[i];

        if (origin->kinship == KIN_ORIGIN && are_in_one_log(stay, &origin->stay) &&
            commit_pos(stay) < origin->stay.get.pos)
            return true;
    }
    return false;
}

/*
 * For a message from a file: the stay from which it was saved to the file, if that is in the same
 * log as `logged`. Otherwise NULL.
 */
static const struct relative *saved_stay(const struct kin *kin, const struct relative *logged)
{
    const struct relative *message = kin->all.items;

    for (size_t i = kin->all.count - 1; i > 0; i--) {
        const struct relative *saved = &kin->all.items[i];

        if (are_in_one_log(&saved->stay, &logged->stay) && are_twins(message, saved) &&
            saved->clues->queue == message->clues->queue && entry_put_committed(&saved->stay))
            return saved;
    }
    return NULL;
}

/* For a message from a file, and a put in a log. */
static enum kinship order_of_logged(const struct kin *kin, const struct relative *other)
{
    const struct relative *message = kin->all.items, *saved = saved_stay(kin, other);

    if (saved)
        return commit_pos(&other->stay) > commit_pos(&saved->stay) ? KIN_AFTER : KIN_BEFORE;
    if (is_later_by(other->stay.put.time, message->stay.put.time, CLOCK_SKEW))
        return KIN_AFTER;
    return are_twins(message, other) && is_on_its_queue(message, other) ? KIN_UNSURE : KIN_BEFORE;
}

/* KIN_BEFORE, KIN_AFTER or KIN_UNSURE, for a relative that is neither an origin nor a copy. */
static enum kinship order_of(const struct kin *kin, const struct relative *other)
{
    const struct relative *message = kin->all.items;
    const struct ledger_entry *own = &message->stay, *stay = &other->stay;
    const bool was_got = entry_has_get(own);
    const struct window time = was_got ? own->get.time : own->put.time;

    if (are_in_one_log(own, stay))
        return (was_got ? left_before(own, stay) : commit_pos(stay) > commit_pos(own)) ? KIN_AFTER
                                                                                       : KIN_BEFORE;
    /* A file does not say when it was made, and a put time stays with a message that is moved. */
    if (stay->is_from_file)
        return own->is_from_file || stay->fate == FATE_CONSUMED ? KIN_BEFORE
               : was_got && are_twins(message, other)           ? KIN_AFTER
                                                                : KIN_UNSURE;
    if (own->is_from_file)
        return order_of_logged(kin, other);
    if (precedes_an_origin(kin, stay))
        return KIN_BEFORE;
    if (was_sent_as(message, other) || is_later_by(stay->put.time, time, -1))
        return KIN_AFTER;
    return is_later_by(time, stay->put.time, CLOCK_SKEW) ? KIN_BEFORE : KIN_UNSURE;
}

void kin_sort(struct kin *kin)
{
    struct relative *all = kin->all.items;

    /* A message from a file has the past of the stay that was saved. */
    for (size_t i = 1; all[0].stay.is_from_file && i < kin->all.count; i++)
        if (saved_stay(kin, &all[i]) == &all[i])
            all[i].kinship = KIN_ORIGIN;
    spread(kin, KIN_ORIGIN);
    spread(kin, KIN_COPY);
    for (size_t i = 1; i < kin->all.count; i++)
        if (all[i].kinship == KIN_UNSORTED)
            all[i].kinship = order_of(kin, &all[i]);
}

void kin_free(struct kin *kin)
{
    free(kin->all.items);
}
