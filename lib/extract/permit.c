#include "extract/permit.h"

#include "stream/escape.h"

/* What was first written under a MsgId. */
struct msgid_use {
    bool is_member;
    char groupid[ID_SIZE];
};

void candidate_read(struct replay_candidate *candidate, const struct row *row)
{
    candidate->state = unpack_row_to_send(&candidate->message, row);
    unescape_into(&candidate->queue, row->col[COL_QUEUE]);
    unescape_into(&candidate->qmgr,
                  row_attr(row, row_has(row, ATTR_DESTQM) ? ATTR_DESTQM : ATTR_QMGR));
    candidate->has_sum = candidate->state == UNPACK_WHOLE || candidate->state == UNPACK_EDITED;
    if (candidate->has_sum)
        candidate->sum = sha256_of(buf_span(&candidate->message.body));
    candidate->position = group_position_of(&candidate->message);
}

void candidate_free(struct replay_candidate *candidate)
{
    unpacked_row_free(&candidate->message);
    buf_free(&candidate->queue);
    buf_free(&candidate->qmgr);
}

static bool is_printable(char c)
{
    return c >= ' ' && c <= '~';
}

static bool can_be_name(const struct buf *name)
{
    return name->len <= NAME_SIZE && span_all(buf_span(name), is_printable);
}

static enum hold test_loadable(const struct replay_candidate *candidate, const struct row *row)
{
    if (row_has(row, ATTR_MASKED))
        return HOLD_MASKED;
    if (candidate->state != UNPACK_WHOLE)
        return candidate->state == UNPACK_NO_DATA  ? HOLD_NO_DATA
               : candidate->state == UNPACK_EDITED ? HOLD_EDITED
                                                   : HOLD_DAMAGED;
    if (queue_is_unnamed(buf_span(&candidate->queue)))
        return HOLD_UNNAMED;
    return can_be_name(&candidate->queue) && can_be_name(&candidate->qmgr) ? HOLD_NONE
                                                                           : HOLD_BAD_NAME;
}

/*
 * `puttime` is only about the row's time. `order` is about pieces that were joined in the order of
 * the log, and whose sizes add up to the message.
 */
static bool assumptions_are_safe(const struct row *row)
{
    for (struct span list = row_attr(row, ATTR_ASSUMED); list.len;) {
        const struct span member = span_take_until(&list, ',');

        if (!span_is(member, "puttime") && !span_is(member, "order"))
            return false;
    }
    return true;
}

/* Only chooses the best advice, for a row that is held back in any case. */
static enum hold unsafe_assumption(const struct row *row)
{
    return row_assumes(row, ASSUMED_COMPACTION) ? HOLD_COMPACTION
           : row_assumes(row, ASSUMED_LAYOUT)   ? HOLD_LAYOUT
           : row_assumes(row, ASSUMED_VERSION)  ? HOLD_VERSION
           : row_assumes(row, ASSUMED_GAP)      ? HOLD_UNCOMMITTED
                                                : HOLD_ASSUMED;
}

static enum hold test_evidence(const struct row *row)
{
    const struct span live = row_attr(row, ATTR_LIVE);

    if (!assumptions_are_safe(row))
        return unsafe_assumption(row);
    if (!(row->outcome == OUTCOME_COMMITTED || (row->op == OP_MSG && row->outcome == OUTCOME_NONE)))
        return row->outcome == OUTCOME_COMPACTION ? HOLD_COMPACTION : HOLD_UNCOMMITTED;
    if (row_has(row, ATTR_DOUBT))
        return row_doubts(row) & DOUBT_DESCRIPTOR ? HOLD_NO_DESCRIPTOR : HOLD_DOUBTED;
    if (row_has(row, ATTR_LIVE) && !span_is(live, "yes"))
        return span_is(live, "no") ? HOLD_NOT_LIVE : HOLD_NOT_KNOWN_LIVE;
    return HOLD_NONE;
}

static enum hold test_destination(const struct replay_candidate *candidate)
{
    const struct chain *chain = &candidate->message.chain;

    for (size_t i = 0; i < chain->count; i++)
        if (chain->headers[i].kind == HEADER_XQH)
            return HOLD_TRANSMISSION;
    if (strcmp(chain->labels.format, header_types[HEADER_XQH].format) == 0)
        return HOLD_TRANSMISSION;
    return span_starts(buf_span(&candidate->queue), SPAN("SYSTEM.")) ? HOLD_SYSTEM : HOLD_NONE;
}

/*
 * Equal for one put that two overlapping streams both hold. Only one of two dumps may name their
 * queue manager, but `pos` tells logs apart; it does not tell files of messages apart.
 */
static struct span put_key(struct buf *key, const struct replay_candidate *candidate,
                           const struct row *row)
{
    buf_set(key, KEY_OF(row->pos));
    buf_add(key, KEY_OF(candidate->message.md.msgid));
    buf_add(key, KEY_OF(candidate->sum));
    buf_add(key, buf_span(&candidate->queue));
    buf_add_char(key, '\n');
    if (row->op == OP_MSG)
        buf_add(key, buf_span(&candidate->qmgr));
    return buf_span(key);
}

static struct span member_key(struct buf *key, const struct replay_candidate *candidate)
{
    buf_set(key, KEY_OF(candidate->message.md.msgid));
    buf_add(key, KEY_OF(candidate->position.seq_number));
    buf_add(key, KEY_OF(candidate->position.offset));
    return buf_span(key);
}

/* A MsgId may be used again only by another segment or member of the same group. */
static enum hold test_new(struct permit *permit, const struct replay_candidate *candidate)
{
    const struct group_position *position = &candidate->position;
    const struct msgid_use *use = map_find(&permit->msgids, KEY_OF(candidate->message.md.msgid));

    if (!use || (use->is_member && position->is_member &&
                 memcmp(use->groupid, position->groupid, ID_SIZE) == 0 &&
                 !map_find(&permit->members, member_key(&permit->key, candidate))))
        return HOLD_NONE;
    return HOLD_REPEAT;
}

static void remember(struct permit *permit, const struct replay_candidate *candidate,
                     const struct row *row)
{
    const struct descriptor *md = &candidate->message.md;

    map_add(&permit->puts, put_key(&permit->key, candidate, row), 0);
    if (id_is_zero(md->msgid))
        return;
    if (!map_find(&permit->msgids, KEY_OF(md->msgid))) {
        struct msgid_use *use = map_add(&permit->msgids, KEY_OF(md->msgid), sizeof *use);

        use->is_member = candidate->position.is_member;
        memcpy(use->groupid, candidate->position.groupid, ID_SIZE);
    }
    if (candidate->position.is_member)
        map_obtain(&permit->members, member_key(&permit->key, candidate), 0);
}

enum hold permit_ask(struct permit *permit, const struct replay_candidate *candidate,
                     const struct row *row)
{
    enum hold hold = test_loadable(candidate, row);

    if (!hold && map_find(&permit->puts, put_key(&permit->key, candidate, row)))
        hold = HOLD_SAME_PUT;
    if (!permit->takes_all) {
        hold = hold ? hold : test_evidence(row);
        hold = hold ? hold : test_destination(candidate);
        hold = hold ? hold : test_new(permit, candidate);
    }
    if (!hold)
        remember(permit, candidate, row);
    return hold;
}

void permit_free(struct permit *permit)
{
    map_free(&permit->puts);
    map_free(&permit->msgids);
    map_free(&permit->members);
    buf_free(&permit->key);
}
