#include "dlq/letters.h"

#include "dlq/pattern.h"
#include "mq/constants.h"
#include "stream/escape.h"
#include "stream/queue_set.h"

typedef const struct stay *note;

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

void letters_open(struct letters *letters, struct row_consumer out)
{
    letters->out = out;
    letters->ledger.needs_put_row = true;
    backlog_open(&letters->waiting, sizeof(note), 16 * MIB);
}

static bool is_dead_letter(const struct letters *letters, const struct row *row)
{
    if (!row_is_message(row) || row->outcome == OUTCOME_COMPACTION)
        return false;
    if (row_has_dlh(row) || map_find(&letters->backout_queues, row->col[COL_QUEUE]))
        return true;
    if (span_is(row->col[COL_FORMAT], "MQDEAD"))
        warning(&row->place, "a message of format MQDEAD has no valid MQDLH, and is left out: -q "
                             "takes it by its queue");
    return false;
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
    return has_destination && has_reason;
}

/* What an earlier run found, with the whole stream before it, stands. */
static struct span liveness(const struct row *row, const struct stay *stay)
{
    if (stay->fate == FATE_CONSUMED || stay->fate == FATE_SENT || stay->fate == FATE_PURGED ||
        stay->fate == FATE_PUT_ROLLEDBACK || stay->is_displaced)
        return SPAN("no");
    if (row_has(row, ATTR_LIVE))
        return row_attr(row, ATTR_LIVE);
    if (stay->fate == FATE_GET_PENDING ||
        (stay->fate == FATE_UNKNOWN && stay->doubt != WHY_FILTERED))
        warning(&row->place, "a dead letter may no longer be waiting, so it has live=unknown: "
                             "mqlog-where -e says why");
    return stay->fate == FATE_ON_QUEUE ? SPAN("yes") : SPAN("unknown");
}

static void send(struct letters *letters, struct row *row, const struct stay *stay)
{
    const struct span live = liveness(row, stay);

    if ((span_is(live, "no") || stay->fate == FATE_PUT_PENDING) && !letters->takes_all) {
        letters->withheld++;
        return;
    }
    if (!span_equal(live, row_attr(row, ATTR_LIVE)))
        row_set_attr(row, ATTR_LIVE, live);
    letters->sent++;
    row_emit(&letters->out, row);
}

void letters_add(struct letters *letters, struct row *row)
{
    const bool is_letter = is_dead_letter(letters, row),
               is_wanted = is_letter && is_selected(letters, row);
    note stay = ledger_add(&letters->ledger, row, !is_wanted);

    letters->saw_unnamed_queue |= queue_is_unnamed(row->col[COL_QUEUE]);
    if (is_letter && row->col[COL_MSGID].len &&
        (row->op == OP_MSG || row->outcome == OUTCOME_COMMITTED))
        ++*(uint64_t *)map_obtain(&letters->times_dead, row->col[COL_MSGID], sizeof(uint64_t));
    letters->needs_whole_stream |= row_is_log_record(row) && !row_has(row, ATTR_LIVE);
    if (!is_wanted)
        return;
    if (row->op == OP_MSG && backlog_is_empty(&letters->waiting))
        send(letters, row, stay);
    else
        backlog_push(&letters->waiting, row, &stay);
}

void letters_finish(struct letters *letters)
{
    note stay;

    ledger_finish(&letters->ledger);
    if (letters->needs_whole_stream)
        ledger_warn(&letters->ledger);
    while (backlog_peek(&letters->waiting, &stay)) {
        backlog_pop(&letters->waiting, &letters->row);
        send(letters, &letters->row, stay);
    }
    queue_set_warn(&letters->backout_queues, letters->saw_unnamed_queue);
}

void letters_free(struct letters *letters)
{
    map_free(&letters->backout_queues);
    map_free(&letters->times_dead);
    free(letters->patterns.items);
    free(letters->reasons.items);
    ledger_free(&letters->ledger);
    backlog_free(&letters->waiting);
    row_free(&letters->row);
    buf_free(&letters->scratch);
}
