#include "stream/row.h"

#include "base/kernels.h"
#include "stream/escape.h"

const struct span op_names[OP_COUNT] = {
    [OP_PUT] = SPAN_INIT("PUT"),
    [OP_GET] = SPAN_INIT("GET"),
    [OP_START] = SPAN_INIT("START"),
    [OP_COMMIT] = SPAN_INIT("COMMIT"),
    [OP_PUTPART] = SPAN_INIT("PUTPART"),
    [OP_PREPARE] = SPAN_INIT("PREPARE"),
    [OP_ROLLBACK] = SPAN_INIT("ROLLBACK"),
    [OP_END] = SPAN_INIT("END"),
    [OP_UNDO] = SPAN_INIT("UNDO"),
    [OP_PURGE] = SPAN_INIT("PURGE"),
    [OP_CHECKPOINT] = SPAN_INIT("CHECKPOINT"),
    [OP_TXNTABLE] = SPAN_INIT("TXNTABLE"),
    [OP_HEADER] = SPAN_INIT("HEADER"),
    [OP_OTHER] = SPAN_INIT("OTHER"),
    [OP_INFLIGHT] = SPAN_INIT("INFLIGHT"),
    [OP_TOTAL] = SPAN_INIT("TOTAL"),
    [OP_MSG] = SPAN_INIT("MSG"),
};

const struct span outcome_names[OUTCOME_COUNT] = {
    [OUTCOME_COMMITTED] = SPAN_INIT("COMMITTED"),   [OUTCOME_ROLLEDBACK] = SPAN_INIT("ROLLEDBACK"),
    [OUTCOME_INDOUBT] = SPAN_INIT("INDOUBT"),       [OUTCOME_INFLIGHT] = SPAN_INIT("INFLIGHT"),
    [OUTCOME_COMPACTION] = SPAN_INIT("COMPACTION"), [OUTCOME_UNKNOWN] = SPAN_INIT("UNKNOWN"),
};

static inline size_t name_index(const struct span *names, size_t count, struct span name)
{
    size_t i = 0;

    while (i < count && !span_equal(names[i], name))
        i++;
    return i;
}

enum row_result row_parse(struct row *row, struct span line)
{
    if (line.len == 0 || kernels()->split(line, '\t', row->col, COLUMN_COUNT) != COLUMN_COUNT ||
        span_index(row->col[COL_BODY], '\t') != NOT_FOUND)
        return ROW_WRONG_COUNT;
    const size_t op = name_index(op_names, OP_COUNT, row->col[COL_OP]);
    const size_t outcome = name_index(outcome_names, OUTCOME_COUNT, row->col[COL_OUTCOME]);

    if (!span_to_u64(row->col[COL_POS], &row->pos) || op == OP_COUNT || outcome == OUTCOME_COUNT) {
        const bool names = span_is(row->col[COL_POS], "pos") && span_is(row->col[COL_OP], "op");

        return names ? ROW_COLUMN_NAMES : ROW_WRONG_VALUES;
    }
    row->op = (enum op)op;
    row->outcome = (enum outcome)outcome;
    row->bytes = (struct row_bytes){0};
    row_set_words(row, row->col[COL_ATTRS]);
    return ROW_OK;
}

size_t row_count_columns(struct span line)
{
    return 1 + kernels()->count(line, '\t');
}

static bool is_surely_plain(char c)
{
    return c > '%' && c <= 'z' && c != '\\';
}

void row_set_name(struct row *row, enum column column, struct span name)
{
    struct buf *escaped = column == COL_QUEUE ? &row->queue : &row->format;

    if (!span_all(name, is_surely_plain)) {
        escape_add(buf_clear(escaped), name);
        name = buf_span(escaped);
    }
    row->col[column] = name;
}

struct span number_format(struct number_text *into, uint64_t value)
{
    return span_at(into->text, (size_t)(write_decimal(into->text, value) - into->text));
}

struct span txn_format(struct number_text *into, uint64_t first_pos)
{
    enum { DIGITS = 20 };

    struct number_text number;
    const struct span digits = number_format(&number, first_pos);

    memset(into->text, '0', sizeof into->text);
    into->text[0] = 't';
    memcpy(into->text + 1 + DIGITS - digits.len, digits.ptr, digits.len);
    return span_at(into->text, 1 + DIGITS);
}

void row_start(struct row *row, enum op op, uint64_t pos, struct number_text *pos_text)
{
    memory_clear(row->col, sizeof row->col);
    row->bytes = (struct row_bytes){0};
    row_set_words(row, NO_SPAN);
    row->outcome = OUTCOME_NONE;
    row->pos = pos;
    row->col[COL_POS] = number_format(pos_text, pos);
    row_set_op(row, op);
}

void row_free(struct row *row)
{
    buf_free(&row->edited);
    buf_free(&row->queue);
    buf_free(&row->format);
}
