#include "txn/tracker.h"

#include <inttypes.h>

#include "base/lsn.h"

void tracker_open(struct tracker *tracker, struct row_consumer out)
{
    *tracker = (struct tracker){.transactions.slots = &tracker->slots};
    outbox_open(&tracker->outbox, out, &tracker->transactions);
}

/* An earlier run's value for the key stands. Otherwise `value` is added, unless it is 0. */
static void keep_or_add(struct row *row, enum attr attr, uint64_t value)
{
    if (!row_has(row, attr) && value)
        row_set_number(row, attr, value);
}

/* Rows that grep has dropped from a finished stream are no gap in the log. */
static void look_for_gap(struct tracker *tracker, struct row *row, bool is_fresh)
{
    const uint64_t distance = tracker->distance;
    const uint64_t covered = tracker->last_size + row_number(row, ATTR_JOINED);
    const bool is_new_ground = is_fresh || tracker->follows_a_stream;
    const bool jumps = is_new_ground && distance > covered && distance - covered > LSN_GAP;
    const bool is_gap = jumps || (is_new_ground && tracker->lost_a_record);

    if (jumps)
        warning(&row->place,
                "gap of %" PRIu64
                " bytes in the log before this record: a chunk may be missing, so "
                "outcomes across it may be UNKNOWN",
                distance - covered);
    tracker->transactions.gaps += is_gap || row_has(row, ATTR_GAP);
    keep_or_add(row, ATTR_GAP, is_gap ? distance : 0);
    if (row_has(row, ATTR_JOINED))
        tracker->transactions.last_joined = row->pos;
    tracker->last_size = row_number(row, ATTR_SIZE);
    tracker->lost_a_record = row_has(row, ATTR_UNREAD);
    if (tracker->follows_a_stream)
        tracker->stream_start = row->pos;
    tracker->follows_a_stream = false;
}

static bool read_slot(const struct row *row, uint32_t *slot)
{
    uint64_t number;

    if (!span_to_u64(row->col[COL_SLOT], &number))
        return false;
    *slot = (uint32_t)number;
    return true;
}

/* A put into a slot that is not free shows that its message left unseen. Returns that one's put. */
static uint64_t vacate(struct tracker *tracker, struct slot_queue *queue, uint32_t slot,
                       const struct queued *spared)
{
    struct queued *occupant = slots_find(&tracker->slots, queue, slot);

    if (!occupant || occupant == spared)
        return 0;
    const uint64_t displaced = occupant->is_being_got ? 0 : occupant->put_pos;

    slots_remove(&tracker->slots, occupant);
    return displaced;
}

static bool may_be_copy(const struct row *row, bool is_fresh)
{
    return row->col[COL_XID].len == 0 && !row_has(row, ATTR_UNREAD) &&
           (is_fresh || row_assumes(row, ASSUMED_COMPACTION));
}

static void track_put(struct tracker *tracker, struct row *row, struct transaction *txn,
                      bool is_fresh)
{
    struct slot_queue *queue = slots_queue(&tracker->slots, row);
    struct queued read, *message = NULL;
    uint32_t slot;

    if (!queue || !read_slot(row, &slot))
        return;
    queued_read(&read, row);
    if (may_be_copy(row, is_fresh))
        message = slots_find_original(&tracker->slots, queue, &read);
    const uint64_t displaced = vacate(tracker, queue, slot, message);

    if (message) {
        slots_move(&tracker->slots, message, slot);
        row_set_outcome(row, OUTCOME_COMPACTION);
        tracker->assumed |= ASSUMED_COMPACTION;
    } else {
        message = slots_put(&tracker->slots, queue, slot, &read);
    }
    message->gaps = tracker->transactions.gaps;
    keep_or_add(row, ATTR_PUT, message->put_pos == row->pos ? 0 : message->put_pos);
    keep_or_add(row, ATTR_DISPLACED, is_fresh ? displaced : 0);
    if (txn)
        transaction_hold(txn, message, false);
}

static void lend_ids(struct tracker *tracker, struct row *row, const struct queued *message)
{
    row->col[COL_MSGID] = id_format(tracker->ids.ids[0], message->identity.msgid);
    row->col[COL_CORRELID] = id_format(tracker->ids.ids[1], message->identity.correlid);
    row->col[COL_GROUPID] = id_format(tracker->ids.ids[2], message->identity.groupid);
    if (message->length != NO_BODY_LENGTH)
        row->col[COL_LENGTH] = number_format(&tracker->length, message->length);
    if (message->gaps != tracker->transactions.gaps)
        tracker->assumed |= ASSUMED_GAP;
}

static void track_get(struct tracker *tracker, struct row *row, struct transaction *txn,
                      bool is_fresh)
{
    struct slot_queue *queue = slots_queue(&tracker->slots, row);
    uint32_t slot;
    struct queued *message =
        queue && read_slot(row, &slot) ? slots_find(&tracker->slots, queue, slot) : NULL;

    /* An earlier run that had this put before it and found no match knew better. */
    if (message && !is_fresh && !row_has(row, ATTR_PUT) &&
        message->put_pos >= tracker->stream_start)
        message = NULL;
    if (!message)
        return;
    if (!row_has(row, ATTR_PUT))
        lend_ids(tracker, row, message);
    keep_or_add(row, ATTR_PUT, message->put_pos);
    message->is_being_got = true;
    if (txn)
        transaction_hold(txn, message, true);
    else if (row->outcome == OUTCOME_COMMITTED)
        slots_remove(&tracker->slots, message);
}

static void add_count(struct row *row, enum attr attr, uint64_t count)
{
    const uint64_t earlier = row_number(row, attr);

    row_set_number(row, attr, count > earlier ? count : earlier);
}

/* Fills `txn`. Outside syncpoint it fills `outcome` too, and returns NULL. */
static struct transaction *find_transaction(struct tracker *tracker, struct row *row)
{
    bool skips;

    if (row->col[COL_XID].len == 0) {
        const struct span unread = row_attr(row, ATTR_UNREAD);
        const bool is_known =
            !span_is(unread, "xid") && !span_is(unread, "op") && row->op != OP_ROLLBACK;

        row->col[COL_TXN] = txn_format(
            &tracker->txn, row_has(row, ATTR_FIRST) ? row_number(row, ATTR_FIRST) : row->pos);
        if (row->outcome == OUTCOME_NONE)
            row_set_outcome(row, is_known ? OUTCOME_COMMITTED : OUTCOME_UNKNOWN);
        return NULL;
    }
    struct transaction *txn = transactions_enter(&tracker->transactions, row, &skips);

    if (skips) {
        warning(&row->place,
                "PrevLSN names a record that is not in the stream, so the transaction has "
                "assumed=gap: if rows were filtered, filter after mqlog-txn instead");
        row_set_number(row, ATTR_GAP, tracker->distance);
    }
    if (txn->has_skipped)
        tracker->assumed |= ASSUMED_GAP;
    row->col[COL_TXN] = txn_format(&tracker->txn, txn->id);
    return txn;
}

static struct transaction *track_record(struct tracker *tracker, struct row *row, bool is_fresh)
{
    struct transaction *txn = find_transaction(tracker, row);

    if (row->op == OP_PUT) {
        track_put(tracker, row, txn, is_fresh);
    } else if (row->op == OP_GET) {
        track_get(tracker, row, txn, is_fresh);
    } else if (row->op == OP_PURGE && row->col[COL_QUEUE].len) {
        slots_purge(&tracker->slots, slots_queue(&tracker->slots, row));
    } else if (row->op == OP_TXNTABLE) {
        transactions_read_table(&tracker->transactions, row);
    } else if (txn && (row->op == OP_PREPARE || row->op == OP_COMMIT || row->op == OP_ROLLBACK)) {
        add_count(row, ATTR_PUTS, txn->puts);
        add_count(row, ATTR_GETS, txn->gets);
    }
    return txn;
}

bool tracker_add(struct tracker *tracker, struct row *row)
{
    const bool is_fresh = row->outcome == OUTCOME_NONE;
    const struct transaction *txn = NULL;

    census_add(&tracker->census, row);
    if (row->op == OP_INFLIGHT || row->op == OP_TOTAL) {
        transactions_recall(&tracker->transactions, row);
        tracker->follows_a_stream = true;
        return true;
    }
    tracker->assumed = row_assumptions(row);
    if (row_is_log_record(row)) {
        tracker->distance = tracker->order.has_rows ? row->pos - tracker->order.last_pos : 0;
        if (!log_order_check(&tracker->order, row))
            return false;
        look_for_gap(tracker, row, is_fresh);
        txn = track_record(tracker, row, is_fresh);
    }
    if (tracker->highest_pos < row->pos)
        tracker->highest_pos = row->pos;
    outbox_add(&tracker->outbox, row, txn, tracker->assumed, is_fresh);
    return true;
}

static void start_closing_row(struct tracker *tracker, struct row *row, enum op op,
                              struct number_text *pos)
{
    row_start(row, op, ++tracker->highest_pos, pos);
    row->place = (struct place){0};
    row_set_attr(row, ATTR_QMGR, buf_span(&tracker->order.qmgr));
}

static void send_inflight(struct tracker *tracker, const struct transaction *txn)
{
    struct number_text pos;
    struct row *row = &tracker->closing;

    start_closing_row(tracker, row, OP_INFLIGHT, &pos);
    row->col[COL_TXN] = txn_format(&tracker->txn, txn->id);
    row->col[COL_XID] = transaction_xid(txn);
    row_set_outcome(row, txn->outcome);
    row_set_number(row, ATTR_PREV, txn->last_pos);
    row_set_number(row, ATTR_PUTS, txn->puts);
    row_set_number(row, ATTR_GETS, txn->gets);
    row_emit(&tracker->outbox.out, row);
}

static void send_total(struct tracker *tracker, uint64_t rows, bool is_whole)
{
    struct number_text pos;
    struct row *row = &tracker->closing;

    start_closing_row(tracker, row, OP_TOTAL, &pos);
    row_set_number(row, ATTR_ROWS, rows);
    if (!is_whole)
        row_set_attr(row, ATTR_PARTIAL, SPAN("yes"));
    row_emit(&tracker->outbox.out, row);
}

void tracker_finish(struct tracker *tracker, bool input_was_whole)
{
    uint64_t rows = tracker->outbox.added;

    transactions_finish(&tracker->transactions);
    outbox_finish(&tracker->outbox);
    LIST_EACH (txn, &tracker->transactions.open, struct transaction, link) {
        if (txn->outcome == OUTCOME_INFLIGHT || txn->outcome == OUTCOME_INDOUBT) {
            send_inflight(tracker, txn);
            rows++;
        }
    }
    if (rows)
        send_total(tracker, rows, input_was_whole && census_is_whole(&tracker->census));
    transactions_free(&tracker->transactions);
    slots_free(&tracker->slots);
    buf_free(&tracker->order.qmgr);
    row_free(&tracker->closing);
}
