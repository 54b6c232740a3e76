/* Checks that a record has the fields of its type, and makes its row. */
#include "base/lsn.h"
#include "input/record.h"
#include "mq/stored.h"

static bool holds_a_message(const struct record *record)
{
    return record->data.has_lines && stored_starts(buf_span(&record->data.bytes));
}

/* Where text is lost from inside one record to inside a later one, the two read as one. */
static bool has_fields_of_another(const struct record *record)
{
    const bool has_slot = record_has(record, LABEL_SLOT);

    if (record->op == OP_OTHER)
        return false;
    if (record->op == OP_CHECKPOINT || record->op == OP_TXNTABLE)
        return has_slot;
    if (record->repeats_a_field || record_has(record, LABEL_TRAN_COUNT))
        return true;
    switch (record->op) {
    case OP_PUT:
    case OP_PUTPART:
    case OP_UNDO:
        return false;
    case OP_GET:
        return (record_has(record, LABEL_DATA_LENGTH) && record->data.claimed) ||
               holds_a_message(record);
    case OP_PURGE:
        return has_slot || holds_a_message(record);
    default: /* the start or end of a transaction */
        return has_slot || holds_a_message(record) || record->queue.len;
    }
}

/* Whether it stops among the fields that every record has. Not every dump need have PrevLSN. */
static bool stops_early(const struct record *record)
{
    if (record_has(record, LABEL_PREV) || record_has(record, LABEL_SLOT) || record->data.has_lines)
        return false;
    return record->run_has_prev || !(record_has(record, LABEL_QID) || record->has_unknown_label);
}

/* Takes back what was read from a damaged record, but may not be what the log holds. */
static void distrust_fields(struct record *record)
{
    if (record->op == OP_GET && record_has(record, LABEL_SLOT)) {
        record->gets_go_past_slot |= !record->ends_at_slot;
        if (record->ends_at_slot && record->gets_go_past_slot)
            record->seen &= ~(1U << LABEL_SLOT); /* the number may have lost digits */
    }
    if (stops_early(record) && !record_has(record, LABEL_QID))
        buf_clear(&record->queue); /* the name may be cut */
}

/* Notes a flaw if a field that the record needs is missing, and names the column left empty. */
static struct span check_fields(struct record *record)
{
    distrust_fields(record);
    const bool moves_message = record_is_put(record) || record->op == OP_GET;
    /* A purge that says NULL for both name and Qid is of some other kind of object. */
    const bool needs_queue =
        moves_message ||
        (record->op == OP_PURGE && !(record->has_null_qid && record_has(record, LABEL_QUEUE)));
    const bool needs_xid =
        record->op != OP_OTHER && record->op != OP_CHECKPOINT && record->op != OP_TXNTABLE;

    if (!record_has(record, LABEL_TYPE)) {
        flaw_note(&record->flaw, "the record has no LogRecdType", record->line);
        return SPAN("op");
    }
    if (has_fields_of_another(record)) {
        flaw_note(&record->flaw, "the record has fields of another record, so text is lost in it",
                  record->line);
        record->op = OP_OTHER;
        return SPAN("op");
    }
    if (!record->type && stops_early(record)) {
        flaw_note(&record->flaw, "the record stops short, perhaps inside its LogRecdType",
                  record->line);
        return SPAN("op");
    }
    if (record->xid.state != XID_WHOLE && (needs_xid || record->xid.state != XID_ABSENT)) {
        flaw_note(&record->flaw, "the record's XTranid is missing or not understood", record->line);
        return SPAN("xid");
    }
    if (needs_queue && record->queue.len == 0 && record->qid.len == 0) {
        flaw_note(&record->flaw, "the record names no queue", record->line);
        return SPAN("queue");
    }
    if (moves_message && record->op != OP_PUTPART && !record_has(record, LABEL_SLOT)) {
        flaw_note(&record->flaw, "the record's MapIndex is missing or cut short", record->line);
        return SPAN("slot");
    }
    if (stops_early(record))
        flaw_note(&record->flaw, "the record stops before its PrevLSN", record->line);
    if (record->op == OP_TXNTABLE && !record_has(record, LABEL_TRAN_COUNT) &&
        !record->has_unknown_label)
        flaw_note(&record->flaw, "the transaction table has no TranCount", record->line);
    if (record->entries < record->entries_claimed)
        flaw_note(&record->flaw, "the transaction table has fewer entries than its TranCount",
                  record->line);
    return NO_SPAN;
}

static void add_data(struct record *record, struct row *row, bool without_data)
{
    struct hexdump *data = &record->data;

    if (record_is_put(record) && !data->has_lines) {
        if (without_data)
            row_set_attr(row, ATTR_NODATA, SPAN("yes"));
        else
            flaw_note(&record->flaw, "the record's data is missing", record->line);
    }
    if (!data->has_lines || record->is_secret)
        return;
    hexdump_finish(data, record->line);
    row_set_body(row, buf_span(&data->bytes));
    if (data->flaw.what && record_is_put(record)) {
        flaw_note(&record->flaw, data->flaw.what, data->flaw.line);
        row_set_number(row, ATTR_INTACT, data->intact);
    } else if (data->flaw.what) {
        row_set_attr_bytes(row, ATTR_WARNING, span_of(data->flaw.what));
    }
}

static void add_attrs(struct record *record, struct span name, struct row *row)
{
    if (record->prev)
        row_set_number(row, ATTR_PREV, record->prev);
    if (name.len)
        row_set_attr(row, ATTR_QID, span_from(buf_span(&record->qid), strlen("qid:")));
    if (record->op == OP_OTHER || record->op == OP_CHECKPOINT || record->op == OP_PURGE)
        row_set_attr_bytes(row, ATTR_TYPE, record->type_name);
    row_set_attr(row, ATTR_OPEN, buf_span(&record->open));
    row_add_words(row, buf_span(&record->kept));
}

/* The keys from which later programs can tell that they have not seen, or understood, the whole
 * log. */
static void add_completeness_keys(const struct record *record, struct row *row, enum sequel sequel)
{
    const bool is_whole = !record->flaw.what && record_has_its_fields(record);

    row_set_number(row, ATTR_LRECSIZE, record->size);
    if (record->vocabulary->lsn_slack)
        row_set_number(row, ATTR_SLACK, record->vocabulary->lsn_slack);
    if (!record->type && record_has(record, LABEL_TYPE)) {
        const bool may_be_put =
            record->has_unknown_number || record->flaw.what || holds_a_message(record);

        row_set_attr(row, ATTR_UNKNOWN, SPAN("type"));
        if (!record_has(record, LABEL_SLOT))
            row_set_attr(row, ATTR_MAYBESLOT, may_be_put ? SPAN("yes") : SPAN("no"));
    }
    if (sequel == SEQUEL_CLOSING || (sequel == SEQUEL_END && is_whole)) {
        row_set_attr(row, ATTR_LAST, SPAN("yes"));
        row_set_attr_bytes(row, ATTR_CLOSED, buf_span(&record->closing));
    }
}

void record_send(struct record *record, struct row_maker *maker, const char *file,
                 bool without_data, enum sequel sequel)
{
    const uint64_t pos = record->is_header ? 0 : record->pos;
    const struct span unread = record->is_header ? NO_SPAN : check_fields(record);
    struct row *row = row_maker_start(maker, record->is_header ? OP_HEADER : record->op, pos,
                                      SPAN(RAW_RECORD), NO_SPAN);
    const struct span name =
        catalogue_name(&maker->catalogue, buf_span(&record->qid), buf_span(&record->queue),
                       &(struct place){file, record->line, 0});
    struct lsn_text lsn;
    struct moment_text time;
    struct number_text slot;

    add_attrs(record, name, row);
    if (!record->is_header) {
        record->run_has_prev |= record_has(record, LABEL_PREV);
        maker->last_pos = pos;
        maker->last_size = record->size;
        row_set_attr(row, ATTR_UNREAD, unread);
        add_data(record, row, without_data);
        add_completeness_keys(record, row, sequel);
    }
    if (record->has_lsn)
        row->col[COL_LSN] = lsn_format(&lsn, pos);
    row->col[COL_TIME] = moment_format(&time, record->time);
    row_set_name(row, COL_QUEUE, name.len ? name : buf_span(&record->qid));
    if (record_has(record, LABEL_SLOT))
        row->col[COL_SLOT] = number_format(&slot, record->slot);
    if (record->xid.state == XID_WHOLE)
        row->col[COL_XID] = buf_span(&record->xid.text);
    row_maker_send(maker, file, record->flaw);
}
