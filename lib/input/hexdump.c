#include "input/hexdump.h"

#include "base/hex.h"
#include "base/kernels.h"
#include "mq/codepage.h"

/* A stored message's header is not counted against the limit. */
#define DATA_LIMIT (MESSAGE_LIMIT + 64 * KIB)

void hexdump_start(struct hexdump *dump)
{
    buf_clear(&dump->bytes);
    dump->claimed = NO_LENGTH;
    dump->has_lines = dump->is_waiting = false;
    dump->flaw = dump->altered = (struct flaw){0};
    dump->offset = dump->width = dump->radix = 0;
}

void hexdump_free(struct hexdump *dump)
{
    buf_free(&dump->bytes);
    buf_free(&dump->waiting);
}

static void note_flaw(struct hexdump *dump, const char *what, uint64_t line)
{
    if (!dump->flaw.what)
        dump->intact = dump->bytes.len;
    flaw_note(&dump->flaw, what, line);
}

/* The general path: one line of any shape. */

static size_t gap_at(struct span text)
{
    const size_t blanks = text.len - span_skip_blanks(text).len;

    return span_index(span_first(text, blanks), '\t') == NOT_FOUND ? blanks : 8;
}

/* Takes the next group of digits, if it is one: no longer than `most`, and not far to the right. */
static struct span take_group(struct span *text, size_t most)
{
    struct span rest = span_skip_blanks(*text);
    const struct span digits = hex_take(&rest);

    if (gap_at(*text) >= 4 || digits.len % 2 || digits.len > most ||
        (rest.len && !is_blank(rest.ptr[0])))
        return NO_SPAN;
    *text = rest;
    return digits;
}

/* Whether text that looks like more hex can be the gutter, after blanks were squeezed. */
static bool can_be_gutter(struct span rest, struct span bytes)
{
    const struct span gutter = span_skip_blanks(rest);
    size_t characters = 0;
    bool starts_with_a_byte = false;

    for (size_t i = 0; i < gutter.len; i++)
        characters += span_byte(gutter, i) < 0x80;
    /* Bytes that are not letters or digits may have been shown as blanks, or not at all. */
    for (size_t i = 0; i < bytes.len && !starts_with_a_byte; i++)
        starts_with_a_byte =
            gutter.ptr[0] == bytes.ptr[i] || gutter.ptr[0] == ebcdic_to_latin1(bytes.ptr[i]);
    return gap_at(rest) >= 2 || (characters <= bytes.len && starts_with_a_byte);
}

/* Adds up to `count` bytes of the waiting line. True if it holds just that many. */
static bool add_bytes(struct hexdump *dump, uint64_t count)
{
    struct buf *bytes = &dump->bytes;
    struct span text = buf_span(&dump->waiting);
    const size_t start = bytes->len;
    size_t group_size = SIZE_MAX;

    while (bytes->len - start < count) {
        const struct span group = take_group(&text, group_size);

        if (group.len == 0)
            return false;
        if (bytes->len == start)
            group_size = group.len;
        hex_read(buf_room(bytes, group.len / 2), group);
        bytes->len += group.len / 2;
    }
    const struct span rest = text;

    return bytes->len - start == count && (take_group(&text, group_size).len == 0 ||
                                           can_be_gutter(rest, span_from(buf_span(bytes), start)));
}

enum gutter_match gutter_compare(struct span bytes, struct span gutter)
{
    size_t differences = 0, agreements = 0;

    if (gutter.len != bytes.len)
        return GUTTER_FITS;
    for (size_t i = 0; i < bytes.len; i++) {
        const char byte = bytes.ptr[i], shown = gutter.ptr[i];

        if (shown != byte && (uint8_t)shown >= 0x80)
            return GUTTER_FITS; /* it has been transcoded, so its columns have moved */
        agreements += shown == byte && is_alnum(byte);
        differences +=
            shown != byte && (is_alnum(byte) || (is_alnum(shown) && (uint8_t)byte < 0x80));
    }
    return differences == 0                      ? GUTTER_FITS
           : differences <= 2 || agreements >= 3 ? GUTTER_DIFFERS
                                                 : GUTTER_IS_FOREIGN;
}

static void compare_with_gutter(struct hexdump *dump, size_t start)
{
    const struct span bytes = span_from(buf_span(&dump->bytes), start),
                      line = buf_span(&dump->waiting);
    enum gutter_match match = GUTTER_FITS;

    if (line.len == HEX_LINE_GUTTER + bytes.len &&
        span_starts(span_from(line, HEX_LINE_PAIRS - 1), SPAN("    ")))
        match = gutter_compare(bytes, span_from(line, HEX_LINE_GUTTER));

    dump->foreign_gutters += match == GUTTER_IS_FOREIGN;
    if (match == GUTTER_DIFFERS && !dump->altered.what) {
        dump->altered =
            (struct flaw){"a hex line does not agree with the text beside it", dump->waiting_line};
        dump->altered_at = start;
    }
}

/* Settles the waiting line as holding `count` bytes, if it does. */
static bool try_count(struct hexdump *dump, uint64_t count)
{
    const size_t start = dump->bytes.len;

    if (count == 0 || (dump->width && count > dump->width) || !add_bytes(dump, count)) {
        dump->bytes.len = start;
        return false;
    }
    if (dump->foreign_gutters < FOREIGN_GUTTERS)
        compare_with_gutter(dump, start);
    dump->offset += count;
    dump->is_waiting = false;
    return true;
}

/* Takes the waiting line for whatever it seems to hold. */
static void add_as_seen(struct hexdump *dump)
{
    const size_t start = dump->bytes.len;

    if (dump->is_waiting)
        add_bytes(dump, dump->width ? dump->width : NO_LENGTH);
    dump->offset += dump->bytes.len - start;
    dump->is_waiting = false;
}

static bool read_offset(struct span digits, unsigned radix, uint64_t *offset)
{
    return radix == 16 ? hex_to_u64(digits, offset) : span_to_u64(digits, offset);
}

static bool follows_on(struct hexdump *dump, struct span digits, unsigned radix)
{
    const uint64_t before = dump->offset;
    uint64_t offset;

    if ((dump->radix && dump->radix != radix) || !read_offset(digits, radix, &offset) ||
        offset < before)
        return false;
    if (dump->is_waiting ? !try_count(dump, offset - before) : offset != before)
        return false;
    if (offset > 9)
        dump->radix = radix;
    if (dump->width == 0)
        dump->width = (size_t)(offset - before);
    return true;
}

/* The fast path: full lines of the usual shape, with decimal offsets. */

/* The last four digits of an offset repeat after this many lines. */
enum { CYCLE = 10000 / HEX_LINE_BYTES, LABEL = sizeof(uint64_t) };

static uint64_t load_label(const char *at)
{
    uint64_t word;

    memcpy(&word, at, sizeof word);
    return word;
}

/* Those four digits, where they stand in the eight bytes before the hex: "00016:  ". */
static const uint64_t *cycle_labels(void)
{
    static uint64_t labels[CYCLE];

    for (unsigned i = 0; !labels[CYCLE - 1]; i++) {
        char label[LABEL] = {0};

        for (unsigned at = 4, rest = i * HEX_LINE_BYTES; at > 0; at--, rest /= 10)
            label[at] = (char)('0' + rest % 10);
        labels[i] = load_label(label);
    }
    return labels;
}

/* How many lines are like the first, in their offsets and their ends, up to `most`. */
static size_t count_like_first(const char *first, size_t hex_at, size_t stride, size_t phase,
                               size_t most)
{
    const uint64_t *labels = cycle_labels() + phase;
    const size_t label_at = hex_at - LABEL, end_at = hex_at + HEX_LINE_WHOLE;
    const uint64_t rest_of_label = load_label(first + label_at) ^ labels[0];
    size_t count = 0;

    for (const char *line = first; count < most; count++, line += stride) {
        if (load_label(line + label_at) != (rest_of_label ^ labels[count]) ||
            line[end_at] != first[end_at] || line[stride - 1] != '\n')
            return count;
        for (size_t i = 0; i < label_at; i++)
            if (line[i] != first[i])
                return count;
    }
    return count;
}

static bool take_usual_lines(struct hexdump *dump, struct source *source, struct span line,
                             size_t hex_at)
{
    const size_t stride = source->at - source->line_start;
    const size_t phase = (size_t)(dump->offset / HEX_LINE_BYTES % CYCLE);
    const uint64_t end = dump->claimed < DATA_LIMIT ? dump->claimed : DATA_LIMIT;

    if (line.ptr != source->text.ptr + source->line_start || line.len != hex_at + HEX_LINE_WHOLE ||
        hex_at < LABEL || line.ptr[hex_at - 3] != ':' || stride - line.len - 1 > 1 ||
        dump->radix == 16 || dump->offset % HEX_LINE_BYTES || dump->offset > end)
        return false;
    size_t count = smaller(CYCLE - phase, 1 + source_buffered(source).len / stride);

    count = smaller(count, (size_t)(end - dump->offset) / HEX_LINE_BYTES);
    count = count_like_first(line.ptr, hex_at, stride, phase, count);
    count = kernels()->hex_lines(buf_room(&dump->bytes, count * HEX_LINE_BYTES + KERNEL_SLACK),
                                 line.ptr + hex_at, stride, count,
                                 dump->foreign_gutters < FOREIGN_GUTTERS);
    if (count == 0)
        return false;
    source_skip(source, (count - 1) * stride, count - 1);
    dump->bytes.len += count * HEX_LINE_BYTES;
    dump->offset += count * HEX_LINE_BYTES;
    dump->width = HEX_LINE_BYTES;
    if (count > 1)
        dump->radix = 10;
    return true;
}

/* The short line that ends the data is padded to a full one, and goes through the same kernel. */
static bool take_usual_last_line(struct hexdump *dump, struct span hex)
{
    static const char padding[] =
        "00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00    ................";
    const uint64_t left = dump->claimed - dump->offset;
    const size_t count = (size_t)left, digits = 3 * count;
    char full[sizeof padding];

    if (left == 0 || left >= HEX_LINE_BYTES || dump->width != HEX_LINE_BYTES ||
        hex.len != HEX_LINE_GUTTER + count ||
        memcmp(hex.ptr + digits, "                                                ",
               HEX_LINE_GUTTER - digits) != 0)
        return false;
    memcpy(full, padding, sizeof padding);
    memcpy(full, hex.ptr, digits);
    memcpy(full + HEX_LINE_GUTTER, hex.ptr + HEX_LINE_GUTTER, count);
    char *to = buf_room(&dump->bytes, HEX_LINE_BYTES + KERNEL_SLACK);

    if (!kernels()->hex_lines(to, full, 0, 1, false) ||
        (dump->foreign_gutters < FOREIGN_GUTTERS &&
         memcmp(to, hex.ptr + HEX_LINE_GUTTER, count) != 0 &&
         gutter_compare(span_at(to, count), span_from(hex, HEX_LINE_GUTTER)) != GUTTER_FITS))
        return false;
    dump->bytes.len += count;
    dump->offset += count;
    return true;
}

bool hexdump_line(struct hexdump *dump, struct source *source, struct span line)
{
    struct span rest = span_skip_blanks(line);
    const struct span digits = hex_take(&rest);

    if (digits.len < 4 || !span_take(&rest, SPAN(":")))
        return false;
    rest = span_skip_blanks(rest);
    dump->has_lines = true;
    if (dump->bytes.len > DATA_LIMIT) {
        note_flaw(dump, "the data is longer than the limit of 128 MiB", source->place.line);
        return true;
    }
    if (!follows_on(dump, digits, 10) && !follows_on(dump, digits, 16)) {
        note_flaw(dump, "a hex line is missing, repeated or altered", source->place.line);
        add_as_seen(dump);
        read_offset(digits, dump->radix, &dump->offset);
    }
    if (take_usual_lines(dump, source, line, line.len - rest.len) ||
        take_usual_last_line(dump, rest))
        return true;
    buf_set(&dump->waiting, rest);
    dump->waiting_line = source->place.line;
    dump->is_waiting = true;
    return true;
}

static void finish_to_length(struct hexdump *dump, uint64_t line)
{
    const size_t before = dump->bytes.len;
    const bool was_sound = !dump->flaw.what;

    if (dump->is_waiting && dump->claimed > dump->offset &&
        try_count(dump, dump->claimed - dump->offset))
        return;
    if (!dump->is_waiting && dump->claimed == dump->offset)
        return;
    add_as_seen(dump);
    note_flaw(dump,
              dump->claimed > DATA_LIMIT     ? "the stated length is over the limit of 128 MiB"
              : dump->offset < dump->claimed ? "the data is shorter than its stated length"
                                             : "the data is longer than its stated length",
              line);
    if (was_sound)
        dump->intact = before;
}

void hexdump_finish(struct hexdump *dump, uint64_t line)
{
    if (dump->claimed == NO_LENGTH)
        add_as_seen(dump);
    else
        finish_to_length(dump, dump->is_waiting ? dump->waiting_line : line);
    if (dump->altered.what && dump->foreign_gutters < FOREIGN_GUTTERS) {
        dump->intact = dump->flaw.what ? smaller(dump->intact, dump->altered_at) : dump->altered_at;
        flaw_note(&dump->flaw, dump->altered.what, dump->altered.line);
    }
}
