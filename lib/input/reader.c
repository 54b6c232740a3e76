#include "input/reader.h"

#include <inttypes.h>

#include "input/dump.h"
#include "input/kind.h"
#include "input/listing.h"
#include "input/queuefile.h"
#include "input/unload.h"

/* Only NULs that come in a run count: one alone can be in a gutter. */
static bool is_binary(struct span bytes)
{
    return span_find(bytes, SPAN("\0\0\0\0")) != NOT_FOUND && !span_has(bytes, "LOG RECORD") &&
           !span_has(bytes, ":  00 00");
}

static void refuse_binary(const struct source *source)
{
    failure(&(struct place){.file = source->place.file},
            "this is binary, and no queue file. If it is a log extent, dump it first: "
            "dmpmqlog -m QMGR | mqlog-records; see mqlog(7)");
}

/* Skips to the line that gives the kind away, and leaves the source there. */
static enum input_kind find_kind(struct intake *intake, struct source *source)
{
    struct place first = {.file = source->place.file};
    char quoted[80];

    intake->told_of_skipping = false;
    for (struct span line; source_line(source, &line);) {
        const enum input_kind kind = kind_of_line(line);

        if (kind != INPUT_UNKNOWN) {
            source_unread(source);
            intake->told_of_skipping = first.line > 0 && kind != INPUT_STREAM;
            if (intake->told_of_skipping)
                warning(&first, "skipped text before the first record or message, such as a prompt "
                                "or the rest of a record that was cut");
            return kind;
        }
        if (!first.line && span_trim(line).len) {
            first.line = source->place.line;
            span_store(quoted, sizeof quoted, line);
        }
    }
    if (first.line)
        failure(
            &first,
            "this is no dmpmqlog dump, unload file, amqsbcg listing or queue file; the first line "
            "that is not understood is \"%s\"",
            quoted);
    else
        failure(
            &first,
            "the input is empty: see what the command that made it printed on standard error, and "
            "run it again, as in: dmpmqlog -m QMGR -b > dump.txt");
    return INPUT_UNKNOWN;
}

/* A reader stops early at the start of a file of another kind. */
static void read_text(struct intake *intake, struct source *source)
{
    do {
        const enum input_kind kind = find_kind(intake, source);

        if (kind == INPUT_DUMP) {
            dump_read(intake, source);
        } else if (kind == INPUT_UNLOAD) {
            unload_read(intake, source);
        } else if (kind == INPUT_LISTING) {
            listing_read(intake, source);
        } else if (kind != INPUT_UNKNOWN) {
            failure(&source->place, "%s", kind_advice(kind));
            return;
        }
    } while (source_buffered(source).len);
}

void reader_read(struct intake *intake, struct source *source)
{
    const struct span start = source_peek(source, KIND_START_SIZE);

    if (span_starts(start, SPAN(QUEUE_FILE_MAGIC)))
        queuefile_read(intake, source);
    else if (is_binary(span_first(start, 4 * KIB)))
        refuse_binary(source);
    else
        read_text(intake, source);
}
