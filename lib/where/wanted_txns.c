#include "where/wanted_txns.h"

bool wanted_txns_add(struct wanted_txns *txns, struct span text)
{
    struct number_text id;
    struct buf name = {0};
    uint64_t pos;

    if (span_is_nocase(span_first(text, 1), "t") && span_to_u64(span_from(text, 1), &pos)) {
        buf_add(&name, txn_format(&id, pos));
        txns->has_txn_id = true;
    } else if (span_is_nocase(span_first(text, 4), "MQI:") ||
               span_is_nocase(span_first(text, 3), "XA:")) {
        for (size_t i = 0; i < text.len; i++)
            buf_add_char(&name, to_upper(text.ptr[i]));
    } else {
        return false;
    }
    map_obtain(&txns->names, buf_span(&name), sizeof(bool));
    buf_free(&name);
    return true;
}

/* A row's `txn` is known only later. The ledger has it for each put, but not for every get. */
bool wanted_txns_need(const struct wanted_txns *txns, const struct row *row)
{
    return map_count(&txns->names) && (row->op == OP_PUT || row->op == OP_GET) &&
           ((row->op == OP_GET && txns->has_txn_id) || map_find(&txns->names, row->col[COL_XID]));
}

static bool find(struct wanted_txns *txns, struct span name)
{
    bool *is_found = map_find(&txns->names, name);

    if (is_found)
        *is_found = true;
    return is_found != NULL;
}

void wanted_txns_mark(struct wanted_txns *txns, struct ledger *ledger, struct choice *choices)
{
    struct ledger_entry stay;
    struct number_text id;
    struct row row = {0};

    if (map_count(&txns->names) == 0)
        return;
    for (size_t i = 0; txns->has_txn_id && i < ledger_count(ledger); i++) {
        ledger_read(ledger, i, &stay);
        choices[i].is_in_wanted_txn =
            !stay.is_from_file && find(txns, txn_format(&id, stay.put.txn));
    }
    for (struct ledger_row found; ledger_next_row(ledger, &found);) {
        if (found.index == NOT_FOUND || !found.is_operation)
            continue;
        ledger_load_row(ledger, &found, &row);
        const bool has_xid = find(txns, row.col[COL_XID]);

        if (find(txns, txn_format(&id, found.txn)) || has_xid)
            choices[found.index].is_in_wanted_txn = true;
    }
    ledger_rewind(ledger);
    row_free(&row);
}
