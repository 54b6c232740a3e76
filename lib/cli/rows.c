#include "cli/rows.h"

#include <inttypes.h>

#define WHOLE_ROWS                                                                                 \
    "give this program whole rows, and choose columns afterwards with -f or cut; awk needs "       \
    "-F'\\t' -v OFS='\\t'"

static _Noreturn void refuse(const struct place *place, const char *advice)
{
    failure(place, "%s", advice);
    cli_give_up();
}

/* Text around the rows gets a warning, but a row that was cut or changed is a failure. */
static void not_a_row(struct row_reader *reader, struct span line, enum row_result result)
{
    const struct place *place = &reader->source.place;
    const size_t columns = row_count_columns(line);
    const enum input_kind kind = kind_of_line(line);

    if (kind != INPUT_UNKNOWN && kind != INPUT_STREAM && reader->rows_in_file == 0)
        refuse(place, kind_advice(kind));
    if (result == ROW_WRONG_VALUES) {
        failure(place, "not a row of the stream: pos, op or outcome is wrong; see mqlog(5)");
    } else if (columns > 2 ||
               (is_digit(line.ptr[0]) && (columns > 1 || span_all(line, is_digit)))) {
        failure(place,
                "the row has %zu column%s, not %d, so the stream was cut or changed: " WHOLE_ROWS,
                columns, plural(columns), COLUMN_COUNT);
    } else {
        stray_note(&reader->stray, &reader->source, line);
        return;
    }
    if (reader->rows_in_file == 0)
        cli_give_up();
}

static void check_stage(const struct row_reader *reader, const struct row *row)
{
    const bool needs_txn = reader->needs == STAGE_TXN && row->op != OP_MSG;

    if (reader->needs != STAGE_RECORDS && row_has(row, ATTR_RAW))
        refuse(&row->place,
               needs_txn
                   ? "these rows are not decoded: pipe them through mqlog-decode | mqlog-txn first"
                   : "these rows are not decoded: pipe them through mqlog-decode first");
    if (needs_txn && row_is_log_record(row) && row->outcome == OUTCOME_NONE)
        refuse(&row->place, "these rows have no outcome: pipe them through mqlog-txn first");
}

void cli_report_damage(struct row_reader *reader, uint64_t mended)
{
    const uint64_t count = reader->damaged - mended;
    const bool is_one_file = !reader->defers_damage || cli_file_count() <= 1;

    if (count)
        damage(&(struct place){.file = is_one_file ? reader->row.place.file : NULL},
               "%" PRIu64 " row%s error=; grep error= shows why", count,
               count == 1 ? " has" : "s have");
    reader->damaged = 0;
}

static void end_file(struct row_reader *reader)
{
    if (reader->stray.place.line && reader->rows_in_file == 0)
        failure(&reader->stray.place,
                "this is not a stream of %d columns; the first line is \"%s\": "
                "start from mqlog-records, and choose columns last, with -f or cut",
                COLUMN_COUNT, reader->stray.text);
    else if (reader->stray.place.line)
        warning(&reader->stray.place, "skipped text that is not a row, starting with \"%s\"",
                reader->stray.text);
    if (!reader->defers_damage)
        cli_report_damage(reader, 0);
    row_free(&reader->row);
    source_close(&reader->source);
    reader->is_open = false;
}

void cli_adopt_source(struct row_reader *reader, const struct source *source,
                      const struct stray_line *stray)
{
    const enum input_kind kind = kind_of_start(source_buffered(source));

    reader->source = *source;
    reader->source.line_limit = ROW_LIMIT;
    reader->is_open = true;
    reader->rows_in_file = 0;
    reader->stray = *stray;
    if (kind != INPUT_UNKNOWN)
        refuse(&source->place, kind_advice(kind));
}

struct row *cli_row_in_source(struct row_reader *reader)
{
    struct row *row = &reader->row;
    struct span line;

    while (source_line(&reader->source, &line)) {
        line = span_skip_blanks(line);
        const enum row_result result = line.len ? row_parse(row, line) : ROW_COLUMN_NAMES;

        if (result == ROW_OK) {
            row->place = reader->source.place;
            row->place.pos = row_is_log_record(row) ? row->pos : 0;
            check_stage(reader, row);
            reader->rows++;
            reader->rows_in_file++;
            reader->damaged += row_has(row, ATTR_ERROR);
            return row;
        }
        if (result != ROW_COLUMN_NAMES)
            not_a_row(reader, line, result);
    }
    end_file(reader);
    return NULL;
}

struct row *cli_next_row(struct row_reader *reader)
{
    for (;;) {
        struct row *row = reader->is_open ? cli_row_in_source(reader) : NULL;
        struct source source;

        if (row)
            return row;
        if (!cli_next_source(&source))
            break;
        cli_adopt_source(reader, &source, &(struct stray_line){0});
    }
    if (reader->rows == 0 && status_now() != STATUS_FAILED)
        warning(NULL, "the input is empty: check the command or the filter that made it");
    return NULL;
}
