#include "route/order.h"

#include "base/map.h"
#include "route/junction.h"

/* The passes below go from the weakest evidence to the strongest, each overruling the last. */

struct order_step {
    struct activity activity;
    int64_t major, minor; /* what the next sort goes by */
    size_t rank;          /* the place before that sort, which breaks ties */
    bool is_claimed;
    struct order_step *trailer; /* a step without junctions, to come straight after this one */
};

/* One junction: the steps that take a message from it, earliest first, and its unpaired exits. */
struct meeting {
    ARRAY(struct order_step *) entering;
    size_t next, exits_left;
    bool has_exits;
};

struct pairing {
    struct map meetings;
    ARRAY(struct order_step *) stack;
    int64_t placed;
};

static int compare_steps(const void *left, const void *right)
{
    const struct order_step *a = left, *b = right;

    if (a->major != b->major)
        return ORDER_OF(a->major, b->major);
    return a->minor != b->minor ? ORDER_OF(a->minor, b->minor) : ORDER_OF(a->rank, b->rank);
}

static void sort_steps(struct order_step *steps, size_t count)
{
    for (size_t i = 0; i < count; i++)
        steps[i].rank = i;
    qsort(steps, count, sizeof *steps, compare_steps);
    for (size_t i = 0; i < count; i++)
        steps[i].major = steps[i].minor = 0;
}

static bool is_one_printed_run(const struct order_step *steps, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!steps[i].activity.seen.is_in_order ||
            steps[i].activity.seen.witness != steps[0].activity.seen.witness)
            return false;
    return true;
}

static void order_by_time(struct order_step *steps, size_t count, bool is_printed)
{
    for (size_t i = 0; i < count; i++) {
        const struct activity *activity = &steps[i].activity;
        const struct route_operation *first = activity->operations.items;

        steps[i].major = is_printed ? (int64_t)activity->seen.index : first->date;
        steps[i].minor = first->clock;
    }
    sort_steps(steps, count);
}

static struct meeting *meeting_at(struct pairing *pairing, const struct junction *junction,
                                  size_t key)
{
    return map_obtain(&pairing->meetings, KEY_OF(junction->keys[key]), sizeof(struct meeting));
}

/* Returns whether the step has any junction. */
static bool register_step(struct pairing *pairing, struct order_step *step)
{
    const struct junction entrance = junction_into(&step->activity);
    size_t keys = entrance.count;

    for (size_t key = 0; key < entrance.count; key++) {
        struct meeting *meeting = meeting_at(pairing, &entrance, key);

        *ARRAY_PUSH(meeting->entering) = step;
    }
    for (size_t i = 0; i < step->activity.operations.count; i++) {
        const struct junction exit = junction_out_of(&step->activity.operations.items[i]);

        keys += exit.count;
        for (size_t key = 0; key < exit.count; key++) {
            struct meeting *meeting = meeting_at(pairing, &exit, key);

            meeting->exits_left++;
            meeting->has_exits = true;
        }
    }
    return keys > 0;
}

/* A step with no junction, such as a Transform, follows the previous step on its queue manager. */
static void register_steps(struct pairing *pairing, struct order_step *steps, size_t count)
{
    struct map latest = {0};

    for (size_t i = 0; i < count; i++) {
        const struct span qmgr = steps[i].activity.operations.items[0].qmgr;
        struct order_step **before =
            map_obtain(&latest, KEY_OF(qmgr.ptr), sizeof(struct order_step *));

        if (!register_step(pairing, &steps[i]) && *before) {
            (*before)->trailer = &steps[i];
            steps[i].is_claimed = steps[i].activity.is_placed_by_time = true;
        }
        *before = &steps[i];
    }
    map_free(&latest);
}

static void claim(struct pairing *pairing, struct order_step *step)
{
    step->is_claimed = true;
    *ARRAY_PUSH(pairing->stack) = step;
}

/*
 * Pairs an exit with the next step that takes the message from the junction, and with any before it
 * that only browse. The last exit gets all the steps that are left.
 */
static bool claim_at(struct pairing *pairing, struct meeting *meeting)
{
    bool found = false;

    while (meeting->next < meeting->entering.count) {
        struct order_step *step = meeting->entering.items[meeting->next++];

        if (step->is_claimed)
            continue;
        claim(pairing, step);
        found = true;
        const bool browses = step->activity.operations.count == 1 &&
                             step->activity.operations.items[0].kind == OPERATION_BROWSE;

        if (meeting->exits_left > 0 && !browses)
            break;
    }
    return found;
}

static void claim_followers(struct pairing *pairing, const struct activity *activity)
{
    const size_t bottom = pairing->stack.count;

    for (size_t i = 0; i < activity->operations.count; i++) {
        const struct junction exit = junction_out_of(&activity->operations.items[i]);
        bool found = false;

        for (size_t key = 0; key < exit.count; key++) {
            struct meeting *meeting = meeting_at(pairing, &exit, key);

            meeting->exits_left--;
            found = found || claim_at(pairing, meeting);
        }
    }
    /* Reverse the new entries, so that the step claimed first is popped first. */
    for (size_t low = bottom, high = pairing->stack.count; low + 1 < high; low++, high--) {
        struct order_step *swapped = pairing->stack.items[low];

        pairing->stack.items[low] = pairing->stack.items[high - 1];
        pairing->stack.items[high - 1] = swapped;
    }
}

/* Places a step and all that follows from it, one branch at a time. */
static void follow(struct pairing *pairing, struct order_step *start)
{
    start->activity.is_placed_by_time = pairing->placed > 0;
    claim(pairing, start);
    while (pairing->stack.count) {
        struct order_step *step = pairing->stack.items[--pairing->stack.count];

        claim_followers(pairing, &step->activity);
        for (; step; step = step->trailer)
            step->major = pairing->placed++;
    }
}

static bool follows_another(struct pairing *pairing, const struct order_step *step)
{
    const struct junction entrance = junction_into(&step->activity);

    for (size_t key = 0; key < entrance.count; key++)
        if (meeting_at(pairing, &entrance, key)->has_exits)
            return true;
    return false;
}

static void order_by_junctions(struct order_step *steps, size_t count)
{
    struct pairing pairing = {0};

    register_steps(&pairing, steps, count);
    for (size_t i = 0; i < count && pairing.placed == 0; i++)
        if (operation_is_put(steps[i].activity.operations.items))
            follow(&pairing, &steps[i]);
    for (size_t i = 0; i < count; i++)
        if (!steps[i].is_claimed && !follows_another(&pairing, &steps[i]))
            follow(&pairing, &steps[i]);
    /* Steps that are still unclaimed form a cycle, which has no start to follow. */
    for (size_t i = 0; i < count; i++)
        if (!steps[i].is_claimed)
            follow(&pairing, &steps[i]);
    MAP_EACH (meeting, &pairing.meetings, struct meeting)
        free(meeting->entering.items);
    map_free(&pairing.meetings);
    free(pairing.stack.items);
    sort_steps(steps, count);
}

/* In the next two passes, an activity that lacks the number stays after its current predecessor. */
static void order_as_stored(struct order_step *steps, size_t count)
{
    int64_t place = -1;

    for (size_t i = 0; i < count; i++) {
        if (steps[i].activity.stored_at != NOT_FOUND) {
            place = (int64_t)steps[i].activity.stored_at;
            steps[i].activity.is_placed_by_time = false;
        }
        steps[i].major = place;
    }
    sort_steps(steps, count);
}

static void order_by_counter(struct order_step *steps, size_t count)
{
    int32_t counter = NOT_COUNTED;

    for (size_t i = 0; i < count; i++) {
        if (steps[i].activity.counters.recorded != NOT_COUNTED) {
            counter = steps[i].activity.counters.recorded;
            steps[i].activity.is_placed_by_time = false;
        }
        steps[i].major = counter;
    }
    sort_steps(steps, count);
}

void order_activities(struct activity *activities, size_t count)
{
    struct order_step *steps = memory_zeroed(count, sizeof *steps);

    for (size_t i = 0; i < count; i++)
        steps[i].activity = activities[i];
    const bool is_printed = is_one_printed_run(steps, count);

    order_by_time(steps, count, is_printed);
    order_by_junctions(steps, count);
    order_as_stored(steps, count);
    order_by_counter(steps, count);
    for (size_t i = 0; i < count; i++) {
        activities[i] = steps[i].activity;
        activities[i].is_placed_by_time &= !is_printed;
    }
    free(steps);
}
