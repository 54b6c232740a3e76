#include "input/layout_file.h"

#include <inttypes.h>

#include "input/text.h"

enum { MOST_TERMS = 1024, LARGEST_SLACK = 1 << 30 };

struct reading {
    struct layout *layout;
    struct vocabulary *vocabulary;
    const struct place *place;
    struct layout_lines lines;
};

static bool refuse(const struct reading *reading, const char *problem)
{
    failure(reading->place, "%s; see mqlog-layout(5)", problem);
    return false;
}

static struct span without_comment(struct span line)
{
    return span_trim(span_take_until(&line, '#'));
}

/* Takes text between double quotes, which may be the curly ones of a mail program, or one word. */
static bool take_name(struct span *line, struct span *name)
{
    *line = span_skip_blanks(*line);
    const struct span closing = span_take(line, SPAN("\""))             ? SPAN("\"")
                                : span_take(line, SPAN("\xE2\x80\x9C")) ? SPAN("\xE2\x80\x9D")
                                                                        : NO_SPAN;

    if (closing.len == 0) {
        *line = without_comment(*line);
        *name = span_take_word(line);
        return true;
    }
    const size_t end = span_find(*line, closing);

    if (end == NOT_FOUND)
        return false;
    *name = span_first(*line, end);
    *line = span_from(*line, end + closing.len);
    return true;
}

static bool is_unfit(char c)
{
    return (unsigned char)c < ' ' || c == '"';
}

static bool add_term(struct reading *reading, struct dump_term term)
{
    if (term.word.len == 0 || span_any(term.word, is_unfit))
        return refuse(reading, "the name is empty, or holds a quote or a control character");
    if (reading->vocabulary->added.count == MOST_TERMS)
        return refuse(reading, "there are more than 1,024 RecordType and Label lines");
    vocabulary_add(reading->vocabulary, term);
    return true;
}

static bool read_record_type(struct reading *reading, struct span line)
{
    char plain[PLAIN_NAME_SIZE];
    struct span name;

    if (!take_name(&line, &name))
        return refuse(reading, "the name has no closing quote");
    for (enum op op = 0; op <= OP_OTHER; op++)
        if (op != OP_HEADER && span_is_nocase(without_comment(line), op_names[op].ptr))
            return add_term(reading,
                            (struct dump_term){plain_name(plain, name), LABEL_UNKNOWN, op, ""});
    return refuse(
        reading,
        "RecordType takes a name in double quotes, then PUT, PUTPART, GET, START, PREPARE, "
        "COMMIT, ROLLBACK, END, UNDO, PURGE, CHECKPOINT, TXNTABLE or OTHER");
}

static bool read_label(struct reading *reading, struct span line)
{
    char plain[PLAIN_NAME_SIZE];
    struct span name, meaning;

    if (!take_name(&line, &name) || !take_name(&line, &meaning))
        return refuse(reading, "the name has no closing quote");
    /* A label of two words needs no quotes here. */
    if (without_comment(line).len)
        meaning =
            without_comment(span_at(meaning.ptr, (size_t)(line.ptr + line.len - meaning.ptr)));
    const enum label label = label_named(meaning);

    if (label == LABEL_UNKNOWN)
        return refuse(reading,
                      "Label takes a name in double quotes, then a label that mqlog knows, "
                      "such as MapIndex, or the word ignore");
    name = plain_name(plain, name);
    while (name.len && is_one_of(name.ptr[name.len - 1], ":. \t"))
        name.len--;
    if (span_has(name, ":") || span_has(name, "["))
        return refuse(reading,
                      "a label ends before its colon or bracket, so the name cannot hold one");
    return add_term(reading, (struct dump_term){name, label, OP_OTHER, ""});
}

static bool read_slack(struct reading *reading, struct span value)
{
    uint64_t bytes;

    if (!span_to_u64(value, &bytes) || bytes > LARGEST_SLACK)
        return refuse(reading, "LsnSlack takes a number of bytes, from 0 to 1073741824");
    reading->vocabulary->lsn_slack = bytes;
    return true;
}

static bool read_line(struct reading *reading, struct span line)
{
    const struct span keyword = span_take_word(&line);

    if (span_is_nocase(keyword, "RecordType"))
        return read_record_type(reading, line);
    if (span_is_nocase(keyword, "Label"))
        return read_label(reading, line);
    if (span_is_nocase(keyword, "LsnSlack"))
        return read_slack(reading, without_comment(line));
    return layout_set(reading->layout, &reading->lines, keyword, without_comment(line),
                      reading->place);
}

bool layout_file_read(struct layout *layout, struct vocabulary *vocabulary, struct source *source)
{
    enum { MOST_BAD_LINES = 3 }; /* after so many it is some other file */
    struct reading reading = {.layout = layout, .vocabulary = vocabulary, .place = &source->place};
    size_t entries = 0, bad = 0;

    for (struct span line; bad < MOST_BAD_LINES && source_plain_line(source, &line);) {
        if (without_comment(line).len) {
            entries++;
            if (!read_line(&reading, line) && bad++ == 0)
                warn_of_colour(&source->place, line);
        }
    }
    if (entries == 0)
        failure(&source->place, "the layout is empty: start from the output of mqlog-decode -l");
    return entries > 0 && bad == 0 && layout_fits(layout, &reading.lines, source->place.file);
}

bool layout_file_load(struct layout *layout, struct vocabulary *vocabulary, const char *path)
{
    const bool is_default = !path;
    struct source source;
    bool is_sound = false;

    if (is_default && (!(path = getenv("MQLOG_LAYOUT")) || !path[0]))
        return true;
    if (source_open(&source, path)) {
        is_sound = layout_file_read(layout, vocabulary, &source);
        source_close(&source);
    }
    if (!is_sound && is_default)
        failure(NULL, "MQLOG_LAYOUT names that layout file: mend it, or unset the variable");
    return is_sound;
}

void layout_file_print(const struct layout *layout, const struct vocabulary *vocabulary,
                       struct buf *out)
{
    layout_print(layout, out);
    for (size_t i = 0; i < vocabulary->added.count; i++) {
        const struct dump_term *term = &vocabulary->added.items[i];
        const bool is_type = term->label == LABEL_UNKNOWN;

        buf_printf(out, "%s\t\"%s\"\t%s\n", is_type ? "RecordType" : "Label", term->word.ptr,
                   is_type ? op_names[term->op].ptr : label_name(term->label));
    }
    if (vocabulary->lsn_slack)
        buf_printf(out, "LsnSlack\t%" PRIu64 "\n", vocabulary->lsn_slack);
}
