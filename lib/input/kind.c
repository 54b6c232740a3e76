#include "input/kind.h"

#include "base/compiler.h"
#include "stream/row.h"

#define COMPRESSED(name, command)                                                                  \
    "this is " name " file: unpack it first, as in: " command " FILE |"

#define LOG_EXTENT                                                                                 \
    "this is a binary log extent, not a dump of one: run dmpmqlog -m QMGR | mqlog-records"

static const struct {
    struct span magic;
    const char *advice;
} binary_files[] = {
    {SPAN_INIT("\x1F\x8B"), COMPRESSED("a gzip-compressed", "gzip -dc")},
    {SPAN_INIT("\x1F\x9D"), COMPRESSED("a compressed", "zcat")},
    {SPAN_INIT("BZh"), COMPRESSED("a bzip2-compressed", "bzip2 -dc")},
    {SPAN_INIT("\xFD"
               "7zXZ"),
     COMPRESSED("an xz-compressed", "xz -dc")},
    {SPAN_INIT("\x28\xB5\x2F\xFD"), COMPRESSED("a zstd-compressed", "zstd -dc")},
    {SPAN_INIT("\x04\x22\x4D\x18"), COMPRESSED("an lz4-compressed", "lz4 -dc")},
    {SPAN_INIT("PK\x03\x04"), COMPRESSED("a compressed zip", "unzip -p")},
    {SPAN_INIT("7z\xBC\xAF"), COMPRESSED("a compressed 7z", "7z e -so")},
    {SPAN_INIT("HLFH"), LOG_EXTENT},
    {SPAN_INIT("HLRH"), LOG_EXTENT},
};

const char *advice_for_binary(struct span start)
{
    for (size_t i = 0; i < COUNT_OF(binary_files); i++)
        if (span_starts(start, binary_files[i].magic))
            return binary_files[i].advice;
    return NULL;
}

unsigned amq_number(struct span line)
{
    uint64_t number;

    line = span_skip_blanks(line);
    if (!span_take(&line, SPAN("AMQ")) || !span_to_u64(span_first(line, 4), &number) ||
        line.len < 5)
        return 0;
    line = span_skip_blanks(span_from(line, is_upper(line.ptr[4]) ? 5 : 4));
    /* Chinese and Japanese texts may have a full-width colon. */
    return line.len && (line.ptr[0] == ':' || span_byte(line, 0) >= 0x80) ? (unsigned)number : 0;
}

bool take_words(struct span *line, const char *words)
{
    struct span rest = *line, wanted = span_of(words);

    while (wanted.len) {
        rest = span_skip_blanks(rest);
        if (!span_take(&rest, span_take_until(&wanted, ' ')))
            return false;
    }
    *line = span_skip_blanks(rest);
    return true;
}

static bool starts_with_any(struct span line, const char *const *openings)
{
    for (; *openings; openings++)
        if (take_words(&line, *openings))
            return true;
    return false;
}

static bool is_unload_attribute(struct span line)
{
    static const char codes[] = "VER RPT MST EXP FDB ENC CCS FMT PRI PER MSI COI BOC RTQ RTM USR";
    const struct span kind = span_take_word(&line), code = span_take_word(&line);

    return span_is(kind, "A") && code.len == 3 && span_find(span_of(codes), code) != NOT_FOUND;
}

static bool is_stream_row(struct span line)
{
    return row_count_columns(line) == COLUMN_COUNT &&
           (is_digit(line.ptr[0]) || span_starts(line, SPAN("pos\t")));
}

enum input_kind kind_of_opening(struct span line)
{
    line = span_skip_blanks(line);
    switch (line.len ? line.ptr[0] : '\0') {
    case '*':
        return take_words(&line, "* DMPMQMSG") || take_words(&line, "* QLOAD") ? INPUT_UNLOAD
                                                                               : INPUT_UNKNOWN;
    case 'A':
        return span_starts(line, SPAN("AMQSBCG0")) ? INPUT_LISTING
               : amq_number(line) == 7701          ? INPUT_DUMP
                                                   : INPUT_UNKNOWN;
    case 'L':
        return take_words(&line, "LOG RECORD - LSN") || take_words(&line, "LOG FILE HEADER")
                   ? INPUT_DUMP
                   : INPUT_UNKNOWN;
    default:
        return INPUT_UNKNOWN;
    }
}

enum input_kind kind_of_line(struct span line)
{
    static const char *const dump[] = {"HLG Header:", "LogRecdType", NULL};
    static const char *const unload[] = {"* Qmgr =", "* Queue =", NULL};
    static const char *const listing[] = {"MQOPEN - '", "MQGET of message number",
                                          "**** Message descriptor", NULL};
    const unsigned amq = amq_number(line);

    line = span_trim(line);
    if (kind_of_opening(line) != INPUT_UNKNOWN)
        return kind_of_opening(line);
    if (starts_with_any(line, dump) || amq == 7005 || (amq > 7701 && amq <= 7738))
        return INPUT_DUMP;
    if (starts_with_any(line, unload) || is_unload_attribute(line) || span_is(line, "N"))
        return INPUT_UNLOAD;
    if (starts_with_any(line, listing))
        return INPUT_LISTING;
    if (amq == 8653 || span_is(line, "Activity:"))
        return INPUT_ROUTE_TEXT;
    return is_stream_row(line) ? INPUT_STREAM : INPUT_UNKNOWN;
}

const char *kind_advice(enum input_kind kind)
{
    switch (kind) {
    case INPUT_DUMP:
        return "this is dmpmqlog text: pipe it through mqlog-records first";
    case INPUT_UNLOAD:
        return "this is a dmpmqmsg unload file: pipe it through mqlog-records first";
    case INPUT_LISTING:
        return "this is an amqsbcg listing: pipe it through mqlog-records first";
    case INPUT_QUEUE_FILE:
        return "this is a queue file: pipe it through mqlog-records first";
    case INPUT_STREAM:
        return "this is already a record stream: give it to mqlog-decode or a later filter";
    case INPUT_ROUTE_TEXT:
        return "this is dspmqrte output: give it to mqlog-route";
    default:
        return "this is no input that mqlog knows";
    }
}
