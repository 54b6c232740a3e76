#include "input/readers.h"

#include "input/raw.h"

static void (*const readers[INPUT_KINDS])(struct row_maker *, struct source *) = {
    [INPUT_DUMP] = dump_read,
    [INPUT_UNLOAD] = unload_read,
    [INPUT_LISTING] = amqsbcg_read,
    [INPUT_QUEUE_FILE] = queuefile_read,
};

/* Only NULs that come in a run count: one alone can be in the text beside a hex line. */
static bool is_binary(struct span bytes)
{
    return span_find(bytes, SPAN("\0\0\0\0")) != NOT_FOUND && !span_has(bytes, "LOG RECORD") &&
           !span_has(bytes, ":  00 00");
}

bool input_refuse_binary(struct source *source)
{
    const struct place file = {.file = source->place.file};
    const struct span start = span_first(source_peek(source, KIND_START_SIZE), 4 * KIB);

    if (raw_is_recognised(start))
        failure(&file, "this seems to be the bytes of one message: read it with mqlog-records -r");
    else if (kind_of_start(start) == INPUT_UNKNOWN && is_binary(start))
        failure(&file, "this is binary, and no queue file. If it is a log extent, dump it first: "
                       "dmpmqlog -m DUMMY -n EXTENT; see GETTING A DUMP in mqlog(7). If it is one "
                       "message, give "
                       "-r to mqlog-records");
    else
        return false;
    return true;
}

bool input_read_kind(struct row_maker *maker, struct source *source, enum input_kind kind,
                     const struct stray_line *stray)
{
    maker->told_of_skipping = stray->place.line && readers[kind];
    if (stray->place.line)
        warn_of_colour(&stray->place, span_of(stray->text));
    if (maker->told_of_skipping)
        warning(&stray->place, "skipped text before the first record or message, such as a "
                               "prompt or the rest of a record that was cut");
    if (kind == INPUT_DUMP && maker->read_dump)
        maker->read_dump(maker, source);
    else if (readers[kind])
        readers[kind](maker, source);
    else if (kind != INPUT_UNKNOWN)
        text_refuse_kind(source, kind, "");
    else if (stray->place.line)
        failure(&stray->place,
                "this is no dmpmqlog dump, unload file, amqsbcg listing or queue file; the "
                "first line that is not understood is \"%s\". If it is one message, give -r, "
                "or -x if that is in hex; text must be UTF-8, or UTF-16 with a byte-order mark",
                stray->text);
    else if (!source->is_cut)
        failure(&(struct place){.file = source->place.file},
                "the input is empty: see what the command that made it printed on "
                "standard error, and run it again, as in: dmpmqlog -m DUMMY -n EXTENT > dump.txt; "
                "see GETTING A DUMP in mqlog(7)");
    return readers[kind] && kind != INPUT_QUEUE_FILE;
}

void any_input_read(struct row_maker *maker, struct source *source)
{
    for (bool goes_on = !input_refuse_binary(source); goes_on;) {
        struct stray_line stray = {0};
        const enum input_kind kind = text_find_kind(source, NULL, &stray);

        goes_on = input_read_kind(maker, source, kind, &stray) && source_buffered(source).len;
    }
}
