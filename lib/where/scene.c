/* Chooses what the picture shows. where/scene_layout.c says where. */
#include "where/scene.h"

#include <inttypes.h>

#include "ledger/expiry.h"
#include "ledger/stay_table.h"
#include "where/answer.h"
#include "where/prose.h"
#include "where/question.h"

#define GROUP_HEADING "Queue manager "

/* The buffers become the lane's, or are freed. */
static size_t lane_for(struct scene *scene, struct buf qmgr, struct buf queue)
{
    for (size_t i = 0; i < scene->lanes.count; i++) {
        const struct lane *lane = &scene->lanes.items[i];

        if (span_equal(buf_span(&lane->qmgr), buf_span(&qmgr)) &&
            span_equal(buf_span(&lane->queue), buf_span(&queue))) {
            buf_free(&qmgr);
            buf_free(&queue);
            return i;
        }
    }
    *ARRAY_PUSH(scene->lanes) = (struct lane){.qmgr = qmgr, .queue = queue};
    return scene->lanes.count - 1;
}

static size_t lane_of_stay(struct scene *scene, const struct ledger_entry *stay)
{
    struct buf qmgr = {0}, queue = {0};

    say_name(&qmgr, GROUP_HEADING, stay->qmgr, "");
    if (qmgr.len == 0)
        buf_printf(&qmgr, "Log %zu, whose queue manager is not named", stay->log->number + 1);
    say_name(&queue, "",
             queue_label(stay->queue).len ? queue_label(stay->queue) : SPAN("(no name)"), "");
    return lane_for(scene, qmgr, queue);
}

static moment time_of(const struct stay_event *event)
{
    return event->time.from != NO_MOMENT ? event->time.from : event->time.until;
}

static void describe(struct bar *bar, struct query *query, const struct ledger_entry *stay)
{
    static const struct {
        const char *words;
        enum bar_kind kind;
    } fates[FATE_COUNT] = {
        [FATE_CONSUMED] = {"consumed", BAR_PASSED},
        [FATE_SENT] = {"sent", BAR_PASSED},
        [FATE_ON_QUEUE] = {"still waiting", BAR_WAITING},
        [FATE_GET_PENDING] = {"locked by a get that has not committed", BAR_WAITING},
        [FATE_PUT_PENDING] = {"its put has not committed", BAR_WAITING},
        [FATE_PUT_ROLLEDBACK] = {"its put was rolled back", BAR_FAILED},
        [FATE_PURGED] = {"purged", BAR_FAILED},
        [FATE_EXPIRED] = {"expired, and discarded", BAR_FAILED},
        [FATE_UNKNOWN] = {"fate unknown", BAR_IN_DOUBT}};
    const bool is_dead_letter = stay_noted(stay, ATTR_DLH_REASON).len > 0;
    const struct channel_name channel = stay_channel(stay);
    const bool has_left = entry_was_taken(stay) || stay->fate == FATE_PURGED;
    const bool has_moved = stay->fate == FATE_CONSUMED && bar->aftermath.onward == ONWARD_MSGID;
    struct buf *label = &bar->label;

    bar->kind = fates[stay->fate].kind;
    if (bar->kind == BAR_WAITING && (is_dead_letter || expiry_has_passed(stay)))
        bar->kind = BAR_FAILED;
    buf_add_string(label, expiry_has_passed(stay) ? "out of time, " : "");
    buf_add_string(label, stay->is_expiry_report ? "expiry report, " : "");
    buf_add_string(label, is_dead_letter ? "dead letter, " : "");
    if (stay->backouts)
        buf_printf(label, "%" PRIu64 " rollback%s, ", stay->backouts, plural(stay->backouts));
    buf_add_string(label, has_moved ? "moved" : fates[stay->fate].words);
    if (stay->fate == FATE_CONSUMED && !bar->aftermath.onward && expiry_is_possible(stay) &&
        !getters_of_stay(&query->getters, stay))
        buf_add_string(label, " or expired");
    if (stay->fate == FATE_SENT)
        say_name(label, " by ", span_of(channel.text), "");
    if (bar->from == NO_MOMENT || bar->to < bar->from || (!has_left && stay->fate != FATE_ON_QUEUE))
        return;
    if (!window_is_exact(stay->put.time) || (has_left && !window_is_exact(stay->get.time))) {
        buf_add_string(label, " (times estimated)");
    } else if (bar->to > bar->from) {
        buf_add_string(label, " after ");
        say_duration(label, bar->to - bar->from);
    }
    const struct span getter = getters_only_one(&query->getters, stay);

    say_name(label, ", by ", span_first(getter, span_find(getter, SPAN(" as user "))), "");
}

static void set_times(struct bar *bar, struct ledger *ledger, const struct ledger_entry *stay)
{
    struct backouts backouts;

    bar->from = time_of(&stay->put);
    bar->to = stay->is_from_file                                   ? NO_MOMENT
              : stay->fate == FATE_PUT_ROLLEDBACK                  ? bar->from
              : entry_was_taken(stay) || stay->fate == FATE_PURGED ? time_of(&stay->get)
                                                                   : stay->log->last_time;
    ledger_read_backouts(ledger, stay, &backouts);
    for (size_t i = 0; i <= BACKOUTS_KEPT; i++)
        bar->rollbacks[i] = i >= stay->backouts
                                ? NO_MOMENT
                                : time_of(i < BACKOUTS_KEPT ? &backouts.first[i] : &backouts.last);
}

/* Where a message was sent to, if no log shows it there. */
static void add_missing_leg(struct scene *scene, const struct sent_arrival *arrival)
{
    const struct bar *sent = &scene->bars.items[scene->bars.count - 1];
    const bool is_lost = arrival->state == ARRIVAL_DISPROVED;
    struct bar leg = {.index = NOT_FOUND,
                      .story = sent->story,
                      .kind = is_lost ? BAR_FAILED : BAR_IN_DOUBT,
                      .from = sent->to,
                      .to = sent->to,
                      .source = scene->bars.count - 1,
                      .arrow = ARROW_UNSEEN};
    const struct channel_name channel = stay_channel(&sent->stay);
    struct buf qmgr = {0}, queue = {0};

    for (size_t i = 0; i < COUNT_OF(leg.rollbacks); i++)
        leg.rollbacks[i] = NO_MOMENT;
    if (arrival->next_log)
        say_name(&qmgr, GROUP_HEADING, arrival->next_log->qmgr, "");
    else
        buf_add_string(&qmgr, "Next hop, whose log is missing");
    say_name(&queue, "sent via ",
             channel.text[0] ? span_of(channel.text) : queue_label(sent->stay.queue), "");
    buf_add_string(&leg.label, is_lost ? "did not arrive" : "arrival in doubt");
    leg.lane = lane_for(scene, qmgr, queue);
    *ARRAY_PUSH(scene->bars) = leg;
}

static void add_stay(struct scene *scene, const struct stories *stories, size_t index)
{
    struct query *query = stories->query;
    struct bar *bar = ARRAY_PUSH(scene->bars);
    const struct ledger_entry *stay = &bar->stay;

    ledger_read(&query->ledger, index, &bar->stay);
    bar->index = index;
    bar->story = scene->answers.count;
    bar->starts_story = bar == scene->bars.items || bar[-1].story != bar->story;
    bar->aftermath = judge_stay(&query->judge, index, stay);
    bar->publication = hash_of_publication(stay);
    bar->lane = lane_of_stay(scene, stay);
    set_times(bar, &query->ledger, stay);
    describe(bar, query, stay);
    if (stay->fate == FATE_SENT) {
        const struct sent_arrival arrival =
            aftermath_arrival(&query->judge.clues, stay, &bar->aftermath);

        bar->next_log = arrival.next_log;
        if (arrival.state == ARRIVAL_IN_DOUBT || arrival.state == ARRIVAL_DISPROVED)
            add_missing_leg(scene, &arrival);
    }
}

/* The arrow that a stay's aftermath shows. A queue manager may lie between two logs, unseen. */
static enum arrow_kind arrow_by_aftermath(const struct bar *from, const struct bar *to)
{
    if (from->aftermath.onward == ONWARD_NONE || from->aftermath.onward_index != to->index)
        return ARROW_NONE;
    if (from->aftermath.onward == ONWARD_XQH)
        return from->next_log == to->stay.log ? ARROW_MOVED : ARROW_UNSEEN;
    return from->aftermath.onward == ONWARD_MSGID ? ARROW_MOVED : ARROW_CAUSED;
}

static enum arrow_kind arrow_by_ids(const struct bar *from, const struct bar *to)
{
    const char *msgid = own_msgid(&from->stay);

    /* Where clocks differ, a message's arrival can come before its sending. */
    if (from->story != to->story || arrow_by_aftermath(to, from))
        return ARROW_NONE;
    if (!id_is_zero(msgid) && memcmp(msgid, own_msgid(&to->stay), ID_SIZE) == 0)
        return left_before(&from->stay, &to->stay) ? ARROW_CAUSED : ARROW_COPY;
    if (unit_led_to(&from->stay, &to->stay) ||
        (!id_is_zero(msgid) && memcmp(msgid, to->stay.ids.correlid, ID_SIZE) == 0))
        return ARROW_CAUSED;
    return from->publication != NO_HASH && from->publication == to->publication ? ARROW_COPY
                                                                                : ARROW_NONE;
}

/* Gives each bar the latest other bar that leads to it. */
static void add_arrows(struct scene *scene)
{
    struct bar *bars = scene->bars.items;

    for (size_t to = 0; to < scene->bars.count; to++) {
        for (size_t from = scene->bars.count; !bars[to].arrow && from-- > 0;)
            bars[to].arrow = arrow_by_aftermath(&bars[bars[to].source = from], &bars[to]);
        for (size_t from = to; !bars[to].arrow && from-- > 0;)
            bars[to].arrow = arrow_by_ids(&bars[bars[to].source = from], &bars[to]);
    }
}

void scene_gather(struct scene *scene, struct query *query)
{
    struct stories stories = stories_open(query);

    while (stories_next(&stories)) {
        const bool fits = scene->answers.count < MOST_STORIES && scene->bars.count < MOST_BARS;

        if (scene->answers.count == 0)
            say_question(&scene->question, &stories);
        if (fits)
            say_answer(ARRAY_PUSH(scene->answers), &stories);
        scene->stories_left_out += !fits;
        for (size_t i = 0; i < stories.stays.count; i++) {
            if (!query->choices[stories.stays.items[i]].is_chosen)
                continue;
            if (fits && scene->bars.count < MOST_BARS)
                add_stay(scene, &stories, stories.stays.items[i]);
            else
                scene->stays_left_out++;
        }
    }
    stories_close(&stories);
    add_arrows(scene);
}

void scene_free(struct scene *scene)
{
    for (size_t i = 0; i < scene->answers.count; i++)
        buf_free(&scene->answers.items[i]);
    for (size_t i = 0; i < scene->bars.count; i++)
        buf_free(&scene->bars.items[i].label);
    for (size_t i = 0; i < scene->lanes.count; i++) {
        buf_free(&scene->lanes.items[i].qmgr);
        buf_free(&scene->lanes.items[i].queue);
    }
    buf_free(&scene->question);
    free(scene->answers.items);
    free(scene->bars.items);
    free(scene->lanes.items);
    free(scene->ticks.items);
}
