#include "verdict/judge.h"

#include "ledger/stay_table.h"

/*
 * Rows that were all judged before are a selection, in which nearly every stay would get these
 * holds. The earlier judge saw the whole input, so only its word on them counts.
 */
#define HOLDS_OF_FILTERING                                                                         \
    (HOLD_BIT(HOLD_FATE) | HOLD_BIT(HOLD_UNSEEN) | HOLD_BIT(HOLD_NEXT_LOG) |                       \
     HOLD_BIT(HOLD_INCOMPLETE))

void judge_note(struct judge *judge, struct buf *note, const struct row *row)
{
    struct number_text text;

    clues_note(&judge->clues, note, row);
    if (row_has(row, ATTR_VERDICT))
        attrs_add_escaped(note, ATTR_VERDICT, number_format(&text, row_verdict(row)));
    else
        judge->has_unjudged_put |= row->op == OP_PUT;
}

void judge_open(struct judge *judge, struct ledger *ledger)
{
    struct group_position position;
    struct ledger_entry stay;

    clues_index(&judge->clues, ledger);
    for (size_t i = 0; i < ledger_count(ledger); i++) {
        if (!judge->clues.stays[i].group)
            continue;
        ledger_read(ledger, i, &stay);
        if (entry_put_committed(&stay) && stay_position(&stay, &position))
            groups_add(&judge->groups, queue_label(stay.queue), &position);
    }
    groups_settle(&judge->groups, true);
}

void judge_tell_destination(struct judge *judge, size_t index, struct span queue)
{
    judge->clues.stays[index].is_dead_letter = true;
    judge->clues.stays[index].destination = (uint32_t)hash_bytes(queue);
}

hold_set stay_flaws(const struct ledger_entry *stay)
{
    return hold_if(stay->is_damaged || !stay->has_put_row, HOLD_DAMAGED) |
           hold_if(stay->fate == FATE_UNKNOWN || (stay->get.assumed & ASSUMED_GAP), HOLD_FATE);
}

/*
 * Only the fates that are listed here can permit a replay, so a fate that is added later does not.
 */
static hold_set holds_of_fate(const struct ledger_entry *stay)
{
    switch (stay->fate) {
    case FATE_CONSUMED:
    case FATE_SENT:
    case FATE_PURGED:
        return 0;
    case FATE_EXPIRED:
        return HOLD_BIT(HOLD_EXPIRED);
    case FATE_ON_QUEUE:
        return hold_if(!stay->is_from_file, HOLD_WAITING);
    case FATE_GET_PENDING:
        return HOLD_BIT(HOLD_LOCKED);
    case FATE_PUT_PENDING:
    case FATE_PUT_ROLLEDBACK:
        return HOLD_BIT(HOLD_UNCOMMITTED);
    default:
        return HOLD_BIT(HOLD_FATE);
    }
}

struct aftermath judge_stay(struct judge *judge, size_t index, const struct ledger_entry *stay)
{
    const struct span earlier = stay_noted(stay, ATTR_VERDICT);
    struct aftermath aftermath = {.reply = NO_WINDOW};
    struct group_position position;

    if (stay->fate != FATE_PUT_ROLLEDBACK)
        aftermath = aftermath_find(&judge->clues, &judge->kin, judge->has_keys, index, stay);
    aftermath.holds |= holds_of_fate(stay) | stay_flaws(stay) |
                       hold_if(stay->put.assumed & ASSUMED_COMPACTION, HOLD_COMPACTION);
    if (judge->clues.stays[index].group && stay_position(stay, &position))
        aftermath.holds |=
            hold_if(!groups_have_whole(&judge->groups, queue_label(stay->queue), &position),
                    HOLD_INCOMPLETE);
    if (earlier.len && !judge->has_unjudged_put)
        aftermath.holds &= ~HOLDS_OF_FILTERING;
    aftermath.holds |= span_u64_or(earlier, 0);
    if (judge->takes_waiting)
        aftermath.holds &= ~HOLD_BIT(HOLD_WAITING);
    return aftermath;
}

struct sent_arrival judge_arrival(struct judge *judge, size_t index,
                                  const struct ledger_entry *stay)
{
    const struct aftermath aftermath = judge_stay(judge, index, stay);

    return aftermath_arrival(&judge->clues, stay, &aftermath);
}

void judge_free(struct judge *judge)
{
    clues_free(&judge->clues);
    kin_free(&judge->kin);
    groups_free(&judge->groups);
}
