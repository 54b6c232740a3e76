/* What the input does not show. Without these rows, silence would pass for a healthy night. */
#include "base/zone.h"
#include "ledger/stay_table.h"
#include "overview/finders.h"

/* The cause of such a row is the word for its `why`. */
static struct trouble_row *row_for_why(struct overview *overview, struct span qmgr, enum why why)
{
    return trouble_row_for(&overview->found, TROUBLE_UNKNOWN, qmgr, NO_SPAN, why_word(why));
}

/* A record of a type that is not known counts only where it leaves a message in doubt. */
void unknown_weigh_step(struct overview *overview, const struct step *step)
{
    const struct blind_spots *blind = &overview->ledger.model->blind;
    const struct window time = {overview->last_time, step->facts->time.until};

    if (blind->total.bytes != overview->unseen_bytes && blind->why != WHY_TYPE &&
        is_in_window(overview, time))
        trouble_row_add(row_for_why(overview, overview->ledger.log->qmgr, blind->why), 0, time);
    overview->unseen_bytes = blind->total.bytes;
    overview->last_time = overview->units.now.from;
}

void unknown_weigh_stay(struct overview *overview, const struct ledger_entry *stay)
{
    const bool has_left = stay->get.outcome == OUTCOME_COMMITTED;

    if (stay_noted(stay, ATTR_KEY).len)
        overview->has_found_key = true;
    if (stay->fate == FATE_UNKNOWN &&
        is_in_window(overview, (struct window){stay->put.time.from,
                                               has_left ? stay->get.time.until : NO_MOMENT}))
        trouble_row_add(row_for_why(overview, stay->qmgr, stay->why), 1, stay->put.time);
}

static const char nameless[] = "nameless"; /* a cause that is not the word for a `why` */

/* A log without a name may be the next hop's, and would then show a loss. */
void unknown_weigh_arrival(struct overview *overview, const struct ledger_entry *sent)
{
    const struct streams *streams = &overview->ledger.streams;
    bool has_nameless_log = false;

    for (size_t i = 0; i < streams->logs.count; i++) {
        const struct log *log = streams->logs.items[i];

        has_nameless_log |= log != sent->log && log->first_pos && log->qmgr.len == 0;
    }
    if (has_nameless_log && is_in_window(overview, sent->get.time))
        trouble_row_add(
            trouble_row_for(&overview->found, TROUBLE_UNKNOWN, NO_SPAN, NO_SPAN, span_of(nameless)),
            1, sent->get.time);
}

static void describe_nameless(const struct overview *overview, struct trouble_row *row)
{
    say_count_were(&row->detail, row->count, "message");
    buf_add_string(&row->detail, " sent and not seen to arrive. Losses cannot be shown, because a "
                                 "log has no name: name each, as in QM1=one.txt QM2=two.txt");
    command_list_stays(row, "fate,get_time -T -U -F SENT");
    command_finish(&row->command, &overview->operands, NULL);
}

/* With no message to list, the traffic shows what the input does hold. */
static void show_traffic(const struct overview *overview, struct trouble_row *row)
{
    buf_add_string(&row->command, "mqlog-overview -s -H");
    command_finish(&row->command, &overview->operands, NULL);
}

static void describe_why(const struct overview *overview, struct trouble_row *row)
{
    const struct why_text *text = &why_texts[why_named(row->cause, WHY_CHAIN)];

    if (row->count) {
        buf_add_string(&row->detail, "The fate of ");
        say_count(&row->detail, row->count, "message");
        buf_add_string(&row->detail, " is not known");
        command_list_stays(row, "fate,why -F UNKNOWN");
        command_finish(&row->command, &overview->operands, NULL);
    } else {
        buf_add_string(&row->detail, "Findings may be missing");
        show_traffic(overview, row);
    }
    buf_printf(&row->detail, ", because %s: %s", text->cause, text->remedy);
}

static struct trouble_row *add_lack(struct overview *overview, struct span qmgr, const char *text)
{
    struct trouble_row *row =
        trouble_row_for(&overview->found, TROUBLE_UNKNOWN, qmgr, NO_SPAN, span_of(text));

    if (row->detail.len == 0) {
        buf_add_string(&row->detail, text);
        show_traffic(overview, row);
    }
    return row;
}

static void weigh_log(struct overview *overview, const struct log *log)
{
    if (log->why && is_in_window(overview, (struct window){log->last_time, NO_MOMENT}))
        trouble_row_add(row_for_why(overview, log->qmgr, log->why), 0,
                        (struct window){log->last_time, log->last_time});
    if (log->ends_with->lacks_data)
        add_lack(overview, log->qmgr,
                 "Dead letters, expiry and losses cannot be seen, because the dump was made "
                 "without message data: dump again without -d");
    if (log->first_pos && log->first_time == NO_MOMENT)
        add_lack(overview, log->qmgr,
                 "Stalls, long units of work and transactions in doubt cannot be seen, because no "
                 "record has a time: run mqlog-check on the dump");
}

/* Only a warning, since the log of an idle queue manager ends early too. */
static void warn_of_short_log(const struct period *window, const struct log *log)
{
    const moment *ends = window->ends;
    struct zone_text from, until;

    if (log->first_pos && log->first_time != NO_MOMENT &&
        ((ends[0] != NO_MOMENT && ends[0] < log->first_time - MINUTE) ||
         ends[1] > log->last_time + MINUTE))
        warning(NULL,
                "the log%s%.*s runs only from %.*s to %.*s, so findings may be missing in the "
                "rest of the window",
                log->qmgr.len ? " of " : "", SPAN_ARG(log->qmgr),
                SPAN_ARG(zone_format(&from, log->first_time)),
                SPAN_ARG(zone_format(&until, log->last_time)));
}

static void weigh_window(struct overview *overview)
{
    const struct streams *streams = &overview->ledger.streams;

    if (!overview->window.is_given || overview->span.from == NO_MOMENT)
        return;
    if (!is_in_window(overview, overview->span)) {
        add_lack(overview, NO_SPAN,
                 "The log does not reach into the window: check -z, or dump more of the log")
            ->time = overview->span;
        return;
    }
    for (size_t i = 0; i < streams->logs.count; i++)
        warn_of_short_log(&overview->window, streams->logs.items[i]);
}

static bool has_chosen_queue(const struct overview *overview)
{
    MAP_EACH (site, &overview->sites.all, struct site)
        if (site->is_chosen)
            return true;
    return false;
}

void find_unknown(struct overview *overview)
{
    const struct streams *streams = &overview->ledger.streams;
    bool has_log = false;

    for (size_t i = 0; i < streams->logs.count; i++) {
        weigh_log(overview, streams->logs.items[i]);
        has_log |= streams->logs.items[i]->first_pos != 0;
    }
    weigh_window(overview);
    if (!has_log)
        add_lack(overview, NO_SPAN,
                 "Only dead letters can be seen, because the input has no log record: give a dump "
                 "made by dmpmqlog");
    else if (map_count(&overview->queues) && !has_chosen_queue(overview) &&
             overview->found.all.count == 0)
        add_lack(overview, NO_SPAN,
                 "No queue named with -q is in the input: check the name, which is case-sensitive");
    else if (key_finder_is_open(&overview->keys) && !overview->has_found_key &&
             ledger_count(&overview->ledger))
        add_lack(overview, NO_SPAN,
                 "Duplicates cannot be seen, because -k finds a reference in no message: look at "
                 "one with mqlog-show, and correct -k");
    MAP_EACH (row, &overview->found.by_cause, struct trouble_row) {
        if (row->kind != TROUBLE_UNKNOWN || row->detail.len)
            continue;
        if (span_is(row->cause, nameless))
            describe_nameless(overview, row);
        else
            describe_why(overview, row);
    }
}
