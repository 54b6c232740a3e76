/* The trouble that one stay shows: it was lost, purged or expired, or kept being rolled back. */
#include <inttypes.h>

#include "overview/finders.h"

enum { POISON_BACKOUTS = 3 };

static struct trouble_row *count_stay(struct overview *overview, enum trouble kind, size_t index,
                                      const struct ledger_entry *stay, struct window time,
                                      struct span cause)
{
    if (!is_in_window(overview, time))
        return NULL;
    struct trouble_row *row = row_at_site(overview, kind, site_of(stay->queue), cause);

    if (row->count == 0)
        row->example = index;
    trouble_row_add(row, 1, time);
    return row;
}

static void weigh_backouts(struct overview *overview, size_t index, const struct ledger_entry *stay)
{
    struct backouts backouts;

    ledger_read_backouts(&overview->ledger, stay, &backouts);
    struct window time = backouts.last.time;

    window_widen(&time, backouts.first[0].time.from);
    struct trouble_row *row = count_stay(overview, TROUBLE_POISON, index, stay, time, NO_SPAN);

    if (row && stay->backouts > row->figure) {
        row->figure = stay->backouts;
        row->example = index;
    }
}

static void weigh_arrival(struct overview *overview, size_t index)
{
    struct judge *judge = overview_judge(overview);
    struct ledger_entry stay;

    ledger_read(&overview->ledger, index, &stay); /* opening the judge may have read others */
    const struct sent_arrival arrival = judge_arrival(judge, index, &stay);

    if (arrival.state == ARRIVAL_DISPROVED)
        count_stay(overview, TROUBLE_LOST, index, &stay, stay.get.time, arrival.next_log->qmgr);
}

void fates_weigh(struct overview *overview, size_t index, const struct ledger_entry *stay)
{
    const struct site *site = site_of(stay->queue);
    const bool is_housekeeping = site->is_system || site->is_dynamic;

    if (stay->backouts >= POISON_BACKOUTS)
        weigh_backouts(overview, index, stay);
    if (stay->fate == FATE_PURGED && !is_housekeeping)
        count_stay(overview, TROUBLE_PURGED, index, stay, stay->get.time, NO_SPAN);
    else if (stay->fate == FATE_EXPIRED && !is_housekeeping)
        count_stay(overview, TROUBLE_EXPIRED, index, stay, stay->get.time, NO_SPAN);
    else if (stay->fate == FATE_SENT && overview->ledger.streams.logs.count > 1)
        weigh_arrival(overview, index);
}

static const char *end_of_poison(const struct ledger_entry *stay)
{
    switch (stay->fate) {
    case FATE_CONSUMED:
    case FATE_SENT:
        return "was then taken off the queue";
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

/* The story of the row's example; false if that has no MsgId to ask for. */
static bool command_tell_story(struct trouble_row *row, const struct ledger_entry *stay)
{
    char text[2 * ID_SIZE];

    if (id_is_zero(own_msgid(stay)))
        return false;
    buf_printf(&row->command, "mqlog-where -e -i %.*s", SPAN_ARG(id_format(text, own_msgid(stay))));
    return true;
}

static void describe_poison(struct trouble_row *row, const struct ledger_entry *stay)
{
    say_count_were(&row->detail, row->count, "message");
    buf_printf(&row->detail, " %s %" PRIu64 " times, and %s",
               row->count > 1 ? "rolled back again and again. The worst was rolled back"
                              : "got and rolled back",
               stay->backouts, end_of_poison(stay));
    if (!command_tell_story(row, stay)) {
        command_list_stays(row, "fate,backouts");
        command_add_window(&row->command, "-W", row->time, span_of_log(stay->log));
    }
}

static void describe_lost(struct trouble_row *row, const struct ledger_entry *stay)
{
    say_count_were(&row->detail, row->count, "message");
    buf_printf(&row->detail, " sent to %.*s, whose log shows that %s did not arrive",
               SPAN_ARG(row->cause.len ? row->cause : SPAN("the next queue manager")),
               row->count > 1 ? "they" : "it");
    if (row->count > 1 || !command_tell_story(row, stay)) {
        command_list_stays(row, "fate,get_time,next -T -F SENT");
        command_add_window(&row->command, "-W", row->time, span_of_log(stay->log));
    }
}

static void describe_unread(struct trouble_row *row, const struct ledger_entry *stay)
{
    if (row->kind == TROUBLE_PURGED) {
        say_count_were(&row->detail, row->count, "message");
        buf_add_string(&row->detail, " thrown away unread, when the queue was cleared or deleted");
    } else {
        say_count(&row->detail, row->count, "message");
        buf_printf(&row->detail, " expired before any application got %s",
                   row->count > 1 ? "them" : "it");
    }
    command_list_stays(row, "fate,appl,length");
    buf_printf(&row->command, " -F %s", fate_names[stay->fate]);
    command_add_window(&row->command, "-W", row->time, span_of_log(stay->log));
}

void fates_describe(struct overview *overview, struct trouble_row *row)
{
    struct ledger_entry stay;

    if (row->detail.len)
        return;
    ledger_peek(&overview->ledger, row->example, &stay);
    if (row->kind == TROUBLE_POISON)
        describe_poison(row, &stay);
    else if (row->kind == TROUBLE_LOST)
        describe_lost(row, &stay);
    else
        describe_unread(row, &stay);
    command_finish(&row->command, &overview->operands, NULL);
}
