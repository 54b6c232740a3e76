#include "stream/table.h"

#include "base/hex.h"
#include "base/lsn.h"
#include "base/zone.h"
#include "stream/escape.h"

static size_t column_named(const char *columns, struct span name)
{
    struct span rest = span_of(columns);

    for (size_t i = 0; rest.len; i++) {
        span_take(&rest, SPAN("| "));
        if (span_equal(span_take_until(&rest, ' '), name))
            return i;
    }
    return NOT_FOUND;
}

bool table_open(struct table *table, struct sink *sink, const char *columns,
                struct table_style style)
{
    struct span names = span_of(style.fields ? style.fields : columns);

    if (!style.fields)
        names = span_trim(span_take_until(&names, '|'));
    *table = (struct table){.sink = sink, .has_all_columns = !style.fields};
    do {
        const struct span name = span_trim(span_take_until(&names, style.fields ? ',' : ' '));
        const size_t column = column_named(columns, name);

        if (column == NOT_FOUND && (strcmp(columns, COLUMN_NAMES) != 0 || name.len == 0)) {
            failure(NULL, "-f: there is no column '%.*s'; choose from: %s", SPAN_ARG(name),
                    columns);
            return false;
        }
        *ARRAY_PUSH(table->fields) = (struct table_field){name, column, column != NOT_FOUND};
    } while (names.len);
    for (size_t i = 0; style.header && i < table->fields.count; i++) {
        escape_add(&sink->pending, table->fields.items[i].name);
        buf_add_char(&sink->pending, i + 1 < table->fields.count ? '\t' : '\n');
    }
    return true;
}

bool table_prints(const struct table *table, const char *name)
{
    for (size_t i = 0; i < table->fields.count; i++)
        if (span_is(table->fields.items[i].name, name))
            return true;
    return false;
}

void table_free(struct table *table)
{
    free(table->fields.items);
    buf_free(&table->cells);
    *table = (struct table){0};
}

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
    return c == '"' || c == '=' || c == '+' || c == '-' || c == '@';
}

static void put_cell(struct sink *sink, struct span cell, bool unescaped, bool may_be_number)
{
    if (cell.len == 0) {
        buf_add(&sink->pending, SPAN("-\t"));
        return;
    }
    if (starts_a_formula(cell.ptr[0]) && !(may_be_number && is_negative_number(cell))) {
        buf_add_char(&sink->pending, '%');
        hex_add(&sink->pending, span_first(cell, 1), HEX_UPPER);
        cell = span_from(cell, 1);
    }
    if (unescaped)
        escape_write(sink, cell);
    else if (cell.len < SINK_BLOCK)
        buf_add(&sink->pending, cell);
    else
        sink_write(sink, cell);
    buf_add_char(&sink->pending, '\t');
}

static void end_line(struct sink *sink)
{
    sink->pending.ptr[sink->pending.len - 1] = '\n';
    sink_settle(sink);
}

/* Writes cells for as long as they are short and need nothing done to them. Returns how many. */
static size_t put_plain_cells(struct buf *out, const struct row *row)
{
    enum { SHORT = 256 };
    char *to = buf_room(out, (size_t)COLUMN_COUNT * (SHORT + 1));
    size_t i = 0;

    for (; i < COLUMN_COUNT; i++) {
        const struct span cell = row->col[i];

        if (cell.len == 0)
            *to++ = '-';
        else if (cell.len > SHORT || (row->unescaped >> i & 1) || starts_a_formula(cell.ptr[0]))
            break;
        else
            to = span_copy(to, cell);
        *to++ = '\t';
    }
    out->len = (size_t)(to - out->ptr);
    return i;
}

void table_put_row(struct table *table, const struct row *row)
{
    for (size_t i = table->has_all_columns ? put_plain_cells(&table->sink->pending, row) : 0;
         i < table->fields.count; i++) {
        struct table_field *field = &table->fields.items[i];

        if (field->column != NOT_FOUND) {
            put_cell(table->sink, row->col[field->column], row->unescaped >> field->column & 1,
                     false);
        } else {
            const struct span value = attrs_find(row->col[COL_ATTRS], field->name);

            field->seen = field->seen || value.len;
            put_cell(table->sink, value, false, true);
        }
    }
    end_line(table->sink);
}

static void take_row(void *table, struct row *row)
{
    table_put_row(table, row);
}

struct row_consumer table_consumer(struct table *table)
{
    return (struct row_consumer){take_row, table};
}

struct buf *table_cell(struct table *table)
{
    table->starts[table->count++] = table->cells.len;
    return &table->cells;
}

void table_cell_escaped(struct table *table, struct span text)
{
    buf_add(table_cell(table), text);
}

void table_cell_bytes(struct table *table, struct span bytes)
{
    escape_add(table_cell(table), bytes);
}

void table_cell_number(struct table *table, int64_t value)
{
    buf_add_i64(table_cell(table), value);
}

void table_cell_time(struct table *table, moment when)
{
    struct zone_text text;

    table_cell_escaped(table, zone_format(&text, when));
}

void table_cell_lsn(struct table *table, uint64_t pos)
{
    struct lsn_text text;

    table_cell_escaped(table, pos ? lsn_format(&text, pos) : NO_SPAN);
}

void table_cell_seconds(struct table *table, moment from, moment to, unsigned decimals)
{
    struct buf *cell = table_cell(table);

    if (from != NO_MOMENT && to != NO_MOMENT)
        seconds_add(cell, to - from, decimals);
}

void table_end_row(struct table *table)
{
    table->starts[table->count] = table->cells.len;
    for (size_t i = 0; i < table->fields.count; i++) {
        const size_t *start = &table->starts[table->fields.items[i].column];

        put_cell(table->sink, span_part(buf_span(&table->cells), start[0], start[1] - start[0]),
                 false, true);
    }
    end_line(table->sink);
    table->count = 0;
    buf_clear(&table->cells);
}
