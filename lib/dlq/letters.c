#include "dlq/letters.h"

#include <inttypes.h>

#include "dlq/pattern.h"
#include "mq/constants.h"
#include "stream/escape.h"
#include "stream/queue_set.h"

bool row_has_dlh(const struct row *row)
{
    return span_starts(row_attr(row, ATTR_HEADERS), SPAN("DLH"));
}

struct destination destination_of(const struct row *row)
{
    struct span uri = row_attr(row, ATTR_JMS_DST);

    if (row_has_dlh(row))
        return (struct destination){row_attr(row, ATTR_DLH_DESTQ), row_attr(row, ATTR_DLH_DESTQM)};
    if (!span_take(&uri, SPAN("queue://")))
        return (struct destination){NO_SPAN, NO_SPAN};
    const struct span qmgr = span_take_until(&uri, '/');

    return (struct destination){span_take_until(&uri, '?'), qmgr};
}

/* A PutTime is when the message was first sent, so the header's time is better. */
moment time_of_death(const struct row *row)
{
    const moment time = moment_parse(row->col[COL_TIME]);

    if (time != NO_MOMENT && !row_assumes(row, ASSUMED_PUTTIME))
        return time;
    const moment in_header = moment_parse(attrs_find(row->col[COL_ATTRS], SPAN("dlh.puttime")));

    return in_header != NO_MOMENT ? in_header : time;
}

void letters_open(struct letters *letters, struct row_consumer out)
{
    letters->out = out;
    letters->span = NO_WINDOW;
    letters->ledger.only_kept_puts = true;
}

static bool is_dead_letter(const struct letters *letters, const struct row *row)
{
    return row_has_dlh(row) || (map_count(&letters->backout_queues) &&
                                queue_set_has(&letters->backout_queues, row->col[COL_QUEUE]));
}

static bool is_in_window(struct letters *letters, const struct row *row)
{
    if (!letters->window.is_given)
        return true;
    const moment time = time_of_death(row);

    letters->timeless += time == NO_MOMENT;
    return time != NO_MOMENT &&
           period_overlap(&letters->window, (struct window){time, time}) == OVERLAP_WHOLE;
}

static bool is_selected(struct letters *letters, const struct row *row)
{
    const struct span queue = unescape_into(&letters->scratch, destination_of(row).queue),
                      name = row_attr(row, ATTR_DLH_REASON);
    bool has_destination = letters->patterns.count == 0, has_reason = letters->reasons.count == 0;
    int32_t reason;

    for (size_t i = 0; i < letters->patterns.count; i++)
        has_destination |= pattern_matches(letters->patterns.items[i], queue);
    if (!has_reason && row_has_dlh(row) &&
        (span_to_i32(name, &reason) || constant_value(FAMILY_REASON, name, &reason)))
        for (size_t i = 0; i < letters->reasons.count; i++)
            has_reason |= letters->reasons.items[i] == reason;
    return has_destination && has_reason && is_in_window(letters, row);
}

/*
 * `entry` is NULL for a message from a file. What an earlier run of this program found stands,
 * but for a "yes" where the input has other rows of a log, which that run may not have seen.
 */
static const char *liveness(struct letters *letters, const struct row *row,
                            const struct ledger_entry *entry)
{
    const struct span said = row_attr(row, ATTR_LIVE);

    if (entry && (entry->is_gone || entry->fate == FATE_CONSUMED || entry->fate == FATE_SENT ||
                  entry->fate == FATE_PUT_ROLLEDBACK))
        return "no";
    if (said.len && !(entry && letters->needs_whole_stream && span_is(said, "yes")))
        return span_is(said, "yes") ? "yes" : span_is(said, "no") ? "no" : "unknown";
    if (!entry || entry->fate == FATE_ON_QUEUE)
        return "yes";
    if (entry->fate == FATE_GET_PENDING)
        warning(&row->place, "a dead letter is held by a get that has not committed, so it has "
                             "live=unknown");
    letters->doubted[entry->why]++;
    return "unknown";
}

static void send(struct letters *letters, struct row *row, const struct ledger_entry *entry)
{
    if (!is_dead_letter(letters, row) || row->outcome == OUTCOME_COMPACTION)
        return;
    if (letters->counts_repeats && row->col[COL_MSGID].len &&
        (row->op == OP_MSG || row->outcome == OUTCOME_COMMITTED))
        ++*(uint64_t *)map_obtain(&letters->times_dead, row->col[COL_MSGID], sizeof(uint64_t));
    if (!is_selected(letters, row))
        return;
    const struct span live = span_of(liveness(letters, row, entry));

    if ((span_is(live, "no") || (entry && entry->fate == FATE_PUT_PENDING)) &&
        !letters->takes_all) {
        letters->withheld++;
        return;
    }
    row_set_attr(row, ATTR_LIVE, live);
    letters->sent++;
    row_emit(&letters->out, row);
}

void letters_add(struct letters *letters, struct row *row)
{
    const bool is_unnamed = queue_is_unnamed(row->col[COL_QUEUE]);
    const bool may_be_letter =
        row_is_message(row) &&
        (is_dead_letter(letters, row) || (is_unnamed && map_count(&letters->backout_queues)));

    if (row_is_message(row) && !may_be_letter && span_is(row->col[COL_FORMAT], "MQDEAD"))
        warning(&row->place, "a message of format MQDEAD has no valid MQDLH, and is left out: -q "
                             "takes it by its queue");
    letters->saw_log |= row_is_log_record(row);
    letters->needs_whole_stream |= row_is_log_record(row) && !row_has(row, ATTR_LIVE);
    const bool must_wait = letters->saw_log || letters->window.is_given;

    if (may_be_letter && letters->window.is_given)
        window_widen(&letters->span, time_of_death(row));
    streams_add(&letters->ledger.streams, row, NO_SPAN, may_be_letter && must_wait);
    if (may_be_letter && !must_wait)
        send(letters, row, NULL);
}

void letters_finish(struct letters *letters)
{
    struct ledger *ledger = &letters->ledger;
    struct ledger_entry entry;

    ledger_build(ledger);
    if (letters->span.from != NO_MOMENT &&
        !period_settle(&letters->window, letters->span.from, letters->span.until))
        return;
    if (letters->needs_whole_stream)
        streams_warn(&ledger->streams, "no message is said to be still on its queue");
    for (struct ledger_row found; ledger_next_row(ledger, &found);) {
        if (found.index == NOT_FOUND)
            continue;
        ledger_load_row(ledger, &found, &letters->row);
        ledger_read(ledger, found.index, &entry);
        send(letters, &letters->row, entry.is_from_file ? NULL : &entry);
    }
    if (letters->timeless)
        inform(NULL, "-W leaves out %" PRIu64 " dead letter%s without a time", letters->timeless,
               plural(letters->timeless));
    why_report(letters->doubted, "dead letter", "given live=unknown");
    queue_set_warn(&letters->backout_queues, ledger_has_unnamed_queue(ledger));
}

void letters_free(struct letters *letters)
{
    map_free(&letters->backout_queues);
    map_free(&letters->times_dead);
    free(letters->patterns.items);
    free(letters->reasons.items);
    ledger_free(&letters->ledger);
    row_free(&letters->row);
    buf_free(&letters->scratch);
}
