#include "dlq/unchosen.h"

#include "ledger/dead_letters.h"
#include "stream/line.h"

struct member_note {
    struct group_position position;
    char queue[NAME_SIZE + 1]; /* where it is bound */
};

void unchosen_open(struct unchosen *unchosen)
{
    backlog_open(&unchosen->members, sizeof(struct member_note), 4 * MIB);
}

/*
 * A file's message that is put back where it was is no replay, and `unchosen` tells mqlog-extract
 * that. A log's message never left its queue.
 */
void unchosen_pass(struct unchosen *unchosen, struct row *row)
{
    if (!unchosen->keeps_routes)
        letter_forget_route(row);
    row_drop(row, ATTR_VERDICT);
    row_drop(row, ATTR_ACCEPTED);
    if (row->op == OP_MSG)
        row_set_attr(row, ATTR_UNCHOSEN, SPAN("yes"));
    unchosen->passed++;
    row_emit(&unchosen->out, row);
}

static bool is_permitted(struct unchosen *unchosen, const struct row *row, hold_set verdict)
{
    struct row *trial = &unchosen->trial;

    memcpy(trial->col, row->col, sizeof trial->col);
    trial->bytes = (struct row_bytes){0};
    trial->pos = row->pos;
    trial->op = row->op;
    trial->outcome = row->outcome;
    trial->place = row->place;
    row_set_words(trial, row->col[COL_ATTRS]);
    row_set_verdict(trial, verdict, unchosen->accepted);
    if (!handler_treat(unchosen->handler, trial))
        return false;
    line_escape_columns(trial, &unchosen->cells);
    candidate_read(&unchosen->candidate, trial);
    return permit_ask(&unchosen->permit, &unchosen->candidate, trial) == HOLD_NONE;
}

void unchosen_try(struct unchosen *unchosen, struct row *row, hold_set verdict)
{
    const struct replay_candidate *candidate = &unchosen->candidate;
    struct member_note note;

    if (!is_permitted(unchosen, row, verdict)) {
        unchosen_pass(unchosen, row);
    } else if (candidate->position.is_member && !(unchosen->accepted & HOLD_BIT(HOLD_INCOMPLETE))) {
        memset(&note, 0, sizeof note); /* the padding goes to the spool too */
        note.position = candidate->position;
        span_copy(note.queue, buf_span(&candidate->queue)); /* a longer name is not permitted */
        groups_add(&unchosen->groups, span_of(note.queue), &note.position);
        backlog_push(&unchosen->members, row, &note);
    }
}

void unchosen_finish(struct unchosen *unchosen)
{
    groups_settle(&unchosen->groups, false);
    for (struct member_note note; backlog_peek(&unchosen->members, &note);) {
        backlog_pop(&unchosen->members, &unchosen->trial);
        if (!groups_have_whole(&unchosen->groups, span_of(note.queue), &note.position))
            unchosen_pass(unchosen, &unchosen->trial);
    }
    row_free(&unchosen->trial);
    buf_free(&unchosen->cells);
    candidate_free(&unchosen->candidate);
    permit_free(&unchosen->permit);
    groups_free(&unchosen->groups);
    backlog_free(&unchosen->members);
}
