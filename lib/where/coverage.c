#include "where/coverage.h"

#include "base/zone.h"

#define FALLS_SHORT                                                                                \
    "the window of -%c reaches beyond the log%s%.*s, which runs from %.*s to %.*s, so messages "   \
    "may be missing: %s"

bool log_has_chosen_queue(const struct query *query, size_t log)
{
    LIST_EACH (queue, &query->ledger.models[log].queues.all, struct queue, link)
        if (queue_set_has(&query->queues, queue_label(queue)))
            return true;
    return false;
}

/* The span of the logs of one queue manager or, with NULL, of them all. */
static struct window span_of_logs(const struct streams *streams, const struct span *qmgr)
{
    struct window span = NO_WINDOW;

    for (size_t i = 0; i < streams->logs.count; i++) {
        const struct log *log = streams->logs.items[i];

        if (log->first_pos && (!qmgr || span_equal(log->qmgr, *qmgr))) {
            window_widen(&span, log->first_time);
            window_widen(&span, log->last_time);
        }
    }
    return span;
}

static bool lies_outside(moment end, struct window span)
{
    return end != NO_MOMENT && (end < span.from || end > span.until);
}

static bool check_span(const struct query *query, const struct span *qmgr)
{
    const struct period *periods[] = {&query->get, &query->put, &query->window};
    const struct window span = span_of_logs(&query->ledger.streams, qmgr);
    const struct span name = qmgr ? *qmgr : NO_SPAN;
    struct zone_text from_text, until_text;

    for (size_t i = 0; span.from != NO_MOMENT && i < COUNT_OF(periods); i++) {
        if (!periods[i]->is_given ||
            !(lies_outside(periods[i]->ends[0], span) || lies_outside(periods[i]->ends[1], span)))
            continue;
        const struct span from = zone_format(&from_text, span.from),
                          until = zone_format(&until_text, span.until);

        (query_accounts(query) ? failure : warning)(
            NULL, FALLS_SHORT, "GPW"[i], name.len ? " of " : "", SPAN_ARG(name), SPAN_ARG(from),
            SPAN_ARG(until),
            "check -z, dump more of the log, or leave that end of the window empty");
        return false;
    }
    return true;
}

/* With -q, each queue manager that has such a queue must cover the window by itself. */
bool windows_are_covered(const struct query *query)
{
    const struct streams *streams = &query->ledger.streams;
    bool is_covered = map_count(&query->queues) || check_span(query, NULL);

    for (size_t i = 0; is_covered && map_count(&query->queues) && i < streams->logs.count; i++)
        is_covered =
            !log_has_chosen_queue(query, i) || check_span(query, &streams->logs.items[i]->qmgr);
    return is_covered || !query_accounts(query);
}
