#include "input/readers.h"

#include "input/hexdump.h"

struct amqsbcg {
    struct row_maker *maker;
    struct source *source;
    struct buf queue;
    enum { BETWEEN, IN_DESCRIPTOR, IN_PROPERTIES, IN_DATA } state;
    struct plain_message message;
    const struct descriptor_field *awaited; /* its value is on the next line */
    uint32_t fields;                        /* a bit for each one seen */
    struct hexdump data;
    bool ended;
    uint64_t messages;
};

static void note_flaw(struct amqsbcg *listing, const char *what)
{
    flaw_note(&listing->message.flaw, what, listing->source->place.line);
}

static void end_message(struct amqsbcg *listing)
{
    const uint32_t required = ((uint32_t)1 << VERSION_1_FIELDS) - 1;
    struct plain_message *message = &listing->message;

    if (listing->state == BETWEEN)
        return;
    if (listing->state != IN_DATA)
        note_flaw(listing, "the message is cut short before its data");
    if ((listing->fields & required) != required)
        warning(&listing->source->place, "a descriptor lacks some fields: they have MQ's defaults");
    hexdump_finish(&listing->data, listing->source->place.line);
    flaw_note(&message->flaw, listing->data.flaw.what, listing->data.flaw.line);
    message->queue = buf_span(&listing->queue);
    message->body = buf_span(&listing->data.bytes);
    row_maker_send_message(listing->maker, listing->source->place.file, message);
    listing->state = BETWEEN;
    listing->messages++;
}

static void begin_message(struct amqsbcg *listing)
{
    end_message(listing);
    listing->state = IN_DESCRIPTOR;
    listing->message = (struct plain_message){0};
    listing->awaited = NULL;
    listing->fields = 0;
    listing->ended = false;
    descriptor_reset(&listing->message.md);
    hexdump_start(&listing->data);
}

/* Quotes inside text are not escaped, so the field's size finds the closing one where it can. */
static bool take_value(struct span *line, size_t size, struct span *value)
{
    if (!span_take(line, SPAN("'")) && !span_take(line, SPAN("X'"))) {
        *value = span_take_word(line);
        return true;
    }
    size_t len = span_starts(span_from(*line, size), SPAN("'")) ? size : span_index(*line, '\'');

    while (size > FORMAT_SIZE && len < size &&
           span_index(span_from(*line, len + 1), '\'') != NOT_FOUND)
        len += 1 + span_index(span_from(*line, len + 1), '\'');
    *value = span_first(*line, len);
    *line = span_from(*line, value->len + 1);
    return len != NOT_FOUND;
}

static void read_value(struct amqsbcg *listing, const struct descriptor_field *field,
                       struct span *line)
{
    const bool is_text =
        field->type == FIELD_TEXT || (field->type == FIELD_DATA && !span_starts(*line, SPAN("X'")));
    struct span value;
    bool sound = take_value(line, is_text ? field->size : 0, &value);

    if (is_text)
        descriptor_set_bytes(&listing->message.md, field, value);
    else
        sound = sound && descriptor_parse(&listing->message.md, field, value);
    if (!sound)
        note_flaw(listing, "a field of the descriptor is not understood");
    listing->fields |= (uint32_t)1 << (field - descriptor_fields);
}

static const struct descriptor_field *field_named(struct span name)
{
    for (size_t i = 0; i < DESCRIPTOR_FIELDS; i++)
        if (span_is(name, descriptor_fields[i].name))
            return &descriptor_fields[i];
    return NULL;
}

static void read_descriptor_line(struct amqsbcg *listing, struct span line)
{
    if (listing->awaited)
        read_value(listing, listing->awaited, &line);
    listing->awaited = NULL;
    while (span_index(line, ':') != NOT_FOUND) {
        const struct descriptor_field *field = field_named(span_trim(span_take_until(&line, ':')));
        struct span ignored;

        line = span_skip_blanks(line);
        if (!field)
            take_value(&line, 0, &ignored);
        else if (line.len == 0)
            listing->awaited = field;
        else
            read_value(listing, field, &line);
    }
}

/* "198 bytes", or "174 of 174 bytes". */
static void read_length(struct amqsbcg *listing, struct span text)
{
    uint64_t shown, whole;

    if (!span_take_u64(&text, &shown))
        return;
    whole = shown;
    if ((take_words(&text, "of") && !span_take_u64(&text, &whole)) || !take_words(&text, "byte"))
        return;
    if (whole != shown)
        note_flaw(listing, "amqsbcg printed only the start of the message");
    listing->data.claimed = shown;
    listing->state = IN_DATA;
}

static void read_line(struct amqsbcg *listing, struct span whole)
{
    struct span line = span_trim(whole);

    if (line.len == 0 ||
        (listing->state == IN_DATA && hexdump_line(&listing->data, listing->source, whole)))
        return;
    if (take_words(&line, "MQOPEN - '")) {
        end_message(listing);
        buf_set(&listing->queue, span_trim(span_take_until(&line, '\'')));
    } else if (take_words(&line, "MQGET of message number")) {
        begin_message(listing);
    } else if (take_words(&line, "**** Message descriptor")) {
        if (listing->state != IN_DESCRIPTOR || listing->fields)
            begin_message(listing);
    } else if (take_words(&line, "No more messages") || take_words(&line, "MQCLOSE")) {
        end_message(listing);
        listing->ended = true;
    } else if (span_starts(line, SPAN("MQ")) &&
               (span_has(line, "failed") || span_has(line, "ended with"))) {
        warning(&listing->source->place,
                "amqsbcg reported a problem, so messages may be missing: %.*s",
                SPAN_ARG(span_first(line, 200)));
    } else if (listing->state == BETWEEN || listing->state == IN_DATA) {
        return;
    } else if (take_words(&line, "length -")) {
        read_length(listing, line);
    } else if (take_words(&line, "**** Message properties")) {
        listing->state = IN_PROPERTIES;
    } else if (listing->state == IN_DESCRIPTOR) {
        read_descriptor_line(listing, line);
    } else if (span_index(line, ':') != NOT_FOUND) {
        warning(
            &listing->source->place,
            "properties that are listed apart are left out: list again with amqsbcg QUEUE QMGR 3");
        listing->message.doubts |= DOUBT_PROPERTIES;
    }
}

void amqsbcg_read(struct row_maker *maker, struct source *source)
{
    struct amqsbcg listing = {.maker = maker, .source = source, .data.has_quoted_gutters = true};
    const struct place file = {.file = source->place.file};

    for (struct span line; text_line(source, INPUT_LISTING, &line);)
        read_line(&listing, line);
    end_message(&listing);
    if (listing.messages == 0)
        warning(&file, "the listing holds no message");
    else if (!listing.ended)
        warning(&file, "the listing does not end in \"No more messages\", so it may be cut short");
    buf_free(&listing.queue);
    hexdump_free(&listing.data);
}
