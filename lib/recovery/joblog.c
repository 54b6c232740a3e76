#include "recovery/joblog.h"

#include "base/memory.h"
#include "recovery/keywords.h"

enum { UNTAGGED = TAG_COUNT, SLOT_COUNT, JOB_ID_SIZE = 8 };

#define MESSAGE_LIMIT (256 * KIB)

void joblog_start(struct joblog *log, console_listener *listener, void *context)
{
    *log = (struct joblog){.listener = listener,
                           .context = context,
                           .open = memory_zeroed(SLOT_COUNT, sizeof *log->open)};
    calendar_start(&log->calendar);
}

static bool is_open(const struct console_message *message)
{
    return message->place.line != 0;
}

static void deliver(struct joblog *log, struct console_message *message)
{
    if (message->wanted)
        log->listener(log->context, message);
    buf_free(&message->text);
    *message = (struct console_message){0};
}

/* Blanks are squeezed, so that a phrase is found wherever the line was broken. */
static void append(struct console_message *message, struct span text, bool unterminated)
{
    message->unterminated = unterminated;
    for (struct span word; message->wanted && (word = span_take_word(&text)).len;) {
        message->too_long = message->too_long || message->text.len + word.len > MESSAGE_LIMIT;
        if (message->too_long)
            return;
        buf_separate(&message->text, " ");
        buf_add(&message->text, word);
    }
}

static void end_latest(struct joblog *log)
{
    deliver(log, &log->open[UNTAGGED]);
    log->latest = NULL;
}

static bool shows_cfstatus(struct span text)
{
    return mentions(text, "CFSTATUS(");
}

static void begin(struct joblog *log, const struct log_line *line, struct log_time time,
                  const struct place *place)
{
    struct span text = line->text;
    const int tag = take_trailing_tag(&text);
    struct console_message *message = &log->open[tag == NO_TAG ? UNTAGGED : tag];

    end_latest(log);
    deliver(log, message);
    *message = (struct console_message){
        .time = time,
        .place = *place,
        .wanted = line->id.len || shows_cfstatus(text),
        .awaits_more = line->opens_several || (tag != NO_TAG && span_ends(text, SPAN("  "))),
        .tag = tag};
    for (size_t i = 0; i < line->id.len; i++)
        message->id[i] = to_upper(line->id.ptr[i]);
    append(message, text, false);
    log->has_messages = log->has_messages || message->wanted;
    log->latest = message;
}

/* Files the latest message under a tag that its first line did not show. */
static void retag_latest(struct joblog *log, int tag)
{
    struct console_message *slot = &log->open[tag];

    deliver(log, slot);
    *slot = *log->latest;
    slot->tag = tag;
    *log->latest = (struct console_message){0};
    log->latest = slot;
}

static struct console_message *owner_of_tag(struct joblog *log, int tag)
{
    const struct console_message *latest = log->latest;

    if (!is_open(&log->open[tag]) && latest && latest->tag == NO_TAG &&
        (latest->awaits_more || latest->time.when == NO_MOMENT))
        retag_latest(log, tag);
    return is_open(&log->open[tag]) ? &log->open[tag] : NULL;
}

static void take_tagged(struct joblog *log, const struct log_line *line, const struct place *place,
                        bool unterminated)
{
    struct console_message *message = owner_of_tag(log, line->tag);

    if (message) {
        message->awaits_more = message->awaits_more && span_trim(line->text).len == 0;
        append(message, line->text, unterminated);
    } else if (mentions(line->text, "RBA=") || shows_cfstatus(line->text)) {
        warning(place, "passed over: this line continues a message whose first line is not here");
    }
}

static void take_overflow(struct joblog *log, struct span text, bool unterminated)
{
    if (!log->latest)
        return;
    if (log->latest->tag == NO_TAG && log->latest->awaits_more) {
        const int tag = take_trailing_tag(&text);

        if (tag != NO_TAG)
            retag_latest(log, tag);
    }
    append(log->latest, text, unterminated);
}

static bool is_display(const struct console_message *message)
{
    return message && message->wanted &&
           (message->id[0] == '\0' || span_starts(span_of(message->id), SPAN("CSQM")));
}

/* A structure's name can look like a message id. */
static bool awaits_name(const struct console_message *message)
{
    const struct span text = message ? buf_span(&message->text) : NO_SPAN;
    const size_t len = strlen("structure");

    return text.len >= len && span_is_nocase(span_from(text, text.len - len), "structure");
}

static bool starts_message(const struct joblog *log, const struct log_line *line,
                           struct log_time time)
{
    if (line->id.len || (starts_foreign_message(line->text) && !awaits_name(log->latest)))
        return true;
    if (line->form == LINE_BARE)
        return !is_display(log->latest) && shows_cfstatus(line->text);
    /* Some captures repeat the prefix on each line of a display. */
    return !is_display(log->latest) || log->latest->time.when != time.when ||
           log->latest->tag != NO_TAG;
}

static void warn_of_buried_id(const struct log_line *line, const struct place *place)
{
    const size_t at = span_find(line->text, SPAN("CSQE"));
    const struct span id = span_part(line->text, at, 8);

    if (is_csq_id(id) && mentions(span_from(line->text, at), "structure"))
        warning(place, "passed over: %.*s follows text that is no job log or SYSLOG prefix",
                SPAN_ARG(id));
}

static void take_text(struct joblog *log, const struct log_line *line, const struct place *place,
                      bool unterminated)
{
    const struct log_time time =
        line->form == LINE_TIMED ? calendar_advance(&log->calendar, line) : NO_LOG_TIME;

    log->has_messages = log->has_messages || line->job.len == JOB_ID_SIZE;
    if (!line->id.len)
        warn_of_buried_id(line, place);
    if (starts_message(log, line, time)) {
        begin(log, line, time, place);
        log->latest->unterminated = unterminated;
    } else if (log->latest && line->text.len) {
        log->latest->awaits_more = false;
        append(log->latest, line->text, unterminated);
    }
}

void joblog_take(struct joblog *log, const struct log_line *line, const struct place *place,
                 bool unterminated)
{
    switch (line->form) {
    case LINE_BANNER:
        if (line->date == NO_MOMENT)
            damage(place, "the banner's date cannot be read, so later times may be days out");
        calendar_advance(&log->calendar, line);
        break;
    case LINE_TAGGED:
        take_tagged(log, line, place, unterminated);
        break;
    case LINE_OVERFLOW:
        take_overflow(log, line->text, unterminated);
        break;
    case LINE_BARE:
    case LINE_TIMED:
        take_text(log, line, place, unterminated);
        break;
    }
}

void joblog_finish(struct joblog *log)
{
    for (size_t i = 0; i < SLOT_COUNT; i++)
        deliver(log, &log->open[i]);
    free(log->open);
    log->open = log->latest = NULL;
}
