/*
 * What to do with rows that have already been through mqlog-txn, and so carry its findings.
 *
 * If all the rows that it wrote are here, the model works everything out again. If rows have been
 * removed since, as by grep, mqlog-txn saw more than the model can, so its findings are trusted
 * over the model's. A transaction that it left open may still end here, because the input may also
 * hold rows that it never saw.
 */
#include "model/parts.h"

/* Sets `*continues` to whether mqlog-txn put the record in `txn`. True if that can be trusted. */
bool earlier_tells_transaction(const struct transaction *txn, const struct row_facts *facts,
                               bool *continues)
{
    *continues = facts->earlier.txn == txn->earlier.txn;
    return facts->earlier.is_trusted && txn->earlier.is_trusted && facts->stream == txn->stream &&
           (*continues || outcome_is_final(txn->earlier.outcome));
}

/*
 * Gives the transaction the outcome that mqlog-txn found. An outcome that is not final is taken
 * only at the end of the log, and only if the log ends with the transaction's own stream.
 */
void earlier_corrects_outcome(const struct model *model, struct transaction *txn)
{
    const struct earlier_run *earlier = &txn->earlier;
    const bool is_latest_word = !model->now && txn->stream == model->spacing.last.stream;

    if (!earlier->is_trusted || !(outcome_is_final(earlier->outcome) || is_latest_word))
        return;
    /* If the outcomes differ, the record that ended the transaction is among those removed. */
    txn->has_unseen_record |= txn->outcome != earlier->outcome;
    txn->outcome = earlier->outcome;
    txn->why = earlier->why ? earlier->why : txn->why;
}

/*
 * mqlog-txn names a message by the pos of its put, so stays from trusted rows are indexed by that.
 */
void earlier_note_stay(struct model *model, struct stay *stay, const struct row_facts *facts)
{
    if (!facts->earlier.is_trusted || map_find(&model->by_put, KEY_OF(stay->put_pos)))
        return;
    map_add(&model->by_put, KEY_OF(stay->put_pos), sizeof(struct ticket *));
    stay->is_recalled = true;
    earlier_hand_over(model, stay, &stay->ticket);
}

void earlier_hand_over(struct model *model, const struct stay *stay, struct ticket *to)
{
    if (stay->is_recalled)
        *(struct ticket **)map_find(&model->by_put, KEY_OF(stay->put_pos)) = to;
}

void earlier_forget_stay(struct model *model, const struct stay *stay)
{
    if (stay->is_recalled)
        map_remove(&model->by_put, map_find(&model->by_put, KEY_OF(stay->put_pos)));
}

static bool is_of_message(const struct row_facts *facts, const struct stay *stay)
{
    return memcmp(facts->ids.msgid, stay->ids.msgid, ID_SIZE) == 0;
}

/*
 * The stay that the row's `put` key names. A new stay is begun if that put has been filtered out.
 */
static struct stay *stay_named(struct model *model, struct step *step)
{
    const struct row_facts *facts = step->facts;
    struct ticket **entry = map_find(&model->by_put, KEY_OF(facts->earlier.put_pos));
    struct stay *stay = entry ? stay_of(model, *entry) : NULL;

    if (stay && stay->is_queued && stay->queue == step->queue && is_of_message(facts, stay))
        return stay;
    stay = stay_begin(model, step, facts->earlier.put_pos);
    stay->put = OUTCOME_COMMITTED;
    return stay;
}

/*
 * mqlog-txn may have compared bodies that are gone now. If it said that this put is no compaction
 * copy of a message that it saw too, believe it, even where all its rows are here.
 */
void earlier_corrects_original(struct model *model, struct step *step, struct stay **original)
{
    const struct row_facts *facts = step->facts;
    const struct earlier_run *earlier = &facts->earlier;

    if (earlier->outcome == OUTCOME_NONE || (*original && (*original)->stream != facts->stream))
        return;
    if (earlier->outcome != OUTCOME_COMPACTION)
        *original = NULL;
    else if (earlier->is_trusted && earlier->put_pos)
        *original = stay_named(model, step);
}

/*
 * `*stay` is the message in the get's slot, and becomes the message that mqlog-txn matched with the
 * get. If the message in the slot came from another stream, which that run did not see, the model
 * decides, unless the get's MsgId shows that it took a different message.
 */
bool earlier_corrects_message(struct model *model, struct step *step, struct stay **stay)
{
    const struct row_facts *facts = step->facts;
    const bool has_put = facts->earlier.put_pos != 0;

    if (!facts->earlier.is_trusted ||
        (*stay && (*stay)->stream != facts->stream && (!has_put || is_of_message(facts, *stay))))
        return false;
    if (!has_put) { /* the slot was empty, unless these rows are from two runs of mqlog-txn */
        if (*stay)
            stay_doubt(*stay, WHY_FILTERED);
        *stay = NULL;
        return true;
    }
    *stay = stay_named(model, step);
    stay_move(model, step, *stay);
    if (facts->assumed & ASSUMED_GAP)
        stay_doubt(*stay, WHY_HOLE);
    step->displaced = 0;
    return true;
}

/* An INFLIGHT row counts the puts and gets that mqlog-txn saw. */
void earlier_recall_counts(struct model *model, const struct row_facts *facts)
{
    struct transaction *txn = map_find(&model->by_xid, facts->xid);

    if (!txn || !txn->has_records ||
        (txn->earlier.txn != facts->earlier.txn && txn->last_pos != facts->prev))
        return;
    if (txn->puts < facts->earlier.puts)
        txn->puts = facts->earlier.puts;
    if (txn->gets < facts->earlier.gets)
        txn->gets = facts->earlier.gets;
}
