#include "stream/census.h"

bool census_add(struct census *census, const struct row *row)
{
    if (row->op != OP_TOTAL) {
        census->rows++;
        census->has_outcomes |= row->outcome != OUTCOME_NONE;
        return false;
    }
    const bool matches = row_number(row, ATTR_ROWS) == census->rows && !row_has(row, ATTR_PARTIAL);

    census->has_lost_rows |=
        !matches && (census->has_outcomes || census->rows == 0 || row_has(row, ATTR_PARTIAL));
    census->rows = 0;
    census->has_outcomes = false;
    return matches;
}

bool census_is_whole(const struct census *census)
{
    return !census->has_lost_rows && !census->has_outcomes;
}

void census_warn(const char *consequence)
{
    warning(NULL,
            "the stream has no matching TOTAL row, so rows may be missing and %s: give this "
            "program all that mqlog-txn wrote, and filter afterwards",
            consequence);
}

bool log_order_check(struct log_order *order, const struct row *row)
{
    const struct span qmgr = row_attr(row, ATTR_QMGR);

    if (qmgr.len && order->qmgr.len && !span_equal(qmgr, buf_span(&order->qmgr))) {
        failure(
            &row->place,
            "rows of two queue managers, %s and %.*s: run this program on each one's rows apart",
            buf_string(&order->qmgr), SPAN_ARG(qmgr));
        return false;
    }
    if (order->has_rows && row->pos <= order->last_pos) {
        failure(
            &row->place,
            "the row is out of log order, or repeated: if the rows are all of one log, put them "
            "through sort -n -u first, and before mqlog-decode where chunks overlap");
        return false;
    }
    if (order->qmgr.len == 0)
        buf_set(&order->qmgr, qmgr);
    order->last_pos = row->pos;
    order->has_rows = true;
    return true;
}
