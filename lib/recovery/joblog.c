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
    log->calendar.clock = log->calendar.origin = log->calendar.set_back_from = NO_MOMENT;
    log->calendar.last_dated = log->calendar.last_undated = NO_MOMENT;
}

static void deliver(struct joblog *log, struct console_message *message)
{
    if (message->wanted)
        log->listener(log->context, message);
    buf_free(&message->text);
    *message = (struct console_message){0};
}

static void append(struct console_message *message, struct span text, bool unterminated)
{
    message->unterminated = unterminated;
    message->too_long |= message->text.len + text.len > MESSAGE_LIMIT;
    if (message->wanted && !message->too_long)
        add_words(&message->text, text);
}

/* These have no message id: output that was pasted bare, and the echo of a command. */
static bool is_wanted_bare(struct span text)
{
    return span_index(text, '(') != NOT_FOUND &&
           (mentions(text, "CFSTATUS(") || mentions(text, "BACKUP CFSTRUCT("));
}

static void begin(struct joblog *log, const struct log_line *line, struct log_time time,
                  const struct place *place)
{
    struct span text = line->text;
    const int tag = take_trailing_tag(&text);
    struct console_message *message = &log->open[tag == NO_TAG ? UNTAGGED : tag];

    deliver(log, &log->open[UNTAGGED]);
    deliver(log, message);
    *message = (struct console_message){
        .time = time,
        .place = *place,
        .wanted = line->id.len || is_wanted_bare(text),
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

static void take_tagged(struct joblog *log, const struct log_line *line, const struct place *place,
                        bool unterminated)
{
    struct console_message *message = &log->open[line->tag];
    const struct console_message *latest = log->latest;

    if (!message->place.line && latest && latest->tag == NO_TAG &&
        (latest->awaits_more || latest->time.when == NO_MOMENT))
        retag_latest(log, line->tag);
    if (message->place.line) {
        message->awaits_more = message->awaits_more && span_trim(line->text).len == 0;
        append(message, line->text, unterminated);
    } else if (mentions(line->text, "RBA=") || is_wanted_bare(line->text)) {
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

static bool starts_message(const struct joblog *log, const struct log_line *line,
                           struct log_time time)
{
    if (line->id.len ||
        (starts_foreign_message(line->text) && !(log->latest && log->latest->awaits_more)))
        return true;
    if (is_wanted_bare(line->text) && !is_display(log->latest))
        return true;
    if (line->form == LINE_BARE)
        return false;
    /* A console may repeat the time on each line, and some captures of a display the job too. */
    return !log->latest || time.when - SECOND > log->latest->time.when ||
           time.when < log->latest->time.when ||
           (line->job.len && (!is_display(log->latest) || log->latest->tag != NO_TAG));
}

static void take_text(struct joblog *log, const struct log_line *line, const struct place *place,
                      bool unterminated)
{
    const struct log_time time =
        line->form == LINE_TIMED ? calendar_advance(&log->calendar, line) : NO_LOG_TIME;

    log->has_messages = log->has_messages || line->job.len == JOB_ID_SIZE;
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
    if (line->form == LINE_BANNER && line->date == NO_MOMENT)
        damage(place, "the banner's date cannot be read, so later times may be days out");
    if (line->form == LINE_BANNER)
        calendar_advance(&log->calendar, line);
    else if (line->form == LINE_TAGGED)
        take_tagged(log, line, place, unterminated);
    else if (line->form == LINE_OVERFLOW)
        take_overflow(log, line->text, unterminated);
    else
        take_text(log, line, place, unterminated);
}

void joblog_finish(struct joblog *log)
{
    for (size_t i = 0; i < SLOT_COUNT; i++)
        deliver(log, &log->open[i]);
    free(log->open);
}
