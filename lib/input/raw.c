#include "input/raw.h"

#include "base/hex.h"
#include "input/listing_data.h"
#include "input/readers.h"
#include "mq/codepage.h"
#include "mq/pcf.h"

enum { MQMD_SIZE = 364, PCF_EVENT = 7, PCF_LAST_TYPE = 255, PCF_LAST_VERSION = 3 };

#define EBCDIC_MD SPAN("\xD4\xC4\x40\x40")

/* ORDER_UNKNOWN unless the bytes start with an MQMD. */
static enum byte_order descriptor_order(struct span bytes)
{
    const enum byte_order order = order_of_small_number(bytes, 4);

    return (span_starts(bytes, SPAN("MD  ")) || span_starts(bytes, EBCDIC_MD)) &&
                   order != ORDER_UNKNOWN && read_u32(bytes, 4, order) <= 2
               ? order
               : ORDER_UNKNOWN;
}

/* Takes the MQMD from the front of the body. Its text becomes ASCII, as in an unload file. */
static void take_descriptor(struct plain_message *message, enum byte_order order)
{
    const bool is_ebcdic = span_starts(message->body, EBCDIC_MD);
    const size_t count =
        read_u32(message->body, 4, order) == 1 ? VERSION_1_FIELDS : DESCRIPTOR_FIELDS;
    struct span rest = span_from(message->body, 4);
    char text[NAME_SIZE];

    for (const struct descriptor_field *field = descriptor_fields;
         field < descriptor_fields + count; field++) {
        if (rest.len < field->size) {
            flaw_note(&message->flaw, "the MQMD is cut short", 0);
            return;
        }
        for (size_t i = 0; i < smaller(field->size, sizeof text); i++)
            text[i] = (char)(is_ebcdic && field->type != FIELD_BYTES ? ebcdic_to_latin1(rest.ptr[i])
                                                                     : rest.ptr[i]);
        if (field->type == FIELD_NUMBER)
            descriptor_set_number(&message->md, field, read_i32(rest, 0, order));
        else
            descriptor_set_bytes(&message->md, field, span_at(text, field->size));
        rest = span_from(rest, field->size);
    }
    message->body = rest;
}

/* Strings that name no CCSID are mostly MQ's names, whose letters are all above 127 in EBCDIC. */
static bool has_ebcdic_strings(struct pcf_walker *walker)
{
    int64_t balance = 0;

    for (struct pcf_parameter parameter; pcf_next(walker, &parameter);)
        if (parameter.kind == PCF_STRING && parameter.ccsid == 0)
            for (size_t i = 0; i < parameter.values.len; i++)
                balance += span_byte(parameter.values, i) >= 0x80 || parameter.values.ptr[i] == 0x40
                               ? 1
                           : parameter.values.ptr[i] ? -1
                                                     : 0;
    return balance > 0;
}

static bool recognise_pcf(struct span bytes, struct labels *labels)
{
    struct pcf_walker walker;

    pcf_open(&walker, bytes, 0);
    const struct pcf_header header = walker.header;

    if (walker.problem || header.type < 1 || header.type > PCF_LAST_TYPE || header.version < 1 ||
        header.version > PCF_LAST_VERSION)
        return false;
    const bool is_ebcdic = has_ebcdic_strings(&walker);

    *labels = labels_of_platform(header.type == PCF_EVENT ? "MQEVENT" : "MQADMIN", walker.order,
                                 is_ebcdic);
    return true;
}

bool raw_is_recognised(struct span bytes)
{
    struct labels labels;

    return descriptor_order(bytes) != ORDER_UNKNOWN || header_recognise(bytes, &labels) ||
           recognise_pcf(bytes, &labels);
}

void raw_guess_labels(struct descriptor *md, struct span body)
{
    struct labels labels;

    if (header_recognise(body, &labels) || recognise_pcf(body, &labels))
        descriptor_set_labels(md, &labels);
}

static void send(struct row_maker *maker, const char *file, struct span bytes, struct flaw flaw)
{
    const enum byte_order order = descriptor_order(bytes);
    struct plain_message message = {.body = bytes, .flaw = flaw};

    descriptor_reset(&message.md);
    if (order != ORDER_UNKNOWN) {
        take_descriptor(&message, order);
    } else {
        raw_guess_labels(&message.md, bytes);
        message.doubts = DOUBT_DESCRIPTOR;
    }
    if (message.body.len > MESSAGE_LIMIT)
        failure(&(struct place){.file = file}, "the message is longer than the limit of 128 MiB");
    else
        row_maker_send_message(maker, file, &message);
}

void raw_read(struct row_maker *maker, struct source *source)
{
    const struct span bytes = source_peek(source, MESSAGE_LIMIT + MQMD_SIZE + 1);

    if (bytes.len == 0)
        warning(&source->place, "the input is empty, and is taken for a message of no bytes");
    send(maker, source->place.file, bytes, (struct flaw){0});
}

/* Hex as logs and debuggers print it. A pair of digits may be split by the end of a line. */
struct hex_text {
    struct buf bytes;
    char pair[2];
    size_t digits;
};

/* Returns the rest of the line from the first thing that is not hex. */
static struct span add_hex(struct hex_text *hex, struct span line)
{
    while (line.len) {
        const bool is_between = hex->digits % 2 == 0;

        if (is_between && (span_take(&line, SPAN("0x")) || span_take(&line, SPAN("0X")) ||
                           span_take(&line, SPAN("\\x")) || span_take(&line, SPAN("X'")) ||
                           span_take(&line, SPAN("x'"))))
            continue;
        if (is_hex(line.ptr[0])) {
            hex->pair[hex->digits++ % 2] = line.ptr[0];
            if (!is_between)
                buf_add_char(&hex->bytes, (char)hex_pair(hex->pair));
        } else if (!is_between || !is_one_of(line.ptr[0], " \t,:-'\"")) {
            break;
        }
        line = span_from(line, 1);
    }
    return line;
}

static bool starts_with_offset(struct span line)
{
    uint64_t offset;

    return listing_take_offset(&line, &offset) && line.len && is_blank(line.ptr[0]);
}

static bool is_zero_digit(char c)
{
    return c == '0';
}

/*
 * Whether a later line starts with the count of the bytes before it, in hex, decimal or octal,
 * where the first line started with `zeros` digits 0. As data, those would move every byte.
 */
static bool starts_with_count(struct span line, size_t zeros, size_t digits)
{
    const struct span word = span_take_word(&line);
    const size_t count = (digits - zeros) / 2;
    uint64_t in_hex = 0, in_decimal = 0, in_octal = 0;

    if (word.len != zeros || count == 0 || !hex_to_u64(word, &in_hex))
        return false;
    for (size_t i = 0; span_to_u64(word, &in_decimal) && i < word.len; i++)
        in_octal = 8 * in_octal + (uint64_t)(word.ptr[i] - '0');
    return in_hex == count || in_decimal == count || in_octal == count;
}

/* The length of a first word that could be the offset 0; otherwise 0. */
static size_t leading_zeros(struct span line)
{
    const struct span word = span_take_word(&line);

    return word.len >= 4 && span_all(word, is_zero_digit) ? word.len : 0;
}

void raw_read_hex(struct row_maker *maker, struct source *source)
{
    struct hex_text hex = {0};
    struct listing_data data = {0};
    struct buf copy = {0};
    struct span line, rest = NO_SPAN;
    uint64_t offset;
    size_t zeros = 0;
    bool has_bare_offsets = false;

    source->line_limit = 3 * MESSAGE_LIMIT + KIB;
    listing_data_start(&data);
    while (rest.len == 0 && hex.bytes.len <= MESSAGE_LIMIT + MQMD_SIZE &&
           source_line(source, &line)) {
        line = line_as_printed(&copy, line);
        struct span unmarked = line;

        span_take(&unmarked, SPAN("0x"));
        if (hex.digits == 0 && starts_with_offset(unmarked) &&
            listing_take_offset(&unmarked, &offset)) {
            listing_data_line(&data, offset, unmarked, source->place.line);
        } else if (line.len) {
            has_bare_offsets |= zeros && starts_with_count(line, zeros, hex.digits);
            zeros = hex.digits ? 0 : leading_zeros(line);
            rest = data.has_lines ? line : add_hex(&hex, line);
        }
    }
    listing_data_finish(&data, source->place.line);
    if (hex.digits % 2)
        flaw_note(&data.flaw, "the hex ends in half a byte", source->place.line);
    if (has_bare_offsets || (zeros && rest.len))
        failure(&(struct place){.file = source->place.file},
                "the lines seem to start with offsets, as from od or hexdump: put a colon after "
                "each if they are in hex, or leave only the bytes");
    else if (rest.len)
        failure(
            &source->place,
            "-x takes only pairs of hex digits, but found \"%.*s\": remove that, or give -r for "
            "a file of bytes, or neither for a listing",
            SPAN_ARG(span_first(rest, 20)));
    else if (hex.digits == 0 && !data.has_lines)
        failure(&(struct place){.file = source->place.file}, "the input holds no hex");
    else
        send(maker, source->place.file, buf_span(data.has_lines ? &data.bytes : &hex.bytes),
             data.flaw);
    buf_free(&copy);
    buf_free(&hex.bytes);
    listing_data_free(&data);
}
