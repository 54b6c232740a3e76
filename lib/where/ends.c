#include "where/ends.h"

#include "ledger/stay_table.h"

struct end_search {
    const struct stories *stories;
    struct query *query;
    struct story_ends *ends;
    struct ledger_entry subject; /* without its note */
    uint64_t publication;        /* the subject's */
    struct map end_of;           /* for each stay that has been passed, the stay that it led to */
    struct map latest; /* for each queue, the latest stay of the message there; see stand_in */
};

static bool shares_msgid(const struct end_search *search, const struct ledger_entry *stay)
{
    return !id_is_zero(own_msgid(stay)) &&
           memcmp(own_msgid(stay), own_msgid(&search->subject), ID_SIZE) == 0 &&
           stay->is_expiry_report == search->subject.is_expiry_report;
}

/* Whether the stay is of the subject's message: it has that MsgId, and no other payload. */
static bool is_twin(const struct end_search *search, size_t index)
{
    const struct stay_clues *clues = search->query->judge.clues.stays;
    const uint64_t own = clues[search->stories->subject].payload, other = clues[index].payload;
    struct ledger_entry stay;

    ledger_peek(&search->query->ledger, index, &stay);
    return index == search->stories->subject ||
           (shares_msgid(search, &stay) && (!own || !other || own == other));
}

/* A stay in a log takes the place of any other. One in a file counts only if it is the first. */
static void note_latest(struct end_search *search)
{
    struct ledger_entry stay;

    for (size_t i = 0; i < search->stories->stays.count; i++) {
        const size_t index = search->stories->stays.items[i];

        ledger_peek(&search->query->ledger, index, &stay);
        const struct span queue = queue_label(stay.queue);

        if (is_twin(search, index) && stay.fate != FATE_PUT_ROLLEDBACK &&
            !(stay.is_from_file && map_find(&search->latest, queue)))
            *(size_t *)map_obtain(&search->latest, queue, sizeof index) = index;
    }
}

/*
 * A file of messages may only show again a stay that a log, or another file, has on the same queue.
 * Returns that stay, or else `index`.
 */
static size_t stand_in(const struct end_search *search, size_t index)
{
    struct ledger_entry stay, other;

    ledger_peek(&search->query->ledger, index, &stay);
    const size_t *latest = map_find(&search->latest, queue_label(stay.queue));

    if (!stay.is_from_file || !latest || !is_twin(search, index))
        return index;
    ledger_peek(&search->query->ledger, *latest, &other);
    return other.log != stay.log ? *latest : index;
}

/* Whether the message of `stay` went on as `next`, which its aftermath names. */
static bool went_on(const struct ledger_entry *stay, enum onward onward,
                    const struct ledger_entry *next)
{
    /* The sender's dump may end before the message leaves. */
    if (onward == ONWARD_XQH && stay->fate == FATE_ON_QUEUE && !stay->is_from_file)
        return stay->log->last_time != NO_MOMENT && next->put.time.from != NO_MOMENT &&
               stay->log->last_time - CLOCK_SKEW <= next->put.time.from;
    if (!entry_was_taken(stay))
        return false;
    return onward == ONWARD_MSGID || onward == ONWARD_XQH ||
           (onward == ONWARD_TXN && !id_is_zero(own_msgid(stay)) &&
            memcmp(own_msgid(stay), own_msgid(next), ID_SIZE) == 0);
}

static void note_rollbacks(struct end_search *search, size_t index, const struct ledger_entry *stay)
{
    struct story_ends *ends = search->ends;
    struct ledger_entry earlier = {0};

    if (ends->last_tried != NOT_FOUND)
        ledger_peek(&search->query->ledger, ends->last_tried, &earlier);
    ends->rollbacks = stay->backouts + (earlier.queue == stay->queue ? ends->rollbacks : 0);
    ends->last_tried = index;
}

/* A unit of work that puts back what it got has not consumed it, and nor has a dead letter's
 * handler. */
static bool was_sent_again(const struct end_search *search, size_t index,
                           const struct ledger_entry *stay, size_t next_index,
                           const struct ledger_entry *next)
{
    const struct stay_clues *clues = search->query->judge.clues.stays;

    return stay->fate == FATE_CONSUMED && !unit_led_to(stay, next) &&
           !clues[index].is_dead_letter && !clues[next_index].is_dead_letter &&
           clues[index].queue == clues[next_index].destination;
}

/*
 * Follows a message from a stay to its last, and returns that. `*is_new` is false if an earlier
 * call ended there too. What happened on the way is noted only if the message `is_own`.
 */
static size_t travel(struct end_search *search, size_t index, bool is_own, bool *is_new)
{
    struct query *query = search->query;
    ARRAY(size_t *) passed = {0};
    struct ledger_entry stay, next;
    const size_t *known;

    while (!(known = map_find(&search->end_of, KEY_OF(index)))) {
        size_t *end = *ARRAY_PUSH(passed) = map_add(&search->end_of, KEY_OF(index), sizeof *end);

        *end = NOT_FOUND;
        ledger_read(&query->ledger, index, &stay);
        const struct aftermath aftermath = judge_stay(&query->judge, index, &stay);

        if (is_own && stay.backouts)
            note_rollbacks(search, index, &stay);
        search->ends->was_answered |= is_own && (aftermath.holds & HOLD_BIT(HOLD_ANSWERED));
        if (aftermath.onward == ONWARD_NONE)
            break;
        const size_t onward = stand_in(search, aftermath.onward_index);
        const size_t *ahead = map_find(&search->end_of, KEY_OF(onward));

        ledger_peek(&query->ledger, onward, &next);
        /* A stay whose end is not yet known lies on this way, which would go round in a circle. */
        if (!went_on(&stay, aftermath.onward, &next) || (ahead && *ahead == NOT_FOUND))
            break;
        if (is_own && was_sent_again(search, index, &stay, onward, &next))
            search->ends->consumed_once = index;
        index = onward;
    }
    const size_t last = known ? *known : index;

    for (size_t i = 0; i < passed.count; i++)
        *passed.items[i] = last;
    free(passed.items);
    *is_new = !known;
    return last;
}

static bool is_asked_for(const struct end_search *search, size_t index)
{
    return search->query->choices[index].is_chosen && search->query->choices[index].is_asked_for;
}

static void find_own(struct end_search *search)
{
    const struct stories *stories = search->stories;
    struct story_ends *ends = search->ends;
    struct ledger_entry stay;
    bool is_new;

    for (size_t i = 0; i < stories->stays.count; i++) {
        const size_t index = stories->stays.items[i];
        const bool is_same = is_twin(search, index);

        ledger_peek(&search->query->ledger, index, &stay);
        if (is_same && stay.fate == FATE_PUT_ROLLEDBACK) {
            ends->undone_put = index;
        } else if (is_same ? stand_in(search, index) == index
                           : shares_msgid(search, &stay) && is_asked_for(search, index)) {
            const size_t last = travel(search, index, true, &is_new);

            if (is_new)
                *ARRAY_PUSH(ends->own) = last;
            ends->are_of_one_message &= is_same || !is_new;
        }
    }
}

static void put_subject_first(struct end_search *search)
{
    stay_list *own = &search->ends->own;
    const size_t subject = stand_in(search, search->stories->subject);
    const size_t *last = map_find(&search->end_of, KEY_OF(subject));

    for (size_t i = 1; last && i < own->count; i++) {
        if (own->items[i] == *last) {
            memmove(own->items + 1, own->items, i * sizeof *own->items);
            own->items[0] = *last;
            return;
        }
    }
}

static void find_sequel(struct end_search *search)
{
    const size_t index = search->ends->own.items[0];
    struct ledger_entry stay;
    bool is_new;

    ledger_read(&search->query->ledger, index, &stay);
    const struct aftermath aftermath = judge_stay(&search->query->judge, index, &stay);

    if (aftermath.onward >= ONWARD_REPLY)
        search->ends->sequel = travel(search, aftermath.onward_index, false, &is_new);
}

/*
 * Of the rest, a message needs attention if it is a dead letter, or if it has not left its queue
 * and either has the subject's MsgId or was asked for itself.
 */
static void find_rest(struct end_search *search)
{
    struct ledger *ledger = &search->query->ledger;
    const struct stay_clues *clues = search->query->judge.clues.stays;
    struct ledger_entry stay;
    bool is_new;

    for (size_t i = 0; i < search->stories->stays.count; i++) {
        const size_t index = search->stories->stays.items[i];

        ledger_read(ledger, index, &stay);
        if (stay.fate == FATE_PUT_ROLLEDBACK || stay.is_expiry_report ||
            stand_in(search, index) != index)
            continue;
        const bool is_sibling =
            search->publication != NO_HASH && hash_of_publication(&stay) == search->publication;
        const bool is_near = shares_msgid(search, &stay) || is_asked_for(search, index);
        const size_t last = travel(search, index, false, &is_new);

        ledger_peek(ledger, last, &stay);
        if (is_new && is_sibling)
            *ARRAY_PUSH(search->ends->siblings) = last;
        else if (is_new && (clues[last].is_dead_letter || (is_near && !entry_was_taken(&stay))))
            *ARRAY_PUSH(search->ends->others) = last;
    }
}

void story_ends_find(struct story_ends *ends, const struct stories *stories)
{
    struct end_search search = {.stories = stories, .query = stories->query, .ends = ends};

    *ends = (struct story_ends){.are_of_one_message = true,
                                .sequel = NOT_FOUND,
                                .undone_put = NOT_FOUND,
                                .consumed_once = NOT_FOUND,
                                .last_tried = NOT_FOUND};
    ledger_read(&search.query->ledger, stories->subject, &search.subject);
    search.publication = hash_of_publication(&search.subject);
    note_latest(&search);
    find_own(&search);
    if (ends->own.count == 0) {
        *ARRAY_PUSH(ends->own) = ends->undone_put;
        ends->undone_put = NOT_FOUND;
    }
    put_subject_first(&search);
    find_sequel(&search);
    find_rest(&search);
    map_free(&search.end_of);
    map_free(&search.latest);
}

void story_ends_free(struct story_ends *ends)
{
    free(ends->own.items);
    free(ends->siblings.items);
    free(ends->others.items);
}
