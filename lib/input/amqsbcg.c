/* Reads the listing that MQ's sample program amqsbcg prints as it browses a queue. */
#include "input/readers.h"

#include "input/listing_data.h"
#include "input/listing_fields.h"
#include "input/raw.h"
#include "mq/codepage.h"

/* The part of a message that is being read. Fields go only to the block that they stand in. */
enum block { BETWEEN, IN_DESCRIPTOR, IN_HEADER, IN_PROPERTIES, IN_UNKNOWN, IN_DATA };

struct amqsbcg {
    struct row_maker *maker;
    struct source *source;
    struct buf queue;
    enum block block;
    bool needs_ending; /* a whole listing has begun, and has not said "No more messages" */
    bool has_get;      /* some line speaks of a message, whether or not it could be read */
    uint64_t messages;

    struct plain_message message;
    uint32_t fields;    /* a bit for each one of the descriptor seen */
    struct buf awaited; /* a label whose value is on the next line */
    bool has_header;
    struct listed_header header;
    struct content content;
    struct buf properties, open_property; /* as keys, and one whose text goes on in the next line */
    struct listing_data data;
    struct buf body;
};

static void note_flaw(struct amqsbcg *listing, const char *what)
{
    flaw_note(&listing->message.flaw, what, listing->source->place.line);
}

static void close_property(struct amqsbcg *listing)
{
    struct span line = buf_span(&listing->open_property), name;

    if (listing_take_label(&line, &name))
        listed_property_add(&listing->content, name, line);
    buf_clear(&listing->open_property);
}

static struct span join_body(struct amqsbcg *listing)
{
    const struct span data = buf_span(&listing->data.bytes);
    const enum byte_order order = encoding_order(listing->message.md.encoding);

    if (!listing->has_header)
        return data;
    if (!listed_header_add(buf_clear(&listing->body), &listing->header,
                           order == ORDER_UNKNOWN ? ORDER_LITTLE : order, data.len > 0))
        note_flaw(listing, "the dead-letter header lacks some fields");
    buf_add(&listing->body, data);
    return buf_span(&listing->body);
}

static void check_descriptor(struct amqsbcg *listing)
{
    const uint32_t required = ((uint32_t)1 << VERSION_1_FIELDS) - 1;
    const uint32_t format = (uint32_t)1
                            << (listing_descriptor_field(SPAN("Format")) - descriptor_fields);
    struct plain_message *message = &listing->message;

    if (!(listing->fields & format))
        raw_guess_labels(&message->md, message->body);
    if ((listing->fields & required) == required)
        return;
    warning(&listing->source->place,
            "%s: the row has MQ's defaults for what is missing, and is marked doubt=descriptor",
            listing->fields ? "a descriptor lacks some fields" : "a message has no descriptor");
    message->doubts |= DOUBT_DESCRIPTOR;
}

/* The stated length leaves out a header that was printed as fields, so it cannot show the loss. */
static void check_header(struct amqsbcg *listing)
{
    const struct plain_message *message = &listing->message;
    struct labels found;

    if (!listing->has_header && strcmp(descriptor_labels(&message->md).format, "MQDEAD") == 0 &&
        !(header_recognise(message->body, &found) && strcmp(found.format, "MQDEAD") == 0) &&
        !span_starts(message->body, span_of(header_types[HEADER_DLH].eyecatcher)))
        note_flaw(listing, "the Format is MQDEAD, but the dead-letter header is missing");
}

static void end_message(struct amqsbcg *listing)
{
    struct plain_message *message = &listing->message;
    struct listing_data *data = &listing->data;

    if (listing->block == BETWEEN)
        return;
    close_property(listing);
    listing_data_finish(data, listing->source->place.line);
    flaw_note(&message->flaw, data->flaw.what, data->flaw.line);
    if (data->claimed == NO_LENGTH && !data->has_lines) {
        note_flaw(listing, "the message is cut short before its data");
    } else if (data->claimed == NO_LENGTH) {
        warning(&listing->source->place, "no length is stated, so the message may be cut short");
        message->doubts |= DOUBT_UNCLOSED;
    }
    message->queue = buf_span(&listing->queue);
    message->body = join_body(listing);
    message->properties = buf_span(&listing->properties);
    check_descriptor(listing);
    check_header(listing);
    row_maker_send_message(listing->maker, listing->source->place.file, message);
    listing->block = BETWEEN;
    listing->messages++;
}

static void begin_message(struct amqsbcg *listing)
{
    end_message(listing);
    listing->block = IN_DESCRIPTOR;
    listing->message = (struct plain_message){0};
    listing->fields = 0;
    listing->has_header = false;
    listing->header = (struct listed_header){0};
    buf_clear(&listing->awaited);
    descriptor_reset(&listing->message.md);
    content_start(&listing->content, buf_clear(&listing->properties));
    listing_data_start(&listing->data);
}

static bool has_data(const struct amqsbcg *listing)
{
    return listing->data.has_lines || listing->data.claimed != NO_LENGTH;
}

/* A paste may start with any block. One that the message has had already starts the next. */
static void enter(struct amqsbcg *listing, enum block block)
{
    if (listing->block == BETWEEN || has_data(listing) ||
        (block == IN_DESCRIPTOR && (listing->fields || listing->has_header)))
        begin_message(listing);
    close_property(listing);
    buf_clear(&listing->awaited);
    listing->block = block;
    listing->has_header |= block == IN_HEADER;
    listing->needs_ending |= block == IN_DESCRIPTOR;
}

/* A structure's own name says which block this is, also where the heading is lost. */
static void read_struc_id(struct amqsbcg *listing, struct span *line)
{
    struct span id;

    listing_take_value(line, 4, &id);
    if (span_is(span_trim(id), "MD") && listing->block != IN_UNKNOWN) {
        enter(listing, IN_DESCRIPTOR);
    } else if (span_is(span_trim(id), "DLH")) {
        enter(listing, IN_HEADER);
    } else if (listing->block != BETWEEN && listing->block != IN_DATA) {
        note_flaw(listing, "a block of fields is not known, and its bytes may be missing");
        listing->block = IN_UNKNOWN;
    }
}

static void read_field(struct amqsbcg *listing, struct span name, struct span *line)
{
    const struct descriptor_field *field = listing_descriptor_field(name);
    const uint32_t bit = field ? (uint32_t)1 << (field - descriptor_fields) : 0;
    struct span ignored;

    if (span_is_nocase(name, "StrucId")) {
        read_struc_id(listing, line);
    } else if (listing->block == IN_HEADER) {
        if (!listed_header_read(&listing->header, name, line))
            note_flaw(listing, "a field of the dead-letter header is not understood");
    } else if (listing->block == IN_DESCRIPTOR && field && !(listing->fields & bit)) {
        listing->fields |= bit;
        if (!listing_read_field(&listing->message.md, field, line))
            note_flaw(listing, "a field of the descriptor is not understood");
    } else {
        listing_take_value(line, 0, &ignored);
        if (field && (listing->block == IN_DESCRIPTOR || listing->block == IN_UNKNOWN))
            note_flaw(listing, "a block of fields is not known, and its bytes may be missing");
        else if (listing->block == IN_UNKNOWN)
            warning(&listing->source->place, "skipped a block of fields that is not known");
    }
}

static void read_fields(struct amqsbcg *listing, struct span line)
{
    struct span name = buf_span(&listing->awaited);

    if (name.len)
        read_field(listing, name, &line);
    buf_clear(&listing->awaited);
    while (listing_take_label(&line, &name)) {
        if (line.len)
            read_field(listing, name, &line);
        else if (listing->block == IN_HEADER || listing_descriptor_field(name))
            buf_set(&listing->awaited, name);
    }
}

/* `saved` is the line as it came. Its punctuation is the property's own if its quotes are plain. */
static void read_property(struct amqsbcg *listing, struct span line, struct span saved)
{
    struct buf *text = &listing->open_property;

    if (text->len == 0 && span_index(line, ':') == NOT_FOUND)
        return;
    if (!(listing->message.doubts & DOUBT_PROPERTIES))
        warning(
            &listing->source->place,
            "the listing shows this message's properties apart from its body, so a replay would "
            "lose them (doubt=properties): to replay it, list again with amqsbcg QUEUE QMGR 3");
    listing->message.doubts |= DOUBT_PROPERTIES;
    const bool is_plain = span_has(saved, " : '") && span_skip_blanks(saved).ptr[0] == line.ptr[0];

    buf_separate(text, "\n");
    buf_add(text, is_plain ? span_trim(saved) : line);
    const size_t quote = span_index(buf_span(text), '\'');

    if (quote == NOT_FOUND || (quote + 1 < text->len && span_ends(line, SPAN("'"))) ||
        text->len > 64 * KIB)
        close_property(listing);
}

/* "length - 198 bytes", or "length - 174 of 174 bytes". */
static bool read_length(struct amqsbcg *listing, struct span line)
{
    uint64_t shown, whole;

    if (!listing_states_length(line, &shown, &whole))
        return false;
    enter(listing, IN_DATA);
    if (whole != shown)
        note_flaw(listing, "amqsbcg printed only the start of the message");
    listing->data.claimed = shown;
    return true;
}

static bool read_hex_line(struct amqsbcg *listing, struct span line)
{
    struct listing_data *data = &listing->data;
    uint64_t offset;

    if (!listing_take_offset(&line, &offset))
        return false;
    const bool is_complete = data->claimed == NO_LENGTH || data->claimed <= data->offset + 16;

    if (listing->block != IN_DATA || (offset == 0 && data->has_lines && is_complete))
        enter(listing, IN_DATA);
    listing_data_line(data, offset, line, listing->source->place.line);
    return true;
}

static bool read_heading(struct amqsbcg *listing, struct span line)
{
    const struct span words = heading_words(line);
    const bool has_asterisks = span_starts(line, SPAN("***")) && words.len;
    const bool is_before_data = listing->block != BETWEEN && listing->block != IN_DATA;

    if (span_is_nocase(words, "Message descriptor"))
        enter(listing, IN_DESCRIPTOR);
    else if (has_asterisks && span_is_nocase(words, "Dead Letter Header"))
        enter(listing, IN_HEADER);
    else if (is_before_data && span_is_nocase(words, "Message properties"))
        enter(listing, IN_PROPERTIES);
    else if (is_before_data && span_is_nocase(words, "Message"))
        enter(listing, IN_DATA);
    else if (is_before_data && has_asterisks)
        enter(listing, IN_UNKNOWN);
    else
        return false;
    return true;
}

/* What amqsbcg says of its own calls. */
static bool read_progress(struct amqsbcg *listing, struct span line)
{
    if (listing_take_opening(&line)) {
        end_message(listing);
        buf_set(&listing->queue, line);
    } else if (take_words(&line, "MQGET of message number")) {
        begin_message(listing);
        listing->needs_ending = true;
        if (span_has(line, "Reason:2079"))
            note_flaw(listing, "amqsbcg printed only the start of the message");
    } else if (take_words(&line, "No more messages") || take_words(&line, "MQCLOSE")) {
        end_message(listing);
        listing->needs_ending = false;
    } else if (span_starts(line, SPAN("MQ")) &&
               (span_has(line, "failed") || span_has(line, "ended with"))) {
        warning(&listing->source->place,
                "amqsbcg reported a problem, so messages may be missing: %.*s",
                SPAN_ARG(span_first(line, 200)));
    } else {
        return false;
    }
    return true;
}

static void read_line(struct amqsbcg *listing, struct span line, struct span saved)
{
    listing->has_get |= listing->messages == 0 && span_has(line, "MQGET of message number");
    if (line.len == 0 || read_hex_line(listing, line) || read_progress(listing, line) ||
        read_length(listing, line) || read_heading(listing, line))
        return;
    if (listing->block == IN_PROPERTIES && !span_starts(line, SPAN("StrucId ")))
        read_property(listing, line, saved);
    else
        read_fields(listing, line);
}

void amqsbcg_read(struct row_maker *maker, struct source *source)
{
    struct amqsbcg listing = {.maker = maker, .source = source};
    const struct place file = {.file = source->place.file};
    struct buf copy = {0};

    for (struct span line; text_line(source, INPUT_LISTING, &line);)
        read_line(&listing, line_as_printed(&copy, line), line);
    end_message(&listing);
    if (listing.messages == 0 && listing.has_get)
        failure(&file, "the listing has messages that cannot be read, as when its line ends are "
                       "lost: ask for it as a file");
    else if (listing.messages == 0)
        warning(&file, "the listing holds no message");
    else if (listing.needs_ending)
        warning(&file, "the listing does not end in \"No more messages\", so it may be cut short");
    buf_free(&copy);
    buf_free(&listing.queue);
    buf_free(&listing.awaited);
    buf_free(&listing.properties);
    buf_free(&listing.open_property);
    buf_free(&listing.body);
    content_free(&listing.content);
    listing_data_free(&listing.data);
}
