#include "input/text.h"

#include <unistd.h>

#include "base/folder.h"

void stray_note(struct stray_line *stray, const struct source *source, struct span line)
{
    if (!stray->place.line && span_trim(line).len) {
        stray->place = source->place;
        span_store(stray->text, sizeof stray->text, span_trim(line));
    }
}

bool warn_of_colour(const struct place *place, struct span line)
{
    const size_t at = span_index(line, '\033');
    struct span code = span_from(line, at);

    /* The text beside a hex line shows a message's own bytes. */
    if (!span_take(&code, SPAN("\033[")) ||
        span_find_nocase(span_first(line, at), "1B") != NOT_FOUND)
        return false;
    while (code.len && (is_digit(code.ptr[0]) || code.ptr[0] == ';'))
        code = span_from(code, 1);
    if (!span_starts(code, SPAN("m")))
        return false;
    caution(
        place,
        "the text has terminal colour codes (ANSI), which hide its words: save it again without "
        "colour, or remove them with: sed \"s/$(printf '\\033')\\[[0-9;]*[mK]//g\"");
    return true;
}

/* Among its queues MQ keeps a folder for names that it had to shorten. Mostly that is empty. */
static bool is_empty_mangled_folder(const char *path)
{
    struct map names = {0};
    bool is_empty = (span_ends(span_of(path), SPAN("@MANGLED")) ||
                     span_ends(span_of(path), SPAN("@MANGLED/"))) &&
                    folder_try_list(&names, path);

    MAP_EACH (name, &names, void)
        is_empty = is_empty && span_starts(map_key(name), SPAN("."));
    map_free(&names);
    return is_empty;
}

bool input_open(struct source *source, const char *path)
{
    struct buf inner = {0};
    bool found = false;

    /* The file is Q on Windows. */
    for (const char *name = "qQ"; *name && !found && strcmp(path, "-") != 0; name++) {
        buf_printf(buf_clear(&inner), "%s/%c%c", path, *name, '\0');
        found = access(inner.ptr, F_OK) == 0;
    }
    const bool opened =
        !is_empty_mangled_folder(path) && source_open(source, found ? inner.ptr : path);

    if (found)
        source->place.file = path;
    buf_free(&inner);
    return opened;
}

enum input_kind text_find_kind(struct source *source, line_guesser *guess, struct stray_line *stray)
{
    enum input_kind kind = kind_of_start(source_peek(source, KIND_START_SIZE));

    for (struct span line; kind == INPUT_UNKNOWN && source_line(source, &line);) {
        if ((guess && (kind = guess(span_trim(line)))) || (kind = kind_of_line(line)))
            source_unread(source);
        else
            stray_note(stray, source, line);
    }
    return kind;
}

void text_refuse_kind(const struct source *source, enum input_kind kind, const char *more)
{
    const uint64_t line = kind < INPUT_QUEUE_FILE ? source->place.line + 1 : 0;

    failure(&(struct place){source->place.file, line, 0}, "%s%s", kind_advice(kind), more);
}

bool text_line(struct source *source, enum input_kind own, struct span *line)
{
    if (!source_line(source, line))
        return false;
    /* The usual lines of a dump need no look at the table. */
    if (line->len == 0 || (own == INPUT_DUMP && span_starts(*line, SPAN("LOG "))))
        return true;
    if (is_digit(line->ptr[0]) ? !is_stream_row(*line) : !opens_other_kind(*line, own))
        return true;
    source_unread(source);
    return false;
}
