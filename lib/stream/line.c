#include "stream/line.h"

#include "base/hex.h"
#include "stream/escape.h"

static bool is_digit_or_point(char c)
{
    return is_digit(c) || c == '.';
}

static bool is_negative_number(struct span cell)
{
    return span_take(&cell, SPAN("-")) && cell.len && is_digit(cell.ptr[0]) &&
           span_all(cell, is_digit_or_point);
}

static bool starts_a_formula(char c)
{
    static const bool starts[256] = {
        ['"'] = true, ['='] = true, ['+'] = true, ['-'] = true, ['@'] = true};

    return starts[(uint8_t)c];
}

/* Escapes the cell's first character, if a spreadsheet would act on it. */
static void take_first_character(struct buf *out, struct span *cell)
{
    if (starts_a_formula(cell->ptr[0])) {
        buf_add_char(out, '%');
        hex_add(out, span_first(*cell, 1), HEX_UPPER);
        *cell = span_from(*cell, 1);
    }
}

void line_add_cell(struct sink *sink, struct span escaped, bool may_be_number)
{
    if (escaped.len == 0) {
        buf_add(&sink->pending, SPAN("-\t"));
        return;
    }
    if (!may_be_number || !is_negative_number(escaped))
        take_first_character(&sink->pending, &escaped);
    if (escaped.len < SINK_BLOCK)
        buf_add(&sink->pending, escaped);
    else
        sink_write(sink, escaped);
    buf_add_char(&sink->pending, '\t');
}

void line_add_column(struct sink *sink, const struct row *row, size_t column)
{
    struct span bytes = row_bytes_of(row, column);

    if (bytes.len == 0) {
        line_add_cell(sink, row->col[column], false);
        return;
    }
    take_first_character(&sink->pending, &bytes);
    escape_write(sink, bytes);
    buf_add_char(&sink->pending, '\t');
}

void line_escape_columns(struct row *row, struct buf *cells)
{
    /* The other columns hold numbers, times, ids and words of our own. */
    static const enum column of_any_text[] = {COL_QUEUE, COL_FORMAT, COL_TEXT, COL_BODY};
    size_t ends[COUNT_OF(of_any_text)];

    buf_clear(cells);
    for (size_t i = 0; i < COUNT_OF(of_any_text); i++) {
        struct span bytes = row_bytes_of(row, of_any_text[i]), text = row->col[of_any_text[i]];

        if (bytes.len) {
            take_first_character(cells, &bytes);
            escape_add(cells, bytes);
        } else if (text.len && starts_a_formula(text.ptr[0])) {
            take_first_character(cells, &text);
            buf_add(cells, text);
        }
        ends[i] = cells->len;
    }
    for (size_t i = 0, at = 0; at < cells->len; at = ends[i++])
        if (ends[i] > at)
            row->col[of_any_text[i]] = span_at(cells->ptr + at, ends[i] - at);
    row->bytes = (struct row_bytes){0};
}

void line_end(struct sink *sink)
{
    sink->pending.ptr[sink->pending.len - 1] = '\n';
    sink_settle(sink);
}

/* Writes cells for as long as they are short and need nothing done to them. Returns how many. */
static size_t put_plain_cells(struct buf *out, const struct row *row)
{
    enum { SHORT = 512 };
    char *to = buf_room(out, (size_t)COLUMN_COUNT * (SHORT + 1));
    const struct span *cell = row->col, *end = cell + (row->bytes.text.len   ? COL_TEXT
                                                       : row->bytes.body.len ? COL_BODY
                                                                             : COLUMN_COUNT);

    for (; cell < end; cell++) {
        if (cell->len == 0) {
            to = span_copy(to, SPAN("-\t"));
            continue;
        }
        if (cell->len > SHORT || starts_a_formula(cell->ptr[0]))
            break;
        to = span_copy(to, *cell);
        *to++ = '\t';
    }
    out->len = (size_t)(to - out->ptr);
    return (size_t)(cell - row->col);
}

void line_write_row(struct sink *sink, const struct row *row)
{
    for (size_t i = put_plain_cells(&sink->pending, row); i < COLUMN_COUNT; i++)
        line_add_column(sink, row, i);
    line_end(sink);
}
