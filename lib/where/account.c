#include "where/account.h"

#include "ledger/stay_table.h"

hold_set query_verdict(struct query *query, size_t index, const struct ledger_entry *stay)
{
    const struct choice *choice = &query->choices[index];
    const struct span key_set = stay_noted(stay, ATTR_KEY);

    return (query->needs_judge ? judge_stay(&query->judge, index, stay).holds : stay_flaws(stay)) |
           hold_if(!choice->is_asked_for, HOLD_LINKED) |
           hold_if(query->keys.excluded.all.count && key_set.len == 0, HOLD_NO_KEY) |
           hold_if(keys_have_lookalike(&query->keys, key_set), HOLD_LOOKALIKE) |
           hold_if(attrs_find(stay->note, NOTE_PARTIAL).len > 0, HOLD_PARTIAL) |
           hold_if(choice->straddles, HOLD_WINDOW) | hold_if(choice->is_apart, HOLD_INCOMPLETE);
}

/*
 * The reasons for which a stay is not printed. A row of -r bears its verdict, so it is printed, and
 * mqlog-extract then accounts for it in the manifest.
 */
static hold_set holds_that_hide(const struct query *query)
{
    if (query->wants_replayable)
        return ~(hold_set)0;
    if (query->keeps_rows)
        return 0;
    return (HOLDS_OF_QUERY | HOLD_BIT(HOLD_DAMAGED)) &
           ~hold_if(query->fates >> FATE_UNKNOWN & 1, HOLD_FATE);
}

/*
 * The reasons for which a stay is not counted as kept. Rows are for a replay, so all count. -U in
 * place of -r lists the same, but that a message is still there is no doubt about it.
 */
static hold_set holds_that_count(const struct query *query)
{
    if (query->keeps_rows)
        return ~(hold_set)0;
    return holds_that_hide(query) | (query->wants_doubtful ? ~HOLD_BIT(HOLD_WAITING) : 0);
}

bool account_add(struct account *account, struct query *query, size_t index,
                 const struct ledger_entry *stay)
{
    struct group_position position;

    if (attrs_find(stay->note, NOTE_EXCLUDED).len &&
        !keys_are_confused(&query->keys, stay_noted(stay, ATTR_KEY))) {
        account->excluded++;
        return false;
    }
    const hold_set verdict = query_verdict(query, index, stay) & ~query->accepted,
                   holds = verdict & holds_that_count(query);
    const bool has_moved_on = (holds & HOLDS_MOVED_ON) && !(verdict & HOLDS_NOT_GONE);
    const enum hold doubt = has_moved_on ? HOLD_NONE : holds_first(holds);

    ++*(has_moved_on ? &account->moved_on : doubt ? &account->in_doubt[doubt] : &account->kept);
    query->choices[index].doubt = (uint8_t)doubt;
    if (!verdict && (holds_that_count(query) & ~query->accepted & HOLD_BIT(HOLD_INCOMPLETE)) &&
        stay_position(stay, &position)) {
        groups_add(&account->groups, queue_label(stay->queue), &position);
        *ARRAY_PUSH(account->members) = index;
    }
    return query->wants_doubtful ? doubt != HOLD_NONE : !(verdict & holds_that_hide(query));
}

void account_finish(struct account *account, struct query *query)
{
    struct group_position position;
    struct ledger_entry stay;

    groups_settle(&account->groups, false);
    for (size_t i = 0; i < account->members.count; i++) {
        struct choice *choice = &query->choices[account->members.items[i]];

        ledger_read(&query->ledger, account->members.items[i], &stay);
        if (!stay_position(&stay, &position) ||
            groups_have_whole(&account->groups, queue_label(stay.queue), &position))
            continue;
        account->kept--;
        account->in_doubt[HOLD_INCOMPLETE]++;
        account->chosen -= choice->is_chosen;
        choice->is_apart = true;
        choice->doubt = HOLD_INCOMPLETE;
        choice->is_chosen = query->wants_doubtful || !query->wants_replayable;
        account->chosen += choice->is_chosen;
    }
    groups_free(&account->groups);
    free(account->members.items);
}

void account_report(const struct account *account, const struct query *query)
{
    size_t in_doubt = 0;

    if (!query_accounts(query))
        return;
    for (size_t doubt = 0; doubt < HOLD_COUNT; doubt++) {
        const struct hold_name *name = &hold_names[doubt];
        const size_t count = account->in_doubt[doubt];

        if (count)
            inform(NULL, "%zu in doubt (%s): %s%s%s", count, name->word, name->explanation,
                   name->remedy ? ": " : "", name->remedy ? name->remedy : "");
        in_doubt += count;
    }
    if (in_doubt && query->keeps_rows)
        inform(NULL, "those in doubt will not be replayed; %s in place of -r lists them",
               account->in_doubt[HOLD_WAITING] && !query->wants_replayable ? "-T -U" : "-U");
    else if (in_doubt && !query->wants_doubtful)
        inform(NULL, "those in doubt are left out; -U lists them");
    inform(NULL, "%zu selected = %zu kept + %zu excluded + %zu moved on + %zu in doubt",
           account->kept + account->excluded + account->moved_on + in_doubt, account->kept,
           account->excluded, account->moved_on, in_doubt);
}
