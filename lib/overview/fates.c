/* Messages that no application got: they were lost on the way, purged, or expired. */
#include "overview/finders.h"

static void count_stay(struct overview *overview, enum trouble kind, size_t index,
                       const struct ledger_entry *stay, struct span cause)
{
    if (!is_in_window(overview, stay->get.time))
        return;
    struct trouble_row *row = row_at_site(overview, kind, site_of(stay->queue), cause);

    if (row->count == 0)
        row->example = index;
    trouble_row_add(row, 1, stay->get.time);
}

static void weigh_arrival(struct overview *overview, size_t index)
{
    struct judge *judge = overview_judge(overview);
    struct ledger_entry stay;

    ledger_read(&overview->ledger, index, &stay); /* opening the judge may have read others */
    const struct sent_arrival arrival = judge_arrival(judge, index, &stay);

    if (arrival.state == ARRIVAL_DISPROVED)
        count_stay(overview, TROUBLE_LOST, index, &stay, arrival.next_log->qmgr);
    else if (arrival.state == ARRIVAL_IN_DOUBT && !arrival.next_log)
        unknown_weigh_arrival(overview, &stay);
}

void fates_weigh(struct overview *overview, size_t index, const struct ledger_entry *stay)
{
    const bool is_routine = site_discards_routinely(site_of(stay->queue));

    if (stay->fate == FATE_PURGED && !is_routine)
        count_stay(overview, TROUBLE_PURGED, index, stay, NO_SPAN);
    else if (stay->fate == FATE_EXPIRED && !is_routine)
        count_stay(overview, TROUBLE_EXPIRED, index, stay, NO_SPAN);
    else if (stay->fate == FATE_SENT && overview->ledger.streams.logs.count > 1)
        weigh_arrival(overview, index);
}

static void describe_lost(struct trouble_row *row, const struct ledger_entry *stay)
{
    say_count_were(&row->detail, row->count, "message");
    buf_printf(&row->detail, " sent to %.*s, whose log shows that %s did not arrive",
               SPAN_ARG(row->cause), row->count > 1 ? "they" : "it");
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

void fates_describe(struct overview *overview)
{
    struct ledger_entry stay;

    MAP_EACH (row, &overview->found.by_cause, struct trouble_row) {
        if (row->kind != TROUBLE_LOST && row->kind != TROUBLE_PURGED &&
            row->kind != TROUBLE_EXPIRED)
            continue;
        ledger_peek(&overview->ledger, row->example, &stay);
        if (row->kind == TROUBLE_LOST)
            describe_lost(row, &stay);
        else
            describe_unread(row, &stay);
        command_finish(&row->command, &overview->operands, NULL);
    }
}
