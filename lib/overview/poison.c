/* Messages that were got and rolled back again and again. */
#include <inttypes.h>

#include "overview/finders.h"

/* A message whose put is not in the log has no stay, so its queue and slot stand for it. */
struct older_message {
    struct site *site;
    uint64_t backouts;
    struct window time;
};

static const char taken_off[] = "was then taken off the queue";

/* The row's `figure`, `example` and `phrase` are those of its worst message. */
static void count_poison(struct overview *overview, struct site *site, uint64_t backouts,
                         struct window time, size_t index, const char *ending)
{
    if (backouts < POISON_BACKOUTS || !site->is_chosen || !is_in_window(overview, time))
        return;
    struct trouble_row *row = row_at_site(overview, TROUBLE_POISON, site, NO_SPAN);

    trouble_row_add(row, 1, time);
    if (backouts > row->figure) {
        row->figure = backouts;
        row->example = index;
        row->phrase = ending;
    }
}

static const char *ending_of(enum fate fate)
{
    switch (fate) {
    case FATE_CONSUMED:
    case FATE_SENT:
        return taken_off;
    case FATE_ON_QUEUE:
    case FATE_GET_PENDING:
        return "is still there when the log ends";
    case FATE_PURGED:
        return "was then purged";
    case FATE_EXPIRED:
        return "then expired";
    default:
        return "the log does not show what became of it";
    }
}

void poison_weigh_stay(struct overview *overview, size_t index, const struct ledger_entry *stay)
{
    struct backouts backouts;

    if (stay->backouts < POISON_BACKOUTS)
        return;
    ledger_read_backouts(&overview->ledger, stay, &backouts);
    struct window time = backouts.last.time;

    window_widen(&time, backouts.first[0].time.from);
    count_poison(overview, site_of(stay->queue), stay->backouts, time, index,
                 ending_of(stay->fate));
}

static struct span key_of_slot(struct overview *overview, const struct operation *get)
{
    const uintptr_t queue = (uintptr_t)get->queue;

    buf_set(&overview->scratch, KEY_OF(queue));
    buf_add(&overview->scratch, KEY_OF(get->slot));
    return buf_span(&overview->scratch);
}

bool poison_was_rolled_back(struct overview *overview, const struct operation *get)
{
    const struct older_message *message =
        map_count(&overview->older_messages)
            ? map_find(&overview->older_messages, key_of_slot(overview, get))
            : NULL;

    return message && message->backouts;
}

void poison_weigh_older_get(struct overview *overview, const struct operation *get,
                            enum outcome outcome)
{
    const bool is_rollback = outcome == OUTCOME_ROLLEDBACK;

    if (!is_rollback && !(outcome == OUTCOME_COMMITTED && poison_was_rolled_back(overview, get)))
        return;
    struct older_message *message =
        map_obtain(&overview->older_messages, key_of_slot(overview, get), sizeof *message);

    if (message->backouts == 0)
        *message = (struct older_message){site_of(get->queue), 0, NO_WINDOW};
    if (is_rollback) {
        message->backouts++;
        window_widen(&message->time, overview->units.now.from);
    } else {
        count_poison(overview, message->site, message->backouts, message->time, NOT_FOUND,
                     taken_off);
        message->backouts = 0;
    }
}

static void describe(struct overview *overview, struct trouble_row *row)
{
    struct ledger_entry stay;

    say_count_were(&row->detail, row->count, "message");
    buf_printf(&row->detail, " %s %" PRIu64 " times, and %s",
               row->count > 1 ? "rolled back again and again. The worst was rolled back"
                              : "got and rolled back",
               row->figure, row->phrase);
    if (row->example == NOT_FOUND) {
        buf_add_string(&row->detail, ". Its put is not in the log: to see the message, start the "
                                     "dump earlier or browse the queue");
        command_list_units(overview, row, row->time);
        return;
    }
    ledger_peek(&overview->ledger, row->example, &stay);
    if (!command_tell_story(row, &stay)) {
        command_list_stays(row, "fate,backouts");
        command_add_window(&row->command, "-W", row->time, span_of_log(stay.log));
    }
    command_finish(&row->command, &overview->operands, NULL);
}

void find_poison(struct overview *overview)
{
    MAP_EACH (message, &overview->older_messages, struct older_message)
        count_poison(overview, message->site, message->backouts, message->time, NOT_FOUND,
                     "the log has no get of it that committed");
    MAP_EACH (row, &overview->found.by_cause, struct trouble_row)
        if (row->kind == TROUBLE_POISON)
            describe(overview, row);
}
