#include "input/listing_data.h"

#include "base/hex.h"
#include "base/unicode.h"

enum { LINE_BYTES = 16, FIRST_COLUMN = 2, GROUP_COLUMNS = 5, LAST_COLUMN = 41 };

/* A wrong offset could otherwise ask for any amount of memory. */
#define FILL_LIMIT (64 * KIB)

bool listing_take_offset(struct span *line, uint64_t *offset)
{
    struct span rest = *line;
    const struct span digits = hex_take(&rest);

    rest = span_skip_blanks(rest);
    if (digits.len < 4 || digits.ptr[0] != '0' || !span_take(&rest, SPAN(":")) ||
        !hex_to_u64(digits, offset))
        return false;
    *line = rest;
    return true;
}

void listing_data_start(struct listing_data *data)
{
    buf_clear(&data->bytes);
    data->claimed = NO_LENGTH;
    data->has_lines = false;
    data->flaw = data->altered = (struct flaw){0};
    data->offset = data->filled = 0;
}

void listing_data_free(struct listing_data *data)
{
    buf_free(&data->bytes);
    buf_free(&data->waiting);
}

static size_t gutter_at(struct span text)
{
    size_t at = 0;

    while (at < text.len && !is_one_of(text.ptr[at], "'\"`"))
        at++;
    return at;
}

static void add_pair(struct listing_data *data, const char *digits)
{
    const unsigned value = hex_pair(digits);

    buf_add_char(&data->bytes, (char)(value > 0xFF ? LOST_BYTE : value));
    if (value > 0xFF)
        flaw_note(&data->flaw, "some bytes have been blanked out", data->waiting_line);
}

/* Without its quote, the gutter starts at a wide gap, or where the line has all its bytes. */
static bool starts_bare_gutter(struct span rest, size_t count, uint64_t expected)
{
    const size_t gap = rest.len - span_skip_blanks(rest).len;
    const bool is_middle = gap == 2 && count == LINE_BYTES / 2 && count < expected;
    const struct span word = span_take_word(&rest);

    return (count && gap >= 2 && !is_middle) ||
           (count == expected && (count >= LINE_BYTES || word.len % 2 || !span_all(word, is_hex)));
}

/* Reads group after group. False at a word that does not say how many bytes it stands for. */
static bool read_groups(struct listing_data *data, struct span text, uint64_t expected)
{
    const size_t start = data->bytes.len, gutter = gutter_at(text);
    const bool is_quoted = gutter < text.len && span_ends(text, span_part(text, gutter, 1)) &&
                           (gutter == 0 || is_blank(text.ptr[gutter - 1]));

    for (text = span_trim(span_first(text, gutter)); text.len;) {
        if (!is_quoted && starts_bare_gutter(text, data->bytes.len - start, expected))
            break;
        const struct span word = span_take_word(&text);

        if (word.len % 2 || (word.len > 4 && !span_all(word, is_hex)))
            return false;
        for (size_t at = 0; at < word.len; at += 2)
            add_pair(data, word.ptr + at);
    }
    return true;
}

/* Where the columns are as printed, they say which of a line's bytes are gone. */
static void read_columns(struct listing_data *data, struct span text, size_t count)
{
    bool is_in_word = false;

    for (size_t i = (size_t)(data->offset % LINE_BYTES); count > 0; i++, count--) {
        const char *digits = text.ptr + FIRST_COLUMN + i / 2 * GROUP_COLUMNS + i % 2 * 2;

        /* Two letters of a word such as [REDACTED] are no byte. */
        if (i % 2 == 0)
            is_in_word = digits[-1] != ' ' || digits[4] != ' ';
        add_pair(data, is_in_word ? "--" : digits);
    }
}

/* Whether each word of hex lies within one of the columns in which amqsbcg prints a group. */
static bool has_columns(struct span text)
{
    if (gutter_at(text) <= LAST_COLUMN || !span_starts(text, SPAN("  ")))
        return false;
    for (struct span rest = span_trim_end(span_first(text, LAST_COLUMN)); rest.len;) {
        const struct span word = span_take_word(&rest);
        const size_t column = (size_t)(word.ptr - text.ptr - FIRST_COLUMN) % GROUP_COLUMNS;

        if (span_all(word, is_hex) && (column % 2 || column + word.len >= GROUP_COLUMNS))
            return false;
    }
    return true;
}

static bool starts_long_character(char c)
{
    return (uint8_t)c >= 0xC2 && (uint8_t)c <= 0xEF;
}

static void compare_with_gutter(struct listing_data *data, struct span text, struct span bytes)
{
    const struct span quoted = span_from(text, gutter_at(text));

    if (quoted.len != LINE_BYTES + 2 || data->offset % LINE_BYTES)
        return;
    const enum gutter_match match = gutter_compare(bytes, span_part(quoted, 1, bytes.len));

    data->foreign_gutters += match == GUTTER_IS_FOREIGN;
    /* A character of several bytes may have become one plain quote or dash, and moved the rest. */
    if (match == GUTTER_DIFFERS &&
        !(span_any(bytes, starts_long_character) && utf8_is_valid(bytes)))
        flaw_note(&data->altered, "a hex line does not agree with the text beside it",
                  data->waiting_line);
}

/* Adds the waiting line, which should hold `expected` bytes. */
static void settle(struct listing_data *data, uint64_t expected)
{
    const struct span text = buf_span(&data->waiting);
    const size_t start = data->bytes.len, usual = LINE_BYTES - (size_t)(data->offset % LINE_BYTES);
    const size_t least = expected < usual ? (size_t)expected : usual;
    const bool is_read = read_groups(data, text, expected);
    const bool is_short = expected != NO_LENGTH && data->bytes.len - start < least;

    if ((!is_read || is_short) && has_columns(text)) {
        data->bytes.len = start;
        read_columns(data, text, least);
    } else if (is_read) {
        compare_with_gutter(data, text, span_from(buf_span(&data->bytes), start));
    }
    if (!is_read)
        flaw_note(&data->flaw, "a hex line is not understood", data->waiting_line);
}

/* Makes the next byte that of `offset`, as far as that loses none that were read. */
static void fill_to(struct listing_data *data, uint64_t offset)
{
    if (offset <= data->bytes.len || offset >= data->claimed ||
        offset - data->bytes.len > FILL_LIMIT - data->filled)
        return;
    data->filled += (size_t)offset - data->bytes.len;
    buf_add_repeated(&data->bytes, LOST_BYTE, (size_t)offset - data->bytes.len);
}

void listing_data_line(struct listing_data *data, uint64_t offset, struct span text, uint64_t line)
{
    const char *const out_of_step = "a hex line is missing, repeated or altered";

    if (data->bytes.len > MESSAGE_LIMIT) {
        flaw_note(&data->flaw, "the data is longer than the limit of 128 MiB", line);
        return;
    }
    if (data->has_lines && offset == data->offset && span_equal(text, buf_span(&data->waiting))) {
        flaw_note(&data->flaw, out_of_step, line);
        return;
    }
    if (data->has_lines)
        settle(data, offset > data->offset ? offset - data->offset : LINE_BYTES);
    if (offset != data->bytes.len)
        flaw_note(&data->flaw, out_of_step, line);
    fill_to(data, offset);
    buf_set(&data->waiting, text);
    data->offset = offset;
    data->waiting_line = line;
    data->has_lines = true;
}

void listing_data_finish(struct listing_data *data, uint64_t line)
{
    const bool has_length = data->claimed != NO_LENGTH;

    if (data->has_lines) {
        settle(data, has_length && data->claimed >= data->offset ? data->claimed - data->offset
                                                                 : NO_LENGTH);
        line = data->waiting_line;
    }
    if (has_length && data->claimed != data->bytes.len)
        flaw_note(&data->flaw,
                  data->claimed > MESSAGE_LIMIT ? "the stated length is over the limit of 128 MiB"
                  : data->bytes.len < data->claimed ? "the data is shorter than its stated length"
                                                    : "the data is longer than its stated length",
                  line);
    if (data->foreign_gutters < FOREIGN_GUTTERS)
        flaw_note(&data->flaw, data->altered.what, data->altered.line);
}
