#include "extract/group_gate.h"

struct gate_note {
    struct place place;
    bool is_permitted_member;
};

/* Messages from files need no verdict, and are written with a warning if their group is not whole.
 */
static bool may_be_judged_member(const struct row *row)
{
    return row_is_message(row) && row_has(row, ATTR_VERDICT) &&
           (row->col[COL_GROUPID].len || span_has(row_attr(row, ATTR_HEADERS), "MDE"));
}

static void take_row(void *context, struct row *row)
{
    struct group_gate *gate = context;
    struct replay_candidate *candidate = &gate->candidate;
    struct gate_note note;

    memset(&note, 0, sizeof note); /* the padding goes to the spool too */
    note.place = row->place;
    if (may_be_judged_member(row)) {
        candidate_read(candidate, row);
        note.is_permitted_member = candidate->position.is_member &&
                                   permit_ask(&gate->rehearsal, candidate, row) == HOLD_NONE;
    }
    if (note.is_permitted_member)
        groups_add(&gate->groups, buf_span(&candidate->queue), &candidate->position);
    if (note.is_permitted_member || !backlog_is_empty(&gate->waiting))
        backlog_push(&gate->waiting, row, &note);
    else
        row_emit(&gate->out, row);
}

struct row_consumer group_gate_open(struct group_gate *gate, hold_set accepted,
                                    struct row_consumer out)
{
    *gate = (struct group_gate){.out = out, .rehearsal.accepted = accepted};
    backlog_open(&gate->waiting, sizeof(struct gate_note), 4 * MIB);
    return accepted & HOLD_BIT(HOLD_INCOMPLETE)
               ? out
               : (struct row_consumer){.take = take_row, .context = gate};
}

void group_gate_finish(struct group_gate *gate)
{
    struct replay_candidate *candidate = &gate->candidate;
    struct row row = {0};

    groups_settle(&gate->groups, false);
    for (struct gate_note note; backlog_peek(&gate->waiting, &note);) {
        backlog_pop(&gate->waiting, &row);
        row.place = note.place;
        if (note.is_permitted_member) {
            candidate_read(candidate, &row);
            if (!groups_have_whole(&gate->groups, buf_span(&candidate->queue),
                                   &candidate->position))
                row_set_verdict(&row, row_verdict(&row) | HOLD_BIT(HOLD_INCOMPLETE),
                                row_accepted(&row));
        }
        row_emit(&gate->out, &row);
    }
    row_free(&row);
    backlog_free(&gate->waiting);
    groups_free(&gate->groups);
    candidate_free(candidate);
    permit_free(&gate->rehearsal);
}
