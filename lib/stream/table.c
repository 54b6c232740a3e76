#include "stream/table.h"

#include "base/lsn.h"
#include "base/zone.h"
#include "stream/escape.h"
#include "stream/line.h"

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

void table_put_row(struct table *table, const struct row *row)
{
    if (table->has_all_columns) {
        line_write_row(table->sink, row);
        return;
    }
    for (size_t i = 0; i < table->fields.count; i++) {
        struct table_field *field = &table->fields.items[i];

        if (field->column != NOT_FOUND) {
            line_add_cell(table->sink, row->col[field->column], row->unescaped >> field->column & 1,
                          false);
        } else {
            const struct span value = attrs_find(row->col[COL_ATTRS], field->name);

            field->seen = field->seen || value.len;
            line_add_cell(table->sink, value, false, true);
        }
    }
    line_end(table->sink);
}

static void take_row(void *table, struct row *row)
{
    table_put_row(table, row);
}

struct row_consumer table_consumer(struct table *table)
{
    return (struct row_consumer){take_row, table, table->has_all_columns ? table->sink : NULL};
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

        line_add_cell(table->sink,
                      span_part(buf_span(&table->cells), start[0], start[1] - start[0]), false,
                      true);
    }
    line_end(table->sink);
    table->count = 0;
    buf_clear(&table->cells);
}
