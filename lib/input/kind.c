#include "input/kind.h"

#include "base/hex.h"
#include "base/retyped.h"
#include "mq/descriptor.h"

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

struct span line_as_printed(struct buf *copy, struct span line)
{
    line = retyped_undo(copy, line);
    do
        line = span_trim(line);
    while (span_take(&line, SPAN(">")));
    return line;
}

struct span heading_words(struct span line)
{
    while (line.len && is_one_of(line.ptr[0], "* \t\\"))
        line = span_from(line, 1);
    while (line.len && is_one_of(line.ptr[line.len - 1], "* \t\\"))
        line.len--;
    return line;
}

bool listing_states_length(struct span line, uint64_t *shown, uint64_t *whole)
{
    if ((!take_words(&line, "length -") && !take_words(&line, "Length -")) ||
        !span_take_u64(&line, shown))
        return false;
    *whole = *shown;
    return (!take_words(&line, "of") || span_take_u64(&line, whole)) && take_words(&line, "byte");
}

bool listing_take_opening(struct span *line)
{
    struct span rest = *line;

    if (!take_words(&rest, "MQOPEN -") || rest.len == 0 || !is_one_of(rest.ptr[0], "'\"`"))
        return false;
    const char quote = rest.ptr[0];

    rest = span_from(rest, 1);
    *line = span_trim(span_take_until(&rest, quote));
    return true;
}

/* The offset's eight digits, the groups of four and the quote tell it from a line of a dump. */
static bool is_listing_hex(struct span line)
{
    return hex_take(&line).len == 8 && take_words(&line, ":") && hex_take(&line).len == 4 &&
           span_ends(line, SPAN("'")) && span_has(line, " '");
}

/* A paste may start at any part of a message, and may have been retyped. */
static bool is_listing_line(struct span saved)
{
    struct buf copy = {0};
    struct span line = line_as_printed(&copy, span_first(saved, 400));
    const struct span words = heading_words(line);
    const bool is_heading = span_starts(line, SPAN("***"));
    uint64_t shown, whole;
    const bool found =
        (is_heading && (span_is(words, "Message descriptor") || span_is(words, "Message") ||
                        span_is(words, "Dead Letter Header"))) ||
        is_listing_hex(line) || listing_states_length(line, &shown, &whole) ||
        listing_take_opening(&line) || take_words(&line, "AMQSBCG0 - starts") ||
        take_words(&line, "MQGET of message number") || take_words(&line, "StrucId : 'MD") ||
        take_words(&line, "StrucId : 'DLH");

    buf_free(&copy);
    return found;
}

/* A paste may start at any line of a message. */
static bool is_unload_line(struct span line)
{
    const struct span kind = span_take_word(&line), word = span_take_word(&line);

    line = span_skip_blanks(line);
    if (span_is(kind, "X"))
        return word.len >= 8 && word.len % 2 == 0 && span_all(word, is_hex) &&
               (line.len == 0 || line.ptr[0] == '<');
    if (span_is(kind, "S"))
        return span_starts(word, SPAN("\"")) && span_ends(line.len ? line : word, SPAN("\""));
    for (size_t i = 0; span_is(kind, "A") && i < DESCRIPTOR_FIELDS; i++)
        if (span_is(word, descriptor_fields[i].code))
            return true;
    return span_is(kind, "N") && word.len == 0;
}

bool is_stream_row(struct span line)
{
    return row_count_columns(line) == COLUMN_COUNT &&
           (is_digit(line.ptr[0]) || span_starts(line, SPAN("pos\t")));
}

static bool is_dump_message(struct span line)
{
    const unsigned amq = amq_number(line);

    return amq == 7005 || (amq > 7701 && amq <= 7738);
}

static bool is_route_line(struct span line)
{
    return amq_number(line) == 8653 || span_is(line, "Activity:");
}

#define FOR_RECORDS(name) "this is " name ": pipe it through mqlog-records first"
#define COMPRESSED(name, command)                                                                  \
    "this is " name " file: unpack it first, as in: " command " FILE |"
#define LOG_EXTENT                                                                                 \
    "this is a binary log extent, not a dump of one: copy it to a dummy queue manager, and "       \
    "run dmpmqlog -m DUMMY -n EXTENT; see GETTING A DUMP in mqlog(7)"

/* Indexed by kind. After the kinds come the files that no program reads. */
static const struct input_signs {
    const char *advice;
    const char *magic;       /* the first bytes of a binary file */
    const char *openings[3]; /* the words with which a text's first line can start */
    const char *later[3];    /* the same for other lines that give it away */
    bool (*is_own_line)(struct span line);
} inputs[] = {
    [INPUT_UNKNOWN] = {.advice = "this is no input that mqlog knows"},
    [INPUT_DUMP] = {FOR_RECORDS("dmpmqlog text"),
                    .openings = {"LOG RECORD - LSN", "LOG FILE HEADER", "AMQ7701"},
                    .later = {"HLG Header:", "LogRecdType"}, .is_own_line = is_dump_message},
    [INPUT_UNLOAD] = {FOR_RECORDS("a dmpmqmsg unload file"), .openings = {"* DMPMQMSG", "* QLOAD"},
                      .later = {"* Qmgr =", "* Queue ="}, .is_own_line = is_unload_line},
    [INPUT_LISTING] = {FOR_RECORDS("an amqsbcg listing"), .openings = {"AMQSBCG0"},
                       .is_own_line = is_listing_line},
    [INPUT_ROUTE_TEXT] = {"this is dspmqrte output: give it to mqlog-route",
                          .is_own_line = is_route_line},
    [INPUT_STREAM] = {"this is already a record stream: give it to mqlog-decode or a later filter",
                      .is_own_line = is_stream_row},
    [INPUT_QUEUE_FILE] = {FOR_RECORDS("a queue file"), .magic = "AQQF"},
    [INPUT_CATALOGUE] = {"this is an object catalogue: give it with a dump, as in: mqlog-records "
                         "-c QMQMOBJCAT DUMP",
                         .magic = "AOIX"},
    {COMPRESSED("a gzip-compressed", "gzip -dc"), .magic = "\x1F\x8B"},
    {COMPRESSED("a compressed", "zcat"), .magic = "\x1F\x9D"},
    {COMPRESSED("a bzip2-compressed", "bzip2 -dc"), .magic = "BZh"},
    {COMPRESSED("an xz-compressed", "xz -dc"), .magic = "\3757zXZ"},
    {COMPRESSED("a zstd-compressed", "zstd -dc"), .magic = "\x28\xB5\x2F\xFD"},
    {COMPRESSED("an lz4-compressed", "lz4 -dc"), .magic = "\x04\x22\x4D\x18"},
    {COMPRESSED("a compressed zip", "unzip -p"), .magic = "PK\x03\x04"},
    {COMPRESSED("a compressed 7z", "7z e -so"), .magic = "7z\xBC\xAF"},
    {LOG_EXTENT, .magic = "HLFH"},
    {LOG_EXTENT, .magic = "HLRH"},
};

/* The index of the input with this magic, or 0. */
static size_t find_magic(struct span start)
{
    for (size_t i = INPUT_QUEUE_FILE; i < COUNT_OF(inputs); i++)
        if (span_starts(start, span_of(inputs[i].magic)))
            return i;
    return 0;
}

enum input_kind kind_of_start(struct span start)
{
    return find_magic(start) < INPUT_KINDS ? (enum input_kind)find_magic(start) : INPUT_UNKNOWN;
}

const char *advice_for_binary(struct span start)
{
    return find_magic(start) < INPUT_KINDS ? NULL : inputs[find_magic(start)].advice;
}

/* An AMQ number counts only in the form of a message, not where a sentence starts with it. */
static inline bool starts_with_any(struct span line, const char *const words[3])
{
    for (size_t i = 0; i < 3 && words[i] && line.len; i++)
        if (line.ptr[0] == words[i][0] && take_words(&(struct span){line.ptr, line.len}, words[i]))
            return !span_starts(line, SPAN("AMQ7")) || amq_number(line);
    return false;
}

bool opens_other_kind(struct span line, enum input_kind own)
{
    line = span_skip_blanks(line);
    for (enum input_kind kind = INPUT_DUMP; inputs[kind].openings[0]; kind++)
        if (kind != own && starts_with_any(line, inputs[kind].openings))
            return true;
    return false;
}

enum input_kind kind_of_line(struct span line)
{
    line = span_trim(line);
    for (enum input_kind kind = INPUT_DUMP; kind < INPUT_QUEUE_FILE; kind++) {
        const struct input_signs *signs = &inputs[kind];

        if (starts_with_any(line, signs->openings) || starts_with_any(line, signs->later) ||
            (signs->is_own_line && signs->is_own_line(line)))
            return kind;
    }
    return INPUT_UNKNOWN;
}

const char *kind_advice(enum input_kind kind)
{
    return inputs[kind].advice;
}
