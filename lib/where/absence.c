#include "where/absence.h"

#include <inttypes.h>

#include "base/lsn.h"
#include "base/zone.h"
#include "where/coverage.h"

void report_strays(struct query *query)
{
    uint64_t count = 0;

    if (query->put.is_given)
        return;
    for (struct stray_get get; ledger_next_stray(&query->ledger, &get);)
        count += queue_set_has(&query->queues, queue_label(get.queue)) &&
                 period_overlap(&query->get, get.time) != OVERLAP_NONE &&
                 period_meets(&query->window, NO_WINDOW, get.time) != OVERLAP_NONE;
    if (count)
        inform(NULL,
               "%" PRIu64 " get%s not listed, because the put is not in the dump: start the dump "
               "earlier to see such messages",
               count, count == 1 ? " is" : "s are");
}

static bool has_chosen_queue(const struct query *query)
{
    const struct streams *streams = &query->ledger.streams;

    for (size_t i = 0; i < streams->logs.count; i++)
        if (log_has_chosen_queue(query, i))
            return true;
    return false;
}

static void report_search(const struct ledger *ledger)
{
    for (size_t i = 0; i < ledger->streams.logs.count; i++) {
        const struct log *log = ledger->streams.logs.items[i];
        struct lsn_text first, last;
        struct zone_text from, to;

        if (log->first_pos == 0)
            continue;
        inform(NULL, "searched %.*s%sfrom LSN %s to %s%s%.*s%s%.*s", SPAN_ARG(log->qmgr),
               log->qmgr.len ? " " : "", lsn_format(&first, log->first_pos).ptr,
               lsn_format(&last, log->last_pos).ptr, log->first_time == NO_MOMENT ? "" : ", ",
               SPAN_ARG(zone_format(&from, log->first_time)),
               log->first_time == NO_MOMENT ? "" : " to ",
               SPAN_ARG(zone_format(&to, log->last_time)));
    }
}

/* Returns how many there are. */
static size_t report_absent_ids(struct query *query)
{
    struct buf sentence = {0};
    size_t absent = 0;

    MAP_EACH (wanted, &query->ids, char) {
        char text[2 * ID_SIZE];

        if (!query_id_is_absent(wanted))
            continue;
        absent++;
        inform(NULL, "not found: %.*s", SPAN_ARG(id_format(text, map_key(wanted).ptr)));
        if (!query->keeps_details && getters_of_id(&query->getters, map_key(wanted).ptr)) {
            getters_say(&query->getters, buf_clear(&sentence));
            inform(NULL, "%s", buf_string(&sentence));
        }
    }
    MAP_EACH (is_found, &query->txns.names, bool) {
        absent += !*is_found;
        if (!*is_found)
            inform(NULL, "not found: a message that transaction %.*s put or got",
                   SPAN_ARG(map_key(is_found)));
    }
    buf_free(&sentence);
    return absent;
}

void report_absence(struct query *query, size_t selected, size_t chosen)
{
    const size_t absent = report_absent_ids(query);

    if (chosen == 0 && selected > 0 && (query->repeats_by || query_accounts(query)))
        inform(NULL, "nothing found: no message meets every condition");
    else if (chosen == 0 && selected > 0)
        inform(NULL,
               "nothing found: none of the %zu message%s selected has that queue, fate or time",
               selected, plural(selected));
    else if (chosen == 0)
        inform(NULL, "nothing found");
    if (chosen == 0 && map_count(&query->queues) && !has_chosen_queue(query))
        inform(NULL, "no queue named with -q is in the input; names are case-sensitive");
    if (chosen == 0 || absent)
        report_search(&query->ledger);
    if ((selected == 0 && (query->has_match || !opaque_report(&query->opaque))) || absent) {
        inform(NULL, "that does not prove that a message was never put: it is not in the log if it "
                     "was not persistent, may not be if it was put outside syncpoint to a waiting "
                     "getter, and is not found if its put is outside the dump");
    }
}
