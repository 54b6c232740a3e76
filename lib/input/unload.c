/* Reads the file in which dmpmqmsg or qload saves the messages of a queue. */
#include "input/readers.h"

#include "base/hex.h"
#include "input/hexdump.h"
#include "input/raw.h"
#include "mq/chain.h"

enum { USUAL_WIDTH = 25 };

struct unload {
    struct row_maker *maker;
    struct source *source;
    struct buf qmgr, queue; /* from the latest comments */
    bool in_message, has_data;
    bool began_with_data; /* no N or A line came first, as in a pasted part of a file */
    struct plain_message message;
    struct buf body, message_qmgr, message_queue;
    uint32_t attributes; /* a bit for each field seen */
    bool after_empty_line;
    size_t widths[2]; /* the bytes in the last two lines, where those are hex; otherwise 0 */
    bool has_text_lines, is_squeezed;
    uint64_t stray_line; /* an unknown line since the last data line */
    uint64_t messages;
};

static void note_flaw(struct unload *unload, const char *what)
{
    flaw_note(&unload->message.flaw, what, unload->source->place.line);
}

/*
 * A file written by hand may give any few attributes. But an unbroken run of them that reaches the
 * last field, and lacks the first ones, is a full descriptor whose first lines were cut off.
 */
static bool lacks_its_start(uint32_t attributes)
{
    const uint32_t lowest = attributes & (0 - attributes), past = attributes + lowest;

    return lowest > 2 &&
           (past == (uint32_t)1 << VERSION_1_FIELDS || past == (uint32_t)1 << DESCRIPTOR_FIELDS);
}

static void note_doubt(struct unload *unload, enum doubt doubt, const char *why)
{
    warning(&unload->source->place, "%s", why);
    unload->message.doubts |= doubt;
}

/* With -d N, dmpmqmsg writes no descriptor. A paste may lack all of it, or its first lines. */
static void check_descriptor(struct unload *unload)
{
    struct plain_message *message = &unload->message;

    if (unload->attributes && !lacks_its_start(unload->attributes))
        return;
    if (unload->attributes || unload->began_with_data)
        warning(&unload->source->place,
                "%s: the row has MQ's defaults for what is missing, and is marked doubt=descriptor",
                unload->attributes ? "a message has lost the start of its descriptor"
                                   : "a message has no N or A line");
    if (descriptor_labels(&message->md).format[0] == '\0')
        raw_guess_labels(&message->md, message->body);
    message->doubts |= DOUBT_DESCRIPTOR;
}

static void end_message(struct unload *unload)
{
    struct plain_message *message = &unload->message;

    if (!unload->in_message)
        return;
    if (!unload->has_data)
        note_flaw(unload, "the message has no data line");
    message->qmgr = buf_span(&unload->message_qmgr);
    message->queue = buf_span(&unload->message_queue);
    message->body = buf_span(&unload->body);
    check_descriptor(unload);
    row_maker_send_message(unload->maker, unload->source->place.file, message);
    unload->in_message = false;
    unload->messages++;
}

static void begin_message(struct unload *unload)
{
    end_message(unload);
    unload->in_message = true;
    unload->has_data = unload->began_with_data = false;
    unload->attributes = 0;
    unload->widths[0] = unload->widths[1] = 0;
    unload->has_text_lines = unload->is_squeezed = false;
    unload->stray_line = 0;
    unload->message = (struct plain_message){0};
    descriptor_reset(&unload->message.md);
    buf_clear(&unload->body);
    buf_set(&unload->message_qmgr, buf_span(&unload->qmgr));
    buf_set(&unload->message_queue, buf_span(&unload->queue));
}

/*
 * The format has no lengths, so a missing last line is the only sign of a file that was cut. A
 * prompt, or the banner of another file, may follow the cut.
 */
static void check_ending(struct unload *unload)
{
    const bool ends_in_short_line =
        !unload->has_text_lines && unload->widths[0] < unload->widths[1];

    if (!unload->in_message || !unload->has_data || unload->after_empty_line ||
        unload->message.flaw.what)
        return;
    if (unload->source->unterminated && !unload->stray_line)
        note_doubt(unload, DOUBT_UNTERMINATED,
                   "the file ends inside a line, so the last message may be cut short");
    else if (!ends_in_short_line)
        note_doubt(unload, DOUBT_UNCLOSED,
                   "no empty line follows the last message, so it may be cut short");
}

static void read_comment(struct unload *unload, struct span line)
{
    if (take_words(&line, "* Qmgr =")) {
        buf_set(&unload->qmgr, span_trim(line));
    } else if (take_words(&line, "* Queue =")) {
        buf_set(&unload->queue, span_trim(line));
    } else if (take_words(&line, "* DMPMQMSG") || take_words(&line, "* QLOAD")) {
        check_ending(unload);
        buf_clear(&unload->qmgr);
        buf_clear(&unload->queue);
    }
}

/* AID and AOD are the text forms of AIX and AOX. */
static const struct descriptor_field *field_of_code(struct span code, bool *is_text)
{
    const bool text_form = span_is(code, "AID") || span_is(code, "AOD");

    for (size_t i = 0; i < DESCRIPTOR_FIELDS; i++) {
        const struct descriptor_field *field = &descriptor_fields[i];

        *is_text = text_form || field->type == FIELD_TEXT;
        if (text_form ? field->type == FIELD_DATA && field->code[1] == code.ptr[1]
                      : span_is(code, field->code))
            return field;
    }
    return NULL;
}

static void read_attribute(struct unload *unload, struct span line)
{
    const struct span value = span_from(line, 6);
    bool is_text;
    const struct descriptor_field *field = field_of_code(span_part(line, 2, 3), &is_text);
    const uint32_t bit = field ? (uint32_t)1 << (field - descriptor_fields) : 0;

    /* dmpmqmsg would merge attributes that have no data into the next message. */
    if (!unload->in_message || unload->has_data ||
        (unload->after_empty_line && (unload->attributes & bit)))
        begin_message(unload);
    if (unload->attributes & bit)
        warning(&unload->source->place, "%s is given twice: the last counts", field->code);
    unload->attributes |= bit;
    if (!field) {
        note_flaw(unload, "an attribute's code is not known");
    } else if (is_text) {
        if (span_unpadded(value).len > field->size)
            warning(&unload->source->place, "%s is too long, and is cut to %zu characters",
                    field->code, field->size);
        descriptor_set_bytes(&unload->message.md, field, value);
        unload->is_squeezed |=
            value.len < field->size && span_trim_end(value).len + 1 == value.len && value.len > 1;
    } else if (span_trim(value).len &&
               !descriptor_parse(&unload->message.md, field, span_trim(value))) {
        note_flaw(unload, field->type == FIELD_NUMBER
                              ? "an attribute is not a number"
                              : "an attribute is not hex of the right size");
    }
}

static void read_hex(struct unload *unload, struct span text)
{
    struct buf *body = &unload->body;
    const size_t start = body->len;

    while ((text = span_skip_blanks(text)).len && text.ptr[0] != '<') {
        const struct span digits = hex_take(&text);

        hex_read(buf_room(body, digits.len / 2), digits);
        body->len += digits.len / 2;
        if (digits.len == 0 || digits.len % 2) {
            note_flaw(unload, "an X line is not pairs of hex digits");
            break;
        }
    }
    const struct span bytes = span_from(buf_span(body), start);

    if (text.len == bytes.len + 2 &&
        gutter_compare(bytes, span_part(text, 1, bytes.len)) == GUTTER_DIFFERS)
        note_flaw(unload, "an X line does not agree with the text beside it");
    if (unload->widths[1] == USUAL_WIDTH && unload->widths[0] > 0 &&
        unload->widths[0] < USUAL_WIDTH)
        note_doubt(unload, DOUBT_UNEVEN,
                   "a short X line stands between others, so it may have lost bytes");
    unload->widths[1] = unload->widths[0];
    unload->widths[0] = bytes.len;
}

static void read_string(struct unload *unload, struct span text)
{
    text = span_trim(text);
    if (!span_take(&text, SPAN("\""))) {
        if (text.len)
            warning(&unload->source->place, "an S line has no quotes: it is taken as it stands");
        buf_add(&unload->body, text);
        return;
    }
    for (size_t at = 0; at < text.len; at++) {
        if (text.ptr[at] == '"') {
            if (span_index(span_from(text, at + 1), '"') != NOT_FOUND)
                note_flaw(unload, "an S line has a quote without its ~");
            return;
        }
        if (text.ptr[at] == '~' && (++at == text.len || !is_one_of(text.ptr[at], "\"~"))) {
            note_flaw(unload, "an S line has a ~ that is not before a quote or a ~");
            return;
        }
        buf_add_char(&unload->body, text.ptr[at]);
    }
    note_flaw(unload, "an S line has no closing quote");
}

static void read_text(struct unload *unload, struct span line)
{
    unload->has_text_lines = true;
    unload->widths[0] = unload->widths[1] = 0;
    if (line.ptr[0] == 'S') {
        read_string(unload, span_from(line, 1));
    } else {
        note_doubt(unload, DOUBT_LOSSY,
                   "T lines are lossy, as they do not keep line ends: unload again without -dt");
        buf_add(&unload->body, span_from(line, 2));
        buf_add_char(&unload->body, '\n');
    }
    if (unload->is_squeezed && span_index(span_from(line, 2), ' ') != NOT_FOUND)
        note_doubt(unload, DOUBT_SQUEEZED,
                   "the file's blanks have been squeezed, which may have changed the data in S and "
                   "T lines");
}

/*
 * Where only X lines were pasted, no N or A line parts the messages. A message then ends with its
 * short last line, or before a line that starts with an MQDLH's eye-catcher, in ASCII or EBCDIC.
 */
static bool starts_pasted_message(const struct unload *unload, struct span line)
{
    struct span rest = span_skip_blanks(span_from(line, 1));

    if (!unload->began_with_data || unload->has_text_lines || line.ptr[0] != 'X')
        return false;
    const struct span digits = hex_take(&rest);

    return unload->widths[0] < unload->widths[1] || unload->widths[0] < digits.len / 2 ||
           span_starts(digits, SPAN("444C4820")) || span_starts(digits, SPAN("C4D3C840"));
}

static void read_data(struct unload *unload, struct span line)
{
    if (!unload->in_message || starts_pasted_message(unload, line)) {
        begin_message(unload);
        unload->began_with_data = true;
    }
    if (unload->stray_line)
        flaw_note(&unload->message.flaw, "a line inside the message is not understood",
                  unload->stray_line);
    unload->has_data = true;
    if (unload->body.len + (line.ptr[0] == 'X' ? line.len / 2 : line.len) > MESSAGE_LIMIT + KIB) {
        note_flaw(unload, "the message is longer than the limit of 128 MiB");
    } else if (line.ptr[0] == 'X') {
        read_hex(unload, span_from(line, 1));
    } else {
        read_text(unload, line);
    }
}

/* Between messages, "A DLQ handler ran" and "S Jones" are only prose. */
static bool is_prose(const struct unload *unload, struct span line)
{
    const struct span rest = span_trim(span_from(line, 1));
    bool is_text;

    switch (line.ptr[0]) {
    case 'A':
        return rest.len > 3 && !field_of_code(span_first(rest, 3), &is_text) &&
               span_any(rest, is_lower);
    case 'S':
        return rest.len && rest.ptr[0] != '"';
    case 'T':
        return !unload->message.doubts;
    case 'N':
        return rest.len > 0;
    default:
        return line.ptr[0] != 'X';
    }
}

/* The letter that says what kind of line this is, or 0 if it is no line of an unload file. */
static char kind_letter(const struct unload *unload, struct span line)
{
    const bool is_between = !unload->in_message || (unload->has_data && unload->after_empty_line);
    const char letter = line.ptr[0];

    if (letter == 'X' && line.len > 1 && is_hex(line.ptr[1]))
        return letter;
    if (!is_upper(letter) || letter == 'I' || (line.len > 1 && !is_blank(line.ptr[1])) ||
        (is_between && is_prose(unload, line)))
        return '\0';
    return letter;
}

/* Text after a message is let go, unless it touches the data and could be part of it. */
static void read_stray(struct unload *unload, struct span line)
{
    struct span rest = line;

    if (unload->in_message && !unload->after_empty_line && !unload->stray_line &&
        hex_take(&rest).len + 4 >= line.len && line.len - rest.len >= 2)
        note_flaw(unload, "a line of hex has lost its X");
    else if (!unload->stray_line)
        warning(&unload->source->place, "skipped text that is not part of an unload file");
    if (!unload->stray_line)
        unload->stray_line = unload->source->place.line;
}

static void read_line(struct unload *unload, struct span line)
{
    const char letter = kind_letter(unload, line);

    if (line.ptr[0] == '*') {
        read_comment(unload, line);
        return;
    }
    if (letter == '\0') {
        read_stray(unload, line);
        return;
    }
    /* A stray line that no empty line parts from the data is taken for damaged data. */
    if (unload->stray_line && !unload->after_empty_line)
        flaw_note(&unload->message.flaw, "a line inside the message is not understood",
                  unload->stray_line);
    if (letter == 'A')
        read_attribute(unload, line);
    else if (letter == 'N')
        begin_message(unload);
    else if (is_one_of(letter, "XST"))
        read_data(unload, line);
    else
        note_flaw(unload, "a line is of a kind that is not known");
    unload->after_empty_line = false;
}

void unload_read(struct row_maker *maker, struct source *source)
{
    struct unload unload = {.maker = maker, .source = source};

    source->line_limit = 2 * MESSAGE_LIMIT + KIB;
    for (struct span line; text_line(source, INPUT_UNLOAD, &line);) {
        line = span_skip_blanks(line);
        if (line.len)
            read_line(&unload, line);
        else if (!unload.stray_line || !unload.has_data)
            unload.after_empty_line = true;
    }
    check_ending(&unload);
    end_message(&unload);
    if (unload.messages == 0)
        warning(&(struct place){.file = source->place.file}, "the unload file holds no message");
    buf_free(&unload.qmgr);
    buf_free(&unload.queue);
    buf_free(&unload.body);
    buf_free(&unload.message_qmgr);
    buf_free(&unload.message_queue);
}
