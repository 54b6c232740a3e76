#include "extract/summary.h"

#include "base/lsn.h"
#include "mq/descriptor.h"

enum { OPERATION_WIDTH = 9, LSN_WIDTH = 16, ID_WIDTH = 2 * ID_SIZE, TIME_WIDTH = 23 };

/* A cell must not hold the separator, nor start a spreadsheet formula. */
static void add_safely(struct buf *out, struct span escaped)
{
    for (size_t i = 0; i < escaped.len; i++) {
        if (is_alnum(escaped.ptr[i]) || is_one_of(escaped.ptr[i], "./_%:"))
            buf_add_char(out, escaped.ptr[i]);
        else
            buf_printf(out, "%%%02X", span_byte(escaped, i));
    }
}

static void end_cell(struct buf *out, size_t start, size_t width)
{
    buf_add_repeated(out, ' ', width - smaller(out->len - start, width));
    buf_add_char(out, ';');
}

static void add_lsn(struct buf *out, const struct row *row)
{
    const size_t start = out->len;
    struct lsn_text text;

    if (row->op == OP_INFLIGHT || row->col[COL_LSN].len) {
        buf_add_char(out, '<');
        buf_add(out,
                lsn_format(&text, row->op == OP_INFLIGHT ? row_number(row, ATTR_PREV) : row->pos));
        buf_add_char(out, '>');
    }
    end_cell(out, start, LSN_WIDTH);
}

/* Zeros where the id is known to be all zeros, and blanks where it is not known. */
static void add_id(struct buf *out, const struct row *row, enum column column)
{
    const size_t start = out->len;

    add_safely(out, row->col[column]);
    if (out->len == start && row->col[COL_LENGTH].len)
        buf_add_repeated(out, '0', ID_WIDTH);
    end_cell(out, start, ID_WIDTH);
}

/* 2013-12-20/16:24:40:820 */
static void add_put_time(struct buf *out, const struct row *row)
{
    const size_t start = out->len;
    struct moment_text time;

    if (moment_format(&time, moment_parse(row->col[COL_PUTTIME])).len) {
        time.text[10] = '/';
        time.text[19] = ':';
        buf_add(out, span_at(time.text, TIME_WIDTH));
    }
    end_cell(out, start, TIME_WIDTH);
}

static void add_xtranid(struct buf *out, const struct row *row)
{
    struct span xid = row->col[COL_XID];

    if (span_take(&xid, SPAN("MQI:"))) {
        buf_add_string(out, "TranType: MQI    TranNum{High ");
        add_safely(out, span_take_until(&xid, '.'));
        buf_add_string(out, ", Low ");
        add_safely(out, xid);
        buf_add_char(out, '}');
    } else if (span_take(&xid, SPAN("XA:"))) {
        buf_add_string(out, "XID:");
        add_safely(out, xid);
    } else if (row->outcome == OUTCOME_COMMITTED || row->outcome == OUTCOME_COMPACTION) {
        buf_add_string(out, "TranType: NULL");
    }
    buf_add_char(out, ';');
}

/* The slot and queue of the operation itself, or a transaction's count of them. */
static void add_operations(struct buf *out, const struct row *row, bool is_one, enum attr count)
{
    if (is_one) {
        add_safely(out, row->col[COL_SLOT]);
        buf_add_char(out, '/');
        add_safely(out, row->col[COL_QUEUE]);
    } else {
        add_safely(out, row_attr(row, count));
    }
    buf_add_char(out, ';');
}

void summary_add_line(struct buf *out, const struct row *row)
{
    struct number_text txn;

    if (!row_is_message(row) && row->op != OP_GET && row->op != OP_PREPARE &&
        row->op != OP_COMMIT && row->op != OP_ROLLBACK && row->op != OP_INFLIGHT)
        return;
    buf_add(out, txn_format(&txn, row->op == OP_MSG ? row->pos : row_txn(row)));
    buf_add_char(out, ';');
    buf_add_padded(out, op_names[row->op], OPERATION_WIDTH);
    buf_add_char(out, ';');
    add_lsn(out, row);
    add_id(out, row, COL_MSGID);
    add_put_time(out, row);
    add_id(out, row, COL_CORRELID);
    add_id(out, row, COL_GROUPID);
    add_xtranid(out, row);
    add_operations(out, row, row_is_message(row), ATTR_PUTS);
    add_operations(out, row, row->op == OP_GET, ATTR_GETS);
    buf_add(out, outcome_names[row->outcome]);
    buf_add_char(out, '\n');
}
