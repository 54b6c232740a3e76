#include "cli/rows.h"

#include <inttypes.h>

#include "base/hex.h"
#include "base/why.h"
#include "input/readers.h"
#include "stream/digest.h"
#include "stream/escape.h"

#define WHOLE_ROWS                                                                                 \
    "give this program whole rows, and choose columns afterwards with -f or cut; awk needs "       \
    "-F'\\t' -v OFS='\\t'"

/* The lines of a file that are not rows. */
struct other_lines {
    struct stray_line stray;
    struct place broken; /* of the first that seems to be what is left of a row */
    size_t columns;      /* how many that one has */
    bool is_stay;        /* that one starts with a MsgId, as in mqlog-where's table */
};

static void send(struct row_reader *reader, struct row *row)
{
    reader->rows++;
    reader->damaged_sent += row_has(row, ATTR_ERROR);
    row_emit(&reader->out, row);
}

static void send_decoded(void *context, struct row *row)
{
    struct row_reader *reader = context;

    reader->has_decoded_it = true;
    send(reader, row);
}

void cli_report_damage(struct row_reader *reader, uint64_t mended)
{
    const bool is_one_file = !reader->defers_damage || cli_file_count() <= 1;
    uint64_t count = reader->damaged_read;

    /* Damage that the stages have found in this process has had its own notice. */
    if (reader->defers_damage && count > reader->damaged_sent - mended)
        count = reader->damaged_sent - mended;
    if (count)
        notify_symptom(
            &why_texts[WHY_DAMAGE], SEVERITY_DAMAGE,
            &(struct place){.file = is_one_file ? reader->file : NULL},
            "%" PRIu64
            " row%s error=, the mark of a damaged record (grep error= shows what is wrong)",
            count, count == 1 ? " has" : "s have");
    reader->damaged_read = 0;
}

/* Puts `qmgr` where mqlog-records -m would have: first, but after `raw`. */
static void name_qmgr(struct row_reader *reader, struct row *row, struct span qmgr)
{
    struct buf *words = buf_clear(&reader->words);
    struct span rest = row->col[COL_ATTRS];

    if (row_has(row, ATTR_QMGR)) {
        if (!span_equal(unescape_into(words, row_attr(row, ATTR_QMGR)), qmgr))
            warning(&(struct place){.file = row->place.file},
                    "these rows already name their queue manager, so it stays %.*s, not %.*s",
                    SPAN_ARG(row_attr(row, ATTR_QMGR)), SPAN_ARG(qmgr));
        return;
    }
    if (span_starts(rest, SPAN("raw=")))
        buf_add(words, span_take_until(&rest, ' '));
    attrs_add_bytes(words, ATTR_QMGR, qmgr);
    if (rest.len)
        buf_add_char(words, ' ');
    buf_add(words, rest);
    row_set_words(row, buf_span(words));
}

static void take_parsed_row(struct row_reader *reader, struct row *row, struct span qmgr)
{
    row->place.pos = row_is_log_record(row) ? row->pos : 0;
    reader->damaged_read += row_has(row, ATTR_ERROR);
    if (qmgr.len)
        name_qmgr(reader, row, qmgr);
    if (row_has(row, ATTR_RAW)) {
        stages_decode(&reader->stages, row);
        return;
    }
    stages_flush(&reader->stages);
    if (reader->stages.leaves_out_bodies)
        row_leave_out_body(row);
    reader->has_decoded_it = false;
    send(reader, row);
}

static void note_other_line(struct other_lines *other, const struct source *source,
                            struct span line)
{
    const size_t columns = row_count_columns(line);

    stray_note(&other->stray, source, line);
    if (!other->broken.line &&
        (columns > 2 || (is_digit(line.ptr[0]) && (columns > 1 || span_all(line, is_digit))))) {
        other->broken = source->place;
        other->columns = columns;
        other->is_stay = hex_take(&line).len == (size_t)2 * ID_SIZE;
    }
}

/* Text around the rows gets only a warning, but a row that was cut or changed is a failure. */
static bool report_broken_row(struct other_lines *other)
{
    if (!other->broken.line)
        return false;
    if (other->is_stay)
        failure(&other->broken, "this looks like the table of mqlog-where, which holds no "
                                "messages: add -r to mqlog-where");
    else if (other->columns == COLUMN_COUNT)
        failure(&other->broken,
                "not a row of the stream: pos, op or outcome is wrong, so the line was changed: "
                "give this program the dump itself, or rows as they were written; see mqlog(5)");
    else
        failure(&other->broken,
                "the row has %zu column%s, not %d, so the stream was cut or changed: " WHOLE_ROWS,
                other->columns, plural(other->columns), COLUMN_COUNT);
    if (other->stray.place.line == other->broken.line)
        other->stray.place.line = 0;
    other->broken.line = 0;
    return true;
}

/* Reads rows to the end, or to where a dump or a message file starts. */
static void read_stream(struct row_reader *reader, struct source *source, struct other_lines *other)
{
    const struct span qmgr = cli_source_qmgr();
    struct row *row = &reader->row;

    report_broken_row(other);
    for (struct span line; source_line(source, &line);) {
        line = span_skip_blanks(line);
        const enum row_result result = line.len ? row_parse(row, line) : ROW_COLUMN_NAMES;

        if (result == ROW_OK) {
            row->place = source->place;
            take_parsed_row(reader, row, qmgr);
        } else if (result != ROW_COLUMN_NAMES && opens_other_kind(line, INPUT_STREAM)) {
            source_unread(source);
            break;
        } else if (result != ROW_COLUMN_NAMES) {
            note_other_line(other, source, line);
            report_broken_row(other);
        }
    }
    if (other->stray.place.line)
        warning(&other->stray.place, "skipped text that is not a row, starting with \"%s\"",
                other->stray.text);
}

/* Skips to the first line that shows the kind, and leaves the source there. */
static enum input_kind find_kind(const struct row_reader *reader, struct source *source,
                                 struct other_lines *other)
{
    bool (*const is_route_text)(struct span line) = reader->route_text.recognises;
    enum input_kind kind = kind_of_start(source_peek(source, KIND_START_SIZE));

    for (struct span line; kind == INPUT_UNKNOWN && source_line(source, &line);) {
        line = span_skip_blanks(line);
        kind =
            is_route_text && is_route_text(span_trim(line)) ? INPUT_ROUTE_TEXT : kind_of_line(line);
        if (kind != INPUT_UNKNOWN)
            source_unread(source);
        else if (line.len)
            note_other_line(other, source, line);
    }
    return kind;
}

/* Reads up to where input of another kind starts. False if nothing more can be read. */
static bool read_part(struct row_reader *reader, struct source *source)
{
    struct other_lines other = {0};

    source->line_limit = ROW_LIMIT;
    const enum input_kind kind = find_kind(reader, source, &other);

    reader->has_input |= kind != INPUT_UNKNOWN && kind != INPUT_STREAM;
    if (kind == INPUT_STREAM) {
        read_stream(reader, source, &other);
        return true;
    }
    source->line_limit = SOURCE_LINE_LIMIT;
    if (kind == INPUT_ROUTE_TEXT && reader->route_text.read) {
        reader->route_text.read(reader->route_text.context, source);
        return true;
    }
    if (kind != INPUT_UNKNOWN) {
        cli_show_progress();
        return input_read_kind(stages_maker(&reader->stages, cli_source_qmgr()), source, kind,
                               &other.stray);
    }
    if (other.columns == 1 && other.broken.line != other.stray.place.line)
        other.broken.line = 0; /* among other text, a line of digits is not the start of a row */
    if (!report_broken_row(&other) && other.stray.place.line) {
        failure(&other.stray.place,
                "this is no dump, message file%s or stream of %d columns; the first line is "
                "\"%s\": give the dump or whole rows, and choose columns last, with -f or cut; "
                "a single saved message needs mqlog-records -r first, or -x if it is in hex",
                reader->route_text.read ? ", dspmqrte output" : "", COLUMN_COUNT, other.stray.text);
    } else if (source->bytes_read == 0 && !source->is_cut && cli_file_count() > 1) {
        warning(&(struct place){.file = source->place.file}, "the file is empty");
    }
    return false;
}

void cli_read_rows(struct row_reader *reader, struct row_consumer out)
{
    reader->out = out;
    reader->stages.out = (struct row_consumer){send_decoded, reader, out.lines};
    if (reader->is_for_report)
        cli_hold_report();
    for (struct source source; cli_next_source(&source); source_close(&source)) {
        reader->file = source.place.file;
        if (!input_refuse_binary(&source))
            while (read_part(reader, &source) && source_buffered(&source).len)
                continue;
        if (!reader->defers_damage)
            cli_report_damage(reader, 0);
    }
    stages_flush(&reader->stages);
    stages_free(&reader->stages);
    row_free(&reader->row);
    buf_free(&reader->words);
    if (reader->is_for_report)
        cli_release_report();
    if (reader->rows == 0 && !reader->has_input && status_now() != STATUS_FAILED)
        warning(NULL, "the input is empty: check the command or the filter that made it");
}
