/* Parses a row's columns and keys into its facts. */
#include "log/facts.h"

#include "base/memory.h"
#include "stream/digest.h"

static void read_expiry(struct row_facts *facts, const struct row *row)
{
    enum { MQRO_PASS_CORREL_ID = 0x40, MQRO_EXPIRATION = 0x200000 };
    const uint64_t expiry = row_number(row, ATTR_EXPIRY), options = row_number(row, ATTR_REPORT);

    facts->expiry = expiry <= INT32_MAX ? (uint32_t)expiry : 0;
    facts->asks_for_expiry_report = (options & MQRO_EXPIRATION) != 0;
    facts->passes_correlid = (options & MQRO_PASS_CORREL_ID) != 0;
    if (row_number(row, ATTR_FEEDBACK) == MQFB_EXPIRATION)
        facts->expired_id = facts->has_xqh ? attrs_find(row->col[COL_ATTRS], SPAN("xqh.correlid"))
                                           : row->col[COL_CORRELID];
}

static void read_message(struct row_facts *facts, const struct row *row)
{
    id_parse(facts->ids.msgid, row->col[COL_MSGID]);
    id_parse(facts->ids.correlid, row->col[COL_CORRELID]);
    id_parse(facts->ids.groupid, row->col[COL_GROUPID]);
    facts->length = (uint32_t)span_u64_or(row->col[COL_LENGTH], NO_BODY_LENGTH);
    if (row->op == OP_GET)
        return;
    const struct span live = row_attr(row, ATTR_LIVE);

    facts->put_time = moment_parse(row->col[COL_PUTTIME]);
    facts->arrival = row_time(row, ATTR_ARRIVAL);
    facts->digest = row->op == OP_PUT ? row_digest(row) : 0;
    facts->has_body = row->col[COL_BODY].len > 0;
    facts->has_xqh = span_starts(row_attr(row, ATTR_HEADERS), SPAN("XQH"));
    id_parse(facts->xqh_msgid, row_attr(row, ATTR_XQH_MSGID));
    read_expiry(facts, row);
    if (live.len)
        facts->live = span_is(live, "yes")  ? LIVE_YES
                      : span_is(live, "no") ? LIVE_NO
                                            : LIVE_UNKNOWN;
}

static void read_queue(struct row_facts *facts, const struct row *row)
{
    if (queue_is_unnamed(row->col[COL_QUEUE])) {
        facts->qid = span_from(row->col[COL_QUEUE], strlen("qid:"));
    } else {
        facts->queue = row->col[COL_QUEUE];
        /* mqlog-dlq, which adds `live`, may have set the queue to the letter's destination. */
        if (!span_equal(row_attr(row, ATTR_QID), SPAN("0.0")) && !row_has(row, ATTR_LIVE))
            facts->qid = row_attr(row, ATTR_QID);
    }
}

void row_facts_read(struct row_facts *facts, const struct row *row)
{
    const bool lacks_slot = span_equal(row_attr(row, ATTR_UNREAD), SPAN("slot"));

    memory_clear(facts, sizeof *facts); /* the padding goes to a spool too */
    facts->op = row->op;
    facts->pos = row->pos;
    facts->prev = row_number(row, ATTR_PREV);
    facts->first = row_has(row, ATTR_FIRST) ? row_number(row, ATTR_FIRST) : row->pos;
    facts->time = row_window(row);
    facts->is_estimated = row_has(row, ATTR_UNTIL);
    facts->assumed = row_assumptions(row);
    facts->slot = (uint32_t)span_u64_or(row->col[COL_SLOT], NO_SLOT_NUMBER);

    facts->is_measured = row_has(row, ATTR_LRECSIZE);
    facts->size = row_number(row, facts->is_measured ? ATTR_LRECSIZE : ATTR_SIZE);
    facts->logged = row_has(row, ATTR_LOGGED) ? row_number(row, ATTR_LOGGED)
                    : facts->is_measured      ? facts->size
                                              : 0;
    facts->joined = row_number(row, ATTR_JOINED);
    facts->slack = row_number(row, ATTR_SLACK);
    facts->skipped = row_number(row, ATTR_SKIPPED);
    facts->is_last = row_has(row, ATTR_LAST);
    facts->has_gap_key = row_has(row, ATTR_GAP);
    facts->has_joins_key = row_has(row, ATTR_JOINS);

    facts->is_damaged = row_has(row, ATTR_ERROR);
    facts->is_unknown_type = row_has(row, ATTR_UNKNOWN);
    facts->may_have_slot = facts->is_unknown_type && !span_is(row_attr(row, ATTR_MAYBESLOT), "no");
    facts->lacks_pieces = facts->is_damaged && row_is_unjoined(row);
    facts->lacks_data = row_has(row, ATTR_NODATA);
    facts->omits_qid = !facts->is_measured || row_has(row, ATTR_LIVE);
    facts->lacks_slot = lacks_slot;
    facts->lacks_more = row_has(row, ATTR_UNREAD) && !lacks_slot;
    facts->has_own_time = window_is_exact(facts->time) && !facts->is_estimated &&
                          !row_has(row, ATTR_CLOCK) && !(facts->assumed & ASSUMED_PUTTIME);
    if (row_is_message(row) || row->op == OP_GET)
        read_message(facts, row);

    if (row->outcome != OUTCOME_NONE) {
        facts->earlier.txn = row_txn(row);
        facts->earlier.put_pos = row_number(row, ATTR_PUT);
        facts->earlier.puts = row_number(row, ATTR_PUTS);
        facts->earlier.gets = row_number(row, ATTR_GETS);
        facts->earlier.outcome = row->outcome;
        facts->earlier.why = why_named(row_attr(row, ATTR_WHY), WHY_NONE);
        facts->earlier.is_trusted = true;
    }
    facts->place = row->place;
    facts->qmgr = row->op == OP_MSG ? row_attr(row, ATTR_QMGR) : NO_SPAN;
    facts->xid = row->col[COL_XID];
    facts->open_transactions = row_attr(row, ATTR_OPEN);
    facts->type = row->op == OP_OTHER ? row_attr(row, ATTR_TYPE) : NO_SPAN;
    facts->checkpoint = row->op == OP_CHECKPOINT ? row->col[COL_ATTRS] : NO_SPAN;
    read_queue(facts, row);
}
