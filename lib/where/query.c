#include "where/query.h"

#include <inttypes.h>

#include "base/hex.h"
#include "base/lsn.h"

#include "where/story.h"

struct wanted_id {
    bool is_found, is_a_msgid;
};

static bool take_nocase(struct span *text, const char *prefix)
{
    if (!span_is_nocase(span_first(*text, strlen(prefix)), prefix))
        return false;
    *text = span_from(*text, strlen(prefix));
    return true;
}

bool query_add_id(struct query *query, struct span text, const struct place *place)
{
    struct span rest = span_trim(text);
    char digits[2 * ID_SIZE + 1], id[ID_SIZE] = {0};
    size_t count = 0;

    span_take(&rest, SPAN("\""));
    if (!take_nocase(&rest, "ID:") && !take_nocase(&rest, "0x"))
        take_nocase(&rest, "X");
    for (size_t i = 0; i < rest.len && count < sizeof digits; i++)
        if (!is_one_of(rest.ptr[i], "'\" ,;"))
            digits[count++] = rest.ptr[i];
    if (!hex_read(id, span_at(digits, count)) || id_is_zero(id)) {
        failure(place, "\"%.*s\" is not an id: give 48 hex digits that are not all zero",
                SPAN_ARG(span_first(text, 80)));
        return false;
    }
    if (count < (size_t)2 * ID_SIZE)
        warning(place, "an id has %zu hex digits, not 48: the rest are taken to be zeros", count);
    map_obtain(&query->ids, KEY_OF(id), sizeof(struct wanted_id));
    query->has_ids = true;
    return true;
}

bool query_add_ids(struct query *query, struct source *list)
{
    query->has_ids = true; /* an empty list selects nothing, not everything */
    for (struct span line; source_line(list, &line);) {
        line = span_trim(span_take_until(&line, '#'));
        if (line.len && !query_add_id(query, line, &list->place))
            return false;
    }
    return true;
}

bool query_add_fates(struct query *query, struct span list)
{
    do {
        const struct span name = span_trim(span_take_until(&list, ','));
        unsigned fate = 0;

        while (fate < FATE_COUNT && !span_is_nocase(name, fate_names[fate]))
            fate++;
        if (fate == FATE_COUNT) {
            failure(NULL,
                    "\"%.*s\" is not a fate: choose from CONSUMED, SENT, ON_QUEUE, GET_PENDING, "
                    "PUT_PENDING, "
                    "PUT_ROLLEDBACK, PURGED and UNKNOWN",
                    SPAN_ARG(name));
            return false;
        }
        query->fates |= 1U << fate;
    } while (list.len);
    return true;
}

static bool selects(const struct query *query)
{
    return query->has_ids || query->search.texts.count > 0;
}

void query_see_row(struct query *query, const struct row *row, struct stay *stay)
{
    query->saw_unnamed_queue |= queue_is_unnamed(row->col[COL_QUEUE]);
    query->saw_chosen_queue =
        query->saw_chosen_queue || queue_set_has(&query->queues, row->col[COL_QUEUE]);
    if (stay && row_is_message(row) && !stay->matches_text)
        stay->matches_text = search_matches(&query->search, row);
    if (!stay && row->op == OP_GET && row->outcome != OUTCOME_ROLLEDBACK &&
        queue_set_has(&query->queues, row->col[COL_QUEUE]))
        *ARRAY_PUSH(query->strays) = row_window(row);
}

static struct wanted_id *find_wanted(const struct query *query, const char id[ID_SIZE])
{
    struct wanted_id *wanted = map_find(&query->ids, span_at(id, ID_SIZE));

    if (wanted)
        wanted->is_found = true;
    return wanted;
}

/* Each is a weaker match than the one before. */
enum match { MATCH_OWN_ID, MATCH_CORRELID, MATCH_ORIGINAL, MATCH_NONE };

static enum match match_of_ids(const struct query *query, const struct stay *stay)
{
    struct wanted_id *msgid = find_wanted(query, stay->msgid);
    const struct wanted_id *groupid = find_wanted(query, stay->groupid),
                           *correlid = find_wanted(query, stay->correlid);

    if (msgid)
        msgid->is_a_msgid = true;
    if (msgid || groupid)
        return MATCH_OWN_ID;
    /* To select a reply by its request's MsgId would be to follow the story after all. */
    if (query->follows_nothing)
        return correlid && !correlid->is_a_msgid ? MATCH_CORRELID : MATCH_NONE;
    return correlid                              ? MATCH_CORRELID
           : find_wanted(query, stay->xqh_msgid) ? MATCH_ORIGINAL
                                                 : MATCH_NONE;
}

static enum match match_of(const struct query *query, const struct stay *stay)
{
    const enum match match = query->has_ids ? match_of_ids(query, stay) : MATCH_OWN_ID;

    return query->search.texts.count && !stay->matches_text ? MATCH_NONE : match;
}

bool query_may_choose(const struct query *query, const struct stay *stay)
{
    return queue_set_has(&query->queues, stay->queue) &&
           (!query->follows_nothing || !stay->has_put_row || match_of(query, stay) != MATCH_NONE);
}

/* The best matches go first, so that the others can be reached from them and say how. */
static void select_and_follow(const struct query *query, const struct ledger *ledger)
{
    const bool follows = selects(query) && !query->follows_nothing;
    struct story story = {0};

    if (follows)
        story_index(&story, ledger);
    for (enum match match = MATCH_OWN_ID; match < MATCH_NONE; match++) {
        for (size_t i = 0; i < ledger->stays.count; i++) {
            struct stay *stay = ledger->stays.items[i];

            if (match_of(query, stay) == match)
                story_follow(&story, stay);
        }
    }
    story_free(&story);
}

static enum overlap overlap_of(const struct query *query, const struct stay *stay)
{
    if (!queue_set_has(&query->queues, stay->queue) ||
        (query->fates && !(query->fates >> stay->fate & 1)) ||
        (query->get.is_given && !stay_has_get(stay)))
        return OVERLAP_NONE;
    const enum overlap put = period_overlap(&query->put, stay->put.time),
                       get = period_overlap(&query->get, stay->get.time);

    return put < get ? put : get;
}

static bool settle_periods(struct query *query, const struct ledger *ledger)
{
    moment first = NO_MOMENT, last = NO_MOMENT;

    for (size_t i = 0; i < ledger->logs.count + ledger->stays.count; i++) {
        const struct log *log = i < ledger->logs.count ? ledger->logs.items[i] : NULL;
        const moment from =
            log ? log->first_time : ledger->stays.items[i - ledger->logs.count]->put.time.from;
        const moment to = log ? log->last_time : from;

        if (from != NO_MOMENT && (first == NO_MOMENT || from < first))
            first = from;
        if (to > last)
            last = to;
    }
    return period_settle(&query->put, first, last) && period_settle(&query->get, first, last);
}

static void report_strays(const struct query *query, bool found_any)
{
    uint64_t count = 0;

    if ((selects(query) && found_any) || query->put.is_given)
        return;
    for (size_t i = 0; i < query->strays.count; i++)
        count += period_overlap(&query->get, query->strays.items[i]) != OVERLAP_NONE;
    if (count)
        inform(NULL,
               "%" PRIu64 " get%s not listed, because the put is not in the dump: start the dump "
               "earlier to see such messages",
               count, count == 1 ? " is" : "s are");
}

static void report_search(const struct ledger *ledger)
{
    for (size_t i = 0; i < ledger->logs.count; i++) {
        const struct log *log = ledger->logs.items[i];
        struct lsn_text first, last;
        struct moment_text from, to;

        if (log->first_pos == 0)
            continue;
        inform(NULL, "searched %.*s%sfrom LSN %s to %s%s%.*s%s%.*s", SPAN_ARG(log->qmgr),
               log->qmgr.len ? " " : "", lsn_format(&first, log->first_pos).ptr,
               lsn_format(&last, log->last_pos).ptr, log->first_time == NO_MOMENT ? "" : ", ",
               SPAN_ARG(moment_format(&from, log->first_time)),
               log->first_time == NO_MOMENT ? "" : " to ",
               SPAN_ARG(moment_format(&to, log->last_time)));
    }
}

static void report_absence(const struct query *query, const struct ledger *ledger, size_t selected,
                           size_t chosen)
{
    size_t absent = 0;

    MAP_EACH (wanted, &query->ids, struct wanted_id) {
        char text[2 * ID_SIZE];

        absent += !wanted->is_found;
        if (!wanted->is_found)
            inform(NULL, "not found: %.*s", SPAN_ARG(id_format(text, map_key(wanted).ptr)));
    }
    if (chosen == 0 && selected > 0)
        inform(NULL, "nothing found: none of the %zu stay%s selected has that queue, fate or time",
               selected, plural(selected));
    else if (chosen == 0)
        inform(NULL, "nothing found");
    if (chosen == 0 && !query->saw_chosen_queue && map_count(&query->queues))
        inform(NULL, "no queue named with -q is in the input; names are case-sensitive");
    if (chosen == 0 || absent)
        report_search(ledger);
    if (selected == 0 || absent) {
        inform(NULL, "a message is not in the log if it was not persistent, may not be if it was "
                     "put outside syncpoint "
                     "to a waiting getter, and is not found if its put is outside the dump");
    }
}

size_t query_choose(struct query *query, struct ledger *ledger)
{
    size_t selected = 0, chosen = 0, straddling = 0, across_gaps = 0;

    if (!settle_periods(query, ledger))
        return NOT_FOUND;
    select_and_follow(query, ledger);
    for (size_t i = 0; i < ledger->stays.count; i++) {
        struct stay *stay = ledger->stays.items[i];
        const enum overlap overlap = stay->is_chosen ? overlap_of(query, stay) : OVERLAP_NONE;

        selected += stay->is_chosen;
        stay->is_chosen = overlap == OVERLAP_WHOLE;
        chosen += stay->is_chosen;
        straddling += overlap == OVERLAP_PART;
        across_gaps += stay->is_chosen && (stay->get.assumed & ASSUMED_GAP);
    }
    queue_set_warn(&query->queues, query->saw_unnamed_queue);
    if (straddling)
        inform(NULL,
               "%zu message%s left out, because the estimated time straddles the window: widen it "
               "to see them",
               straddling, straddling == 1 ? " is" : "s are");
    if (across_gaps)
        inform(NULL,
               "%zu get%s matched across a gap in the log, and may have taken another message",
               across_gaps, across_gaps == 1 ? " was" : "s were");
    report_strays(query, chosen > 0);
    report_absence(query, ledger, selected, chosen);
    return chosen;
}

void query_free(struct query *query)
{
    map_free(&query->ids);
    map_free(&query->queues);
    search_free(&query->search);
    free(query->strays.items);
}
