#include "stream/table.h"

#include "base/lsn.h"
#include "base/zone.h"
#include "stream/escape.h"
#include "stream/json_text.h"
#include "stream/line.h"

/*
 * JSON has these columns as numbers, and so too any cell of table_cell_number or
 * table_cell_seconds. The look of a value never decides, since an id or a name may be all digits.
 */
#define NUMBER_COLUMNS                                                                             \
    "pos length slot backouts curdepth uncom msgage puts gets rollbacks peak final max_age count " \
    "rule log_bytes bytes written delta elapsed median worst wait transit"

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
    *table = (struct table){.sink = sink, .has_all_columns = !style.fields, .is_json = style.json};
    do {
        const struct span name = span_trim(span_take_until(&names, style.fields ? ',' : ' '));
        const size_t column = column_named(columns, name);

        if (column == NOT_FOUND && (strcmp(columns, COLUMN_NAMES) != 0 || name.len == 0)) {
            failure(NULL, "-f: there is no column '%.*s'; choose from: %s", SPAN_ARG(name),
                    columns);
            return false;
        }
        *ARRAY_PUSH(table->fields) = (struct table_field){
            name, column, column != NOT_FOUND,
            column != NOT_FOUND && column_named(NUMBER_COLUMNS, name) != NOT_FOUND};
    } while (names.len);
    for (size_t i = 0; style.header && !style.json && i < table->fields.count; i++) {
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
    buf_free(&table->bytes);
    buf_free(&table->blanked);
    *table = (struct table){0};
}

static void put_field(struct table *table, const struct table_field *field, struct span escaped,
                      bool is_number)
{
    if (!table->is_json) {
        line_add_cell(table->sink, escaped, true);
        return;
    }
    buf_add_char(&table->sink->pending, field == table->fields.items ? '{' : ',');
    json_put_member(table->sink, field->name, is_number ? JSON_NUMBER : JSON_STRING,
                    unescape_into(&table->bytes, escaped));
}

static void end_line(struct table *table)
{
    if (table->is_json)
        sink_write(table->sink, SPAN("}\n"));
    else
        line_end(table->sink);
}

/* Changes the copy of a row's columns. A text that was made from the header itself is left out. */
static bool blank_content(struct table *table, struct span col[COLUMN_COUNT])
{
    if (!table->blank_passwords || !(table_prints(table, "body") || table_prints(table, "text")))
        return false;
    unescape_into(&table->bytes, col[COL_BODY]);
    if (table->blank_passwords(&table->bytes) == NOT_FOUND)
        return false;
    escape_add(buf_clear(&table->blanked), buf_span(&table->bytes));
    col[COL_BODY] = buf_span(&table->blanked);
    const struct span text = unescape_into(&table->bytes, col[COL_TEXT]);

    if (span_has(text, "CIH ") || span_has(text, "IIH "))
        col[COL_TEXT] = NO_SPAN;
    return true;
}

void table_put_row(struct table *table, struct row *row)
{
    struct span col[COLUMN_COUNT];
    bool is_blanked = false;

    if (table->has_all_columns && table->whole_rows.take) {
        row_emit(&table->whole_rows, row);
        return;
    }
    if (table->has_all_columns && !table->is_json) {
        line_write_row(table->sink, row);
        return;
    }
    if (table->is_json) {
        line_escape_columns(row, &table->cells);
        memcpy(col, row->col, sizeof col);
        is_blanked = blank_content(table, col);
    }
    for (size_t i = 0; i < table->fields.count; i++) {
        struct table_field *field = &table->fields.items[i];

        if (field->column == NOT_FOUND) {
            const struct span value = attrs_find(row->col[COL_ATTRS], field->name);

            field->seen = field->seen || value.len;
            put_field(table, field, value, field->is_number);
        } else if (table->is_json) {
            put_field(table, field, col[field->column], field->is_number);
        } else {
            line_add_column(table->sink, row, field->column);
        }
    }
    if (is_blanked)
        sink_write(table->sink, SPAN(",\"blanked\":\"authenticator\""));
    end_line(table);
}

static void take_row(void *table, struct row *row)
{
    table_put_row(table, row);
}

struct row_consumer table_consumer(struct table *table)
{
    return (struct row_consumer){take_row, table,
                                 table->has_all_columns && !table->is_json ? table->sink : NULL};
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

static struct buf *number_cell(struct table *table)
{
    table->numbers |= (uint64_t)1 << table->count;
    return table_cell(table);
}

void table_cell_number(struct table *table, int64_t value)
{
    buf_add_i64(number_cell(table), value);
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
    struct buf *cell = number_cell(table);

    if (from != NO_MOMENT && to != NO_MOMENT)
        seconds_add(cell, to - from, decimals);
}

void table_end_row(struct table *table)
{
    table->starts[table->count] = table->cells.len;
    for (size_t i = 0; i < table->fields.count; i++) {
        const struct table_field *field = &table->fields.items[i];
        const size_t *start = &table->starts[field->column];

        put_field(table, field, span_part(buf_span(&table->cells), start[0], start[1] - start[0]),
                  field->is_number || (table->numbers >> field->column & 1));
    }
    end_line(table);
    table->count = 0;
    table->numbers = 0;
    buf_clear(&table->cells);
}
