#include "where/narrow.h"

#include "ledger/stay_table.h"
#include "stream/escape.h"

static bool has_fate(const struct query *query, enum fate fate)
{
    return query->fates >> fate & 1;
}

/* How the time for which the message was on its queue stands to -W. */
static enum overlap stay_overlap(const struct query *query, const struct ledger_entry *stay)
{
    struct window end = NO_WINDOW;

    if (stay->fate == FATE_PUT_ROLLEDBACK)
        end = stay->put.time;
    else if (stay->fate == FATE_ON_QUEUE || stay->fate == FATE_PUT_PENDING ||
             stay->fate == FATE_GET_PENDING)
        end = STILL_GOING;
    else if (stay->fate != FATE_UNKNOWN && stay->get.pos)
        end = stay->get.time;
    return period_meets(&query->window, stay->put.time, end);
}

static enum overlap overlap_of(const struct query *query, const struct ledger_entry *stay)
{
    if ((query->fates && !has_fate(query, stay->fate)) ||
        (query->get.is_given && !entry_has_get(stay)) || stay_overlap(query, stay) == OVERLAP_NONE)
        return OVERLAP_NONE;
    const enum overlap put = period_overlap(&query->put, stay->put.time),
                       get = period_overlap(&query->get, stay->get.time);

    return put < get ? put : get;
}

/* Whether the true fate of an UNKNOWN stay, and the time of its true get, may be those asked for.
 */
static bool may_be_asked_for(const struct query *query, const struct ledger_entry *stay)
{
    const bool has_left = stay->get.outcome == OUTCOME_COMMITTED;
    const struct window get = {stay->put.time.from, has_left ? stay->get.time.until : NO_MOMENT};

    return period_overlap(&query->put, stay->put.time) != OVERLAP_NONE &&
           period_overlap(&query->get, get) != OVERLAP_NONE &&
           stay_overlap(query, stay) != OVERLAP_NONE;
}

static enum stay_doubt doubt_of(struct query *query, const struct ledger_entry *stay,
                                enum overlap overlap)
{
    const struct span key = stay_noted(stay, ATTR_KEY);

    if (stay->is_damaged || !stay->has_put_row)
        return IN_DOUBT_DAMAGED;
    if (query->keys.excluded.all.count && key.len == 0)
        return IN_DOUBT_NO_KEY;
    if (keys_may_exclude(&query->keys, key))
        return IN_DOUBT_LOOKALIKE;
    if (stay->fate == FATE_UNKNOWN ? !has_fate(query, FATE_UNKNOWN)
                                   : (stay->get.assumed & ASSUMED_GAP) != 0)
        return IN_DOUBT_FATE;
    return overlap == OVERLAP_WHOLE && stay_overlap(query, stay) == OVERLAP_WHOLE ? IN_NO_DOUBT
                                                                                  : IN_DOUBT_WINDOW;
}

/* Counts the stay under one heading, and returns whether to print it. */
static bool account_for(struct query *query, struct account *account, size_t index,
                        const struct ledger_entry *stay, enum overlap overlap)
{
    struct trail trail = {0};

    if (attrs_find(stay->note, NOTE_EXCLUDED).len) {
        account->excluded++;
        return false;
    }
    if (query->wants_trail_ends)
        trail = trail_of(&query->trails, index, stay);
    if (trail.onward != ONWARD_NONE) {
        account->moved_on++;
        return false;
    }
    enum stay_doubt doubt = doubt_of(query, stay, overlap);

    if (doubt == IN_NO_DOUBT)
        doubt = trail.doubt;
    ++*(doubt ? &account->in_doubt[doubt] : &account->kept);
    query->choices[index].doubt = (uint8_t)doubt;
    return (doubt != IN_NO_DOUBT) == query->wants_doubtful;
}

/* What standard error says besides the account. */
struct caveats {
    uint64_t unknown[WHY_COUNT];
    size_t straddling, perhaps_outside, across_gaps, keyless, ambiguous;
};

static void count_keyless(struct caveats *caveats, const struct ledger_entry *stay)
{
    if (stay_noted(stay, ATTR_KEY).len == 0) {
        caveats->keyless++;
        caveats->ambiguous += attrs_find(stay->note, NOTE_AMBIGUOUS).len > 0;
    }
}

static bool is_printed(struct query *query, struct account *account, struct caveats *caveats,
                       size_t index, const struct ledger_entry *stay)
{
    const struct choice *choice = &query->choices[index];
    const enum overlap overlap = overlap_of(query, stay);
    const bool is_candidate = overlap != OVERLAP_NONE ||
                              (query_accounts(query) && stay->why && may_be_asked_for(query, stay));

    if (is_candidate && keys_are_asked(&query->keys))
        count_keyless(caveats, stay);
    if (!choice->is_chosen || (query->repeats_by && !choice->is_repeat))
        return false;
    /* Also those that -F or -G leaves out, since their true fate may be the one asked for. */
    caveats->unknown[stay->why] += period_overlap(&query->put, stay->put.time) != OVERLAP_NONE &&
                                   stay_overlap(query, stay) != OVERLAP_NONE;
    if (query_accounts(query))
        return is_candidate && account_for(query, account, index, stay, overlap);
    caveats->straddling += overlap == OVERLAP_PART;
    caveats->perhaps_outside +=
        overlap == OVERLAP_WHOLE && stay_overlap(query, stay) == OVERLAP_PART;
    caveats->across_gaps +=
        overlap == OVERLAP_WHOLE && (stay->get.assumed & ASSUMED_GAP) && !stay->why;
    return overlap == OVERLAP_WHOLE;
}

static void report_caveats(const struct caveats *caveats)
{
    why_report(caveats->unknown, "stay", "UNKNOWN");
    if (caveats->straddling)
        inform(NULL,
               "%zu message%s left out, because the estimated time straddles the window: widen it "
               "to see them",
               caveats->straddling, caveats->straddling == 1 ? " is" : "s are");
    if (caveats->perhaps_outside)
        inform(NULL,
               "%zu stay%s listed may lie outside the window, since a time is not known exactly",
               caveats->perhaps_outside, plural(caveats->perhaps_outside));
    if (caveats->across_gaps)
        inform(NULL,
               "%zu get%s matched across a gap in the log, and may have taken another message",
               caveats->across_gaps, caveats->across_gaps == 1 ? " was" : "s were");
    if (caveats->keyless)
        inform(NULL, "%zu message%s no key", caveats->keyless,
               caveats->keyless == 1 ? " has" : "s have");
    if (caveats->ambiguous)
        inform(NULL, "in %zu of those, -k finds several values that differ: give it a longer path",
               caveats->ambiguous);
}

static uint64_t hash_of_key(const struct ledger_entry *stay)
{
    const struct span key = stay_noted(stay, ATTR_KEY);

    return key.len ? hash_bytes(key) : NO_HASH;
}

/* Whether `stay` suggests that the work of a stay that is kept, with the same key, was done. */
static bool may_have_done_its_work(struct query *query, size_t index,
                                   const struct ledger_entry *stay, size_t kept_index)
{
    struct ledger_entry kept;

    ledger_peek(&query->ledger, kept_index, &kept);
    if (!entry_put_committed(stay) || memcmp(stay->ids.msgid, kept.ids.msgid, ID_SIZE) == 0)
        return false;
    return stay->queue == kept.queue ? trail_of(&query->trails, index, stay).onward != ONWARD_NONE
                                     : index > kept_index;
}

/* A shared key is no link, since the log does not show that one message came of the other. */
static void warn_of_shared_keys(struct query *query, size_t kept_count)
{
    struct ledger *ledger = &query->ledger;
    struct stay_index kept = {0};
    struct ledger_entry stay;

    stay_index_expect(&kept, kept_count);
    for (size_t i = 0; i < ledger_count(ledger); i++) {
        if (!query->choices[i].is_chosen)
            continue;
        ledger_read(ledger, i, &stay);
        if (entry_has_get(&stay))
            stay_index_add(&kept, hash_of_key(&stay), i);
    }
    stay_index_sort(&kept);
    for (size_t i = 0; i < ledger_count(ledger); i++) {
        if (query->choices[i].is_chosen)
            continue;
        ledger_read(ledger, i, &stay);
        const struct holders twins = stay_index_find(&kept, hash_of_key(&stay));

        if (twins.count && may_have_done_its_work(query, i, &stay, twins.items[0].index))
            warning(NULL,
                    "a message that is kept may have been processed: another with its key, %.*s, "
                    "was put on %.*s; look at both with -K before a replay",
                    SPAN_ARG(unescape_into(&query->keys.unescaped, stay_noted(&stay, ATTR_KEY))),
                    SPAN_ARG(queue_label(stay.queue)));
    }
    stay_index_free(&kept);
}

void narrow_choices(struct query *query, struct account *account)
{
    struct ledger *ledger = &query->ledger;
    struct caveats caveats = {0};
    struct ledger_entry stay;

    for (size_t i = 0; i < ledger_count(ledger); i++) {
        struct choice *choice = &query->choices[i];

        choice->doubt = IN_NO_DOUBT;
        /* -K cannot select a message without a key, so those are counted among all. */
        if (!choice->is_chosen && query->keys.wanted.all.count == 0)
            continue;
        ledger_read(ledger, i, &stay);
        account->reached += choice->is_chosen;
        choice->is_chosen = queue_set_has(&query->queues, queue_label(stay.queue)) &&
                            is_printed(query, account, &caveats, i, &stay);
        account->chosen += choice->is_chosen;
    }
    if (query->wants_trail_ends && !query->wants_doubtful && keys_are_asked(&query->keys) &&
        account->kept)
        warn_of_shared_keys(query, account->kept);
    queue_set_warn(&query->queues, ledger_has_unnamed_queue(ledger));
    report_caveats(&caveats);
}

void account_report(const struct query *query, const struct account *account)
{
    size_t in_doubt = 0;

    if (!query_accounts(query))
        return;
    for (size_t doubt = 0; doubt < IN_DOUBT_COUNT; doubt++) {
        const size_t count = account->in_doubt[doubt];

        if (count)
            inform(NULL, "%zu in doubt, because %s: %s", count, stay_doubt_texts[doubt].cause,
                   stay_doubt_texts[doubt].remedy);
        in_doubt += count;
    }
    if (in_doubt && !query->wants_doubtful)
        inform(NULL, "those in doubt are left out; -U lists them");
    inform(NULL, "%zu selected = %zu kept + %zu excluded + %zu moved on + %zu in doubt",
           account->kept + account->excluded + account->moved_on + in_doubt, account->kept,
           account->excluded, account->moved_on, in_doubt);
}
