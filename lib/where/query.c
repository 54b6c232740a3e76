#include "where/query.h"

#include "base/hex.h"
#include "ledger/stay_table.h"
#include "verdict/repeats.h"
#include "where/absence.h"
#include "where/coverage.h"
#include "where/explain.h"
#include "where/narrow.h"

struct wanted_id {
    bool is_found, is_a_msgid;
};

bool query_id_is_absent(const void *wanted)
{
    return !((const struct wanted_id *)wanted)->is_found;
}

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
    if (wanted_txns_add(&query->txns, span_first(rest, span_index(rest, '"'))))
        return query->has_ids = true;
    if (!take_nocase(&rest, "ID:") && !take_nocase(&rest, "0x"))
        take_nocase(&rest, "X");
    for (size_t i = 0; i < rest.len && count < sizeof digits; i++)
        if (!is_one_of(rest.ptr[i], "'\" ,;"))
            digits[count++] = rest.ptr[i];
    if (!hex_read(id, span_at(digits, count)) || id_is_zero(id)) {
        failure(place,
                "\"%.*s\" is not an id: give 48 hex digits that are not all zero, a txn or an XID",
                SPAN_ARG(span_first(text, 80)));
        return false;
    }
    if (count < (size_t)2 * ID_SIZE)
        warning(place, "an id has %zu hex digits, not 48: the rest are taken to be zeros", count);
    map_obtain(&query->ids, KEY_OF(id), sizeof(struct wanted_id));
    query->has_ids = true;
    return true;
}

static bool is_not_separator(char c)
{
    return !is_one_of(c, "\"\t ,;");
}

/* Words with no long run of hex digits, so not an id that has been mistyped. */
static bool is_heading(struct span line)
{
    size_t run = 0;

    if (span_starts(line, SPAN("MQI:")))
        return false;
    for (size_t i = 0; i < line.len && run < 10; i++)
        run = is_one_of(to_lower(line.ptr[i]), "0123456789abcdef") ? run + 1 : 0;
    for (size_t i = 0; i < line.len && run < 10; i++)
        if (is_lower(to_lower(line.ptr[i])) && !is_one_of(to_lower(line.ptr[i]), "abcdefx"))
            return !span_is_nocase(span_first(line, 3), "ID:");
    return false;
}

static bool read_ids(struct query *query, struct list_file *list)
{
    size_t ids = 0, headings = 0;

    list->gives_whole_lines = true;
    for (struct span entry; list_next(list, &entry);) {
        entry = span_trim(span_take_until(&entry, '#'));
        if (!span_any(entry, is_not_separator))
            continue;
        if (ids == 0 && list->column.len == 0 && is_heading(entry)) {
            warning(&list->source.place,
                    "\"%.*s\" is not an id, and is taken for a heading and skipped",
                    SPAN_ARG(span_first(entry, 80)));
            headings++;
        } else if (query_add_id(query, entry, &list->source.place)) {
            ids++;
        } else {
            return false;
        }
    }
    if (headings && ids == 0)
        failure(&list->source.place, "the list has no id: for a list of keys, use -K");
    return ids > 0 || headings == 0;
}

bool query_add_ids(struct query *query, const char *file_and_column)
{
    struct list_file list;
    const bool sound = list_open(&list, file_and_column) && read_ids(query, &list);

    query->has_ids = true; /* an empty list selects nothing, not everything */
    return list_close(&list) && sound;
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
                    "PUT_ROLLEDBACK, PURGED, EXPIRED and UNKNOWN",
                    SPAN_ARG(name));
            return false;
        }
        query->fates |= 1U << fate;
    } while (list.len);
    return true;
}

static bool selects_by_content(const struct query *query)
{
    return search_is_asked(&query->search) || query->keys.wanted.all.count > 0;
}

static bool selects(const struct query *query)
{
    return query->has_ids || selects_by_content(query);
}

static bool has_wanted_id(const struct query *query, const struct row *row)
{
    char id[ID_SIZE];

    for (enum column column = COL_MSGID; column <= COL_GROUPID; column++)
        if (id_parse(id, row->col[column]) && map_find(&query->ids, KEY_OF(id)))
            return true;
    return false;
}

/* False if it is already certain that the row will not be printed. */
static bool may_be_in_story(const struct query *query, const struct row *row, bool matches_content)
{
    const enum op op = row->op;

    if (!row_is_message(row) && op != OP_GET)
        return op == OP_PREPARE || op == OP_COMMIT || op == OP_ROLLBACK || op == OP_INFLIGHT ||
               op == OP_PURGE;
    if (!queue_is_unnamed(row->col[COL_QUEUE]) &&
        !queue_set_has(&query->queues, row->col[COL_QUEUE]))
        return false;
    return op == OP_GET || !query->follows_nothing ||
           (matches_content &&
            (!query->has_ids || map_count(&query->txns.names) || has_wanted_id(query, row)));
}

static void note_flag(struct buf *note, struct span flag, bool is_set)
{
    if (is_set) {
        attrs_open(note, flag);
        buf_add_char(note, 'y');
    }
}

/* Notes what is needed later of a message, and returns whether its content is what is asked for. */
static bool note_message(struct query *query, const struct row *row)
{
    struct buf *note = &query->note;
    const struct key_match keys = keys_match(&query->keys, row);
    const bool matches =
        keys.is_wanted && (!search_is_asked(&query->search) || search_matches(&query->search, row));

    query->has_match |= matches;
    if (!query->has_match && (search_is_asked(&query->search) || keys.set.len == 0))
        opaque_count(&query->opaque, row);
    if (query->keeps_details || query->keeps_getters || query->has_ids) {
        query->getters.only = query->keeps_details || query->keeps_getters ? NULL : &query->ids;
        getters_add(&query->getters, row);
    }
    note_flag(note, NOTE_SELECTED, matches && selects_by_content(query));
    note_flag(note, NOTE_EXCLUDED, keys.is_excluded);
    note_flag(note, NOTE_PARTIAL, keys.is_partial);
    if (query->keeps_senders || query->keeps_details)
        stay_note_sender(note, row);
    if (query->keeps_details)
        explain_add_details(note, row);
    if (query->needs_judge)
        judge_note(&query->judge, note, row);
    else if (query->repeats_by == REPEATS_BY_BODY)
        payload_note(note, row, &query->message);
    /* A text or a key finds every copy of a publication by itself. */
    if (query->keeps_details || query->has_ids)
        query->has_publications |= publication_note(note, row, &query->message);
    stay_note_key(note, keys.set); /* last, since a batch has many */
    return matches;
}

void query_add_row(struct query *query, const struct row *row)
{
    buf_clear(&query->note);
    const bool matches_content = row_is_message(row) && note_message(query, row);

    streams_add(&query->ledger.streams, row, buf_span(&query->note),
                (query->keeps_rows && may_be_in_story(query, row, matches_content)) ||
                    wanted_txns_need(&query->txns, row));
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

static enum match match_of_ids(const struct query *query, const struct ledger_entry *stay)
{
    struct wanted_id *msgid = find_wanted(query, stay->ids.msgid);
    const struct wanted_id *groupid = find_wanted(query, stay->ids.groupid),
                           *correlid = find_wanted(query, stay->ids.correlid);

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

static enum match match_of(const struct query *query, size_t index, const struct ledger_entry *stay)
{
    const enum match by_ids = query->has_ids ? match_of_ids(query, stay) : MATCH_OWN_ID,
                     match = query->choices[index].is_in_wanted_txn ? MATCH_OWN_ID : by_ids;

    return selects_by_content(query) && !attrs_find(stay->note, NOTE_SELECTED).len ? MATCH_NONE
                                                                                   : match;
}

/* A reply has its request's MsgId as CorrelId, so that id asks only for the request. */
static bool is_asked_for(const struct query *query, size_t index, struct ledger *ledger)
{
    struct ledger_entry stay;

    if (query->choices[index].match != MATCH_CORRELID)
        return query->choices[index].match != MATCH_NONE;
    ledger_read(ledger, index, &stay);
    return !find_wanted(query, stay.ids.correlid)->is_a_msgid || find_wanted(query, stay.xqh_msgid);
}

/* The best matches go first, so that the others can be reached from them and say how. */
static void select_and_follow(struct query *query)
{
    struct ledger *ledger = &query->ledger;
    struct story_ties ties = {.ledger = ledger,
                              .choices = query->choices,
                              .follows_transactions = query->follows_transactions,
                              .has_publications = query->has_publications};
    struct ledger_entry stay;
    bool found_any = false;

    wanted_txns_mark(&query->txns, ledger, query->choices);
    for (size_t i = 0; selects(query) && i < ledger_count(ledger); i++) {
        ledger_read(ledger, i, &stay);
        query->choices[i].match = (uint8_t)match_of(query, i, &stay);
        found_any |= query->choices[i].match != MATCH_NONE;
    }
    /* Only now is it known which of the ids are MsgIds. */
    for (size_t i = 0; query->follows_nothing && i < ledger_count(ledger); i++) {
        if (query->choices[i].match == MATCH_CORRELID) {
            ledger_read(ledger, i, &stay);
            query->choices[i].match = (uint8_t)match_of(query, i, &stay);
        }
    }
    for (size_t i = 0; i < ledger_count(ledger); i++)
        query->choices[i].is_asked_for = is_asked_for(query, i, ledger);
    if (found_any && !query->follows_nothing)
        story_index(&ties);
    for (enum match match = MATCH_OWN_ID; match < MATCH_NONE; match++)
        for (size_t i = 0; i < ledger_count(ledger); i++)
            if (query->choices[i].match == match)
                story_follow(&ties, i);
    story_free(&ties);
}

static void mark_pair(void *context, size_t earlier, size_t later)
{
    struct choice *choices = context;

    choices[earlier].is_repeat = choices[later].is_repeat = true;
}

static void mark_repeats(struct query *query)
{
    const struct unweighed_puts left_out = repeats_find(
        &query->ledger, query->repeats_by == REPEATS_BY_KEY, mark_pair, query->choices);

    if (left_out.unsettled)
        inform(NULL, "-D leaves out %zu put%s not known to have committed", left_out.unsettled,
               plural(left_out.unsettled));
    if (left_out.unread)
        inform(NULL, "-D leaves out %zu message%s whose payload is damaged or not there",
               left_out.unread, plural(left_out.unread));
}

static bool settle_periods(struct query *query)
{
    struct ledger *ledger = &query->ledger;
    const bool has_period = query->put.is_given || query->get.is_given || query->window.is_given;
    struct window span = NO_WINDOW;
    struct ledger_entry stay;

    for (size_t i = 0; i < ledger->streams.logs.count; i++) {
        window_widen(&span, ledger->streams.logs.items[i]->first_time);
        window_widen(&span, ledger->streams.logs.items[i]->last_time);
    }
    for (size_t i = 0; has_period && i < ledger_count(ledger); i++) {
        ledger_read(ledger, i, &stay);
        window_widen(&span, stay.put.time.from);
    }
    return period_settle(&query->put, span.from, span.until) &&
           period_settle(&query->get, span.from, span.until) &&
           period_settle(&query->window, span.from, span.until);
}

bool query_build(struct query *query)
{
    if (!keys_finish(&query->keys))
        return false;
    query->ledger.keeps_backouts = query->keeps_details || query->needs_judge;
    ledger_build(&query->ledger);
    return true;
}

size_t query_choose(struct query *query)
{
    struct ledger *ledger = &query->ledger;
    struct account account = {0};

    streams_warn(&ledger->streams, "it is not known which messages are still on their queues");
    query->choices = memory_zeroed(ledger_count(ledger), sizeof *query->choices);
    if (!settle_periods(query) || !windows_are_covered(query))
        return NOT_FOUND;
    select_and_follow(query);
    if (query->repeats_by)
        mark_repeats(query);
    query->judge.has_keys = keys_are_asked(&query->keys);
    if (query->needs_judge)
        judge_open(&query->judge, ledger);
    narrow_choices(query, &account);
    report_strays(query);
    report_absence(query, account.reached, account.chosen);
    account_report(&account, query);
    return account.chosen;
}

void query_free(struct query *query)
{
    map_free(&query->ids);
    map_free(&query->txns.names);
    map_free(&query->queues);
    getters_free(&query->getters);
    buf_free(&query->opaque.bytes);
    search_free(&query->search);
    keys_free(&query->keys);
    judge_free(&query->judge);
    unpacked_row_free(&query->message);
    ledger_free(&query->ledger);
    free(query->choices);
    buf_free(&query->note);
}
