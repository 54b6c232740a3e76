/*
 * Rows that have been through mqlog-txn before. If all of its output is here, the model works
 * everything out again. If rows may have been filtered out since, that run saw more than this one,
 * and what it found stands. It did not see the other streams of the input, though.
 */
#include "model/parts.h"

bool earlier_tells_transaction(const struct transaction *txn, const struct row_facts *facts,
                               bool *continues)
{
    *continues = facts->earlier.txn == txn->earlier.txn;
    return facts->earlier.stands && txn->earlier.stands && facts->stream == txn->stream;
}

/* An outcome that was not final stands only if the log goes no further than that run saw. */
void earlier_corrects_outcome(const struct model *model, struct transaction *txn)
{
    const struct earlier_run *earlier = &txn->earlier;

    if (earlier->stands &&
        (outcome_is_final(earlier->outcome) ||
         (!outcome_is_final(txn->outcome) && txn->stream == model->last.stream))) {
        txn->outcome = earlier->outcome;
        txn->why = earlier->why ? earlier->why : txn->why;
    }
}

void earlier_note_stay(struct model *model, struct stay *stay, const struct row_facts *facts)
{
    if (!facts->earlier.stands || map_find(&model->by_put, KEY_OF(stay->put_pos)))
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

/* The stay that the row's `put` names. One is begun if its put has been filtered out. */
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

/* Even in a whole stream that run may have had the bodies, and so have told twins apart. */
void earlier_corrects_original(struct model *model, struct step *step, struct stay **original)
{
    const struct row_facts *facts = step->facts;
    const struct earlier_run *earlier = &facts->earlier;

    if (earlier->outcome == OUTCOME_NONE || (*original && (*original)->stream != facts->stream))
        return;
    if (earlier->outcome != OUTCOME_COMPACTION)
        *original = NULL;
    else if (earlier->stands && earlier->put_pos)
        *original = stay_named(model, step);
}

bool earlier_corrects_message(struct model *model, struct step *step, struct stay **stay)
{
    const struct row_facts *facts = step->facts;
    const bool has_put = facts->earlier.put_pos != 0;

    if (!facts->earlier.stands) /* release 1.0.0 matched across a gap, and its streams keep that */
        return has_put && !facts->is_measured && *stay &&
               (*stay)->put_pos == facts->earlier.put_pos;
    if (*stay && (*stay)->stream != facts->stream && (!has_put || is_of_message(facts, *stay)))
        return false;
    *stay = has_put ? stay_named(model, step) : NULL;
    if (*stay)
        stay_move(model, step, *stay);
    if (*stay && facts->is_measured && (facts->assumed & ASSUMED_GAP))
        stay_doubt(*stay, WHY_HOLE);
    step->displaced = 0;
    return true;
}

/* An INFLIGHT row has the counts of the run that wrote it. */
struct transaction *earlier_recall_counts(struct model *model, const struct row_facts *facts)
{
    struct transaction *txn = map_find(&model->by_xid, facts->xid);

    if (!txn || !txn->has_records ||
        (txn->earlier.txn != facts->earlier.txn && txn->last_pos != facts->prev))
        return NULL;
    if (txn->puts < facts->earlier.puts)
        txn->puts = facts->earlier.puts;
    if (txn->gets < facts->earlier.gets)
        txn->gets = facts->earlier.gets;
    return txn;
}
