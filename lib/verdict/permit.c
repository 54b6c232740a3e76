#include "verdict/permit.h"

#include "stream/escape.h"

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
 * Every word in `assumed` holds the message back, except two harmless ones. `puttime` is only about
 * the row's time. `order` is about pieces that were joined in the order of the log, and whose sizes
 * add up to the message.
 */
static hold_set test_assumptions(const struct row *row)
{
    hold_set holds = 0;

    for (struct span list = row_attr(row, ATTR_ASSUMED); list.len;) {
        const struct span member = span_take_until(&list, ',');

        if (!span_is(member, "puttime") && !span_is(member, "order"))
            holds |= HOLD_BIT(span_is(member, "compaction") ? HOLD_COMPACTION
                              : span_is(member, "layout")   ? HOLD_LAYOUT
                              : span_is(member, "version")  ? HOLD_VERSION
                              : span_is(member, "gap")      ? HOLD_UNCOMMITTED
                                                            : HOLD_ASSUMED);
    }
    return holds;
}

static hold_set test_evidence(const struct row *row)
{
    const struct span live = row_attr(row, ATTR_LIVE);
    hold_set holds = test_assumptions(row);

    if (!(row->outcome == OUTCOME_COMMITTED || (row->op == OP_MSG && row->outcome == OUTCOME_NONE)))
        holds |= HOLD_BIT(row->outcome == OUTCOME_COMPACTION ? HOLD_COMPACTION : HOLD_UNCOMMITTED);
    if (row_has(row, ATTR_DOUBT))
        holds |= hold_if(row_doubts(row) & DOUBT_DESCRIPTOR, HOLD_NO_DESCRIPTOR) |
                 hold_if(!span_is(row_attr(row, ATTR_DOUBT), "descriptor"), HOLD_DOUBTED);
    if (row_has(row, ATTR_LIVE) && !span_is(live, "yes"))
        holds |= HOLD_BIT(span_is(live, "no") ? HOLD_NOT_LIVE : HOLD_NOT_KNOWN_LIVE);
    if (row->op != OP_MSG || row_has(row, ATTR_VERDICT))
        holds |= row_verdict(row);
    return holds;
}

static hold_set test_destination(const struct replay_candidate *candidate)
{
    const struct chain *chain = &candidate->message.chain;
    bool is_transmission = strcmp(chain->labels.format, header_types[HEADER_XQH].format) == 0;

    for (size_t i = 0; i < chain->count; i++)
        is_transmission |= chain->headers[i].kind == HEADER_XQH;
    return hold_if(is_transmission, HOLD_TRANSMISSION) |
           hold_if(span_starts(buf_span(&candidate->queue), SPAN("SYSTEM.")), HOLD_SYSTEM);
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

/* Equal for one message on any queue, whatever headers it has gained. */
static struct span message_key(struct buf *key, const struct replay_candidate *candidate)
{
    const uint64_t payload = hash_bytes(candidate->message.chain.payload);

    buf_set(key, KEY_OF(candidate->message.md.msgid));
    buf_add(key, KEY_OF(payload));
    if (candidate->position.is_member) {
        buf_add(key, KEY_OF(candidate->position.seq_number));
        buf_add(key, KEY_OF(candidate->position.offset));
    }
    return buf_span(key);
}

enum hold permit_ask(struct permit *permit, const struct replay_candidate *candidate,
                     const struct row *row)
{
    const enum hold unloadable = test_loadable(candidate, row);

    if (unloadable)
        return unloadable;
    if (map_find(&permit->puts, put_key(&permit->key, candidate, row)))
        return HOLD_SAME_PUT;
    const struct span message = message_key(&permit->key, candidate);
    const hold_set holds = test_evidence(row) | test_destination(candidate) |
                           hold_if(map_find(&permit->messages, message) != NULL, HOLD_REPEAT);
    const enum hold hold = holds_first(holds & ~(permit->accepted | row_accepted(row)));

    if (hold)
        return hold;
    if (!id_is_zero(candidate->message.md.msgid))
        map_obtain(&permit->messages, message, 0);
    map_add(&permit->puts, put_key(&permit->key, candidate, row), 0);
    return HOLD_NONE;
}

void permit_free(struct permit *permit)
{
    map_free(&permit->puts);
    map_free(&permit->messages);
    buf_free(&permit->key);
}
