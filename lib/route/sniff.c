#include "route/sniff.h"

#include "route/dspmqrte.h"
#include "stream/row.h"

/* What is left of a row counts too, so that the reader of rows can say how to mend it. */
static bool is_like_a_row(struct span line)
{
    uint64_t pos;

    return (span_take_u64(&line, &pos) || span_take(&line, SPAN("pos"))) &&
           span_take(&line, SPAN("\t")) && span_index(line, '\t') != NOT_FOUND;
}

static enum input_kind kind_of(struct span line)
{
    if (is_like_a_row(line))
        return INPUT_STREAM;
    return dspmqrte_recognises(line) ? INPUT_ROUTE_TEXT : kind_of_line(line);
}

enum input_kind route_input_sniff(struct source *source)
{
    const bool is_queue_file =
        span_starts(source_peek(source, KIND_START_SIZE), SPAN(QUEUE_FILE_MAGIC));
    enum input_kind kind = is_queue_file ? INPUT_QUEUE_FILE : INPUT_UNKNOWN;
    struct place stray = {0};
    char stray_text[64] = "";

    source->line_limit = ROW_LIMIT;
    for (struct span line; kind == INPUT_UNKNOWN && source_line(source, &line);) {
        line = span_trim(line);
        kind = kind_of(line);
        if (kind == INPUT_UNKNOWN && line.len && !stray.file) {
            stray = source->place;
            span_store(stray_text, sizeof stray_text, line);
        }
    }
    if (kind == INPUT_STREAM && stray.file)
        warning(&stray, "skipped text that is not a row, starting with \"%s\"", stray_text);
    if (kind == INPUT_STREAM || kind == INPUT_ROUTE_TEXT) {
        source->line_limit = SOURCE_LINE_LIMIT;
        source_unread(source);
        return kind;
    }
    if (kind != INPUT_UNKNOWN)
        failure(&source->place, "%s, then through mqlog-decode", kind_advice(kind));
    else if (stray.file)
        failure(&stray,
                "this is neither a stream of %d columns nor dspmqrte output; the first line is "
                "\"%s\": give whole rows from mqlog-decode, or the output of dspmqrte -v all",
                COLUMN_COUNT, stray_text);
    else
        warning(&(struct place){.file = source->place.file},
                "the input is empty: check the command or the filter that made it");
    return INPUT_UNKNOWN;
}
