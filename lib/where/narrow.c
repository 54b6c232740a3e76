#include "where/narrow.h"

#include "ledger/stay_table.h"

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

/* What standard error says besides the account. */
struct caveats {
    uint64_t unknown[WHY_COUNT];
    size_t straddling, perhaps_outside, across_gaps, keyless;
};

static bool is_printed(struct query *query, struct account *account, struct caveats *caveats,
                       size_t index, const struct ledger_entry *stay)
{
    struct choice *choice = &query->choices[index];
    const enum overlap overlap = overlap_of(query, stay);
    const bool is_candidate = overlap != OVERLAP_NONE ||
                              (query_accounts(query) && stay->why && may_be_asked_for(query, stay));

    caveats->keyless +=
        is_candidate && keys_are_asked(&query->keys) && stay_noted(stay, ATTR_KEY).len == 0;
    if (!choice->is_chosen || (query->repeats_by && !choice->is_repeat))
        return false;
    /* Also those that -F or -G leaves out, since their true fate may be the one asked for. */
    caveats->unknown[stay->why] += period_overlap(&query->put, stay->put.time) != OVERLAP_NONE &&
                                   stay_overlap(query, stay) != OVERLAP_NONE;
    choice->straddles = overlap == OVERLAP_PART || stay_overlap(query, stay) == OVERLAP_PART;
    if (query_accounts(query))
        return is_candidate && account_add(account, query, index, stay);
    caveats->straddling += overlap == OVERLAP_PART;
    caveats->perhaps_outside +=
        overlap == OVERLAP_WHOLE && stay_overlap(query, stay) == OVERLAP_PART;
    caveats->across_gaps +=
        overlap == OVERLAP_WHOLE && (stay->get.assumed & ASSUMED_GAP) && !stay->why;
    return overlap == OVERLAP_WHOLE;
}

static void report_caveats(const struct caveats *caveats)
{
    why_report(caveats->unknown, "fate", "message", "UNKNOWN");
    if (caveats->straddling)
        inform(NULL,
               "%zu message%s left out, because the time is only an estimate, and may be outside "
               "the window: widen the window to see them",
               caveats->straddling, caveats->straddling == 1 ? " is" : "s are");
    if (caveats->perhaps_outside)
        inform(NULL,
               "%zu message%s listed may lie outside the window, since a time is not known exactly",
               caveats->perhaps_outside, plural(caveats->perhaps_outside));
    if (caveats->across_gaps)
        inform(NULL,
               "%zu get%s matched across a gap in the log, and may have taken another message",
               caveats->across_gaps, caveats->across_gaps == 1 ? " was" : "s were");
    if (caveats->keyless)
        inform(NULL, "%zu message%s no key in the place that -k gives", caveats->keyless,
               caveats->keyless == 1 ? " has" : "s have");
}

void narrow_choices(struct query *query, struct account *account)
{
    struct ledger *ledger = &query->ledger;
    struct caveats caveats = {0};
    struct ledger_entry stay;

    for (size_t i = 0; i < ledger_count(ledger); i++) {
        struct choice *choice = &query->choices[i];

        choice->doubt = HOLD_NONE;
        /* -K cannot select a message without a key, so those are counted among all. */
        if (!choice->is_chosen && query->keys.wanted.all.count == 0)
            continue;
        ledger_read(ledger, i, &stay);
        account->reached += choice->is_chosen;
        choice->is_chosen = queue_set_has(&query->queues, queue_label(stay.queue)) &&
                            is_printed(query, account, &caveats, i, &stay);
        account->chosen += choice->is_chosen;
    }
    account_finish(account, query);
    queue_set_warn(&query->queues, ledger_has_unnamed_queue(ledger));
    report_caveats(&caveats);
}
