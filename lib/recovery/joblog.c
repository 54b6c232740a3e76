#include "recovery/history.h"
#include "recovery/keywords.h"

enum { RING_SIZE = 1000, JOB_ID_SIZE = 8 };

#define TEXT_LIMIT (256 * KIB)

void joblog_start(struct joblog *log, const struct source *source, struct history *history)
{
    *log = (struct joblog){.source = source,
                           .history = history,
                           .first_event = history->events.count,
                           .ring = memory_zeroed(RING_SIZE, sizeof *log->ring)};
    log->calendar.clock = log->calendar.origin = log->calendar.set_back_from = NO_MOMENT;
    log->calendar.last_dated = log->calendar.last_undated = NO_MOMENT;
}

/* Delivers the oldest message, and returns its place in the ring. */
static struct console_message *make_room(struct joblog *log)
{
    struct console_message *message = &log->ring[log->begun++ % RING_SIZE];

    if (message->wanted)
        csq_read(log->history, message);
    buf_free(&message->text);
    return message;
}

static void append(struct joblog *log, struct console_message *message, struct span text)
{
    message->unterminated = log->source->unterminated;
    message->too_long |= message->text.len + text.len > TEXT_LIMIT;
    if (message->wanted && !message->too_long)
        add_words(&message->text, text);
}

/*
 * These have no message id: output that was pasted bare, and the echo of a command that changes
 * something. The echo of a DISPLAY says nothing, and may be mistyped.
 */
static bool is_wanted_bare(struct span text)
{
    if (span_index(text, '(') == NOT_FOUND || mentions(text, "DISPLAY CFST") ||
        mentions(text, "DIS CFST"))
        return false;
    return mentions(text, "CFSTATUS(") || mentions(text, "BACKUP CFSTRUCT(") ||
           (mentions(text, "CFSTRUCT(") && mentions(text, "RECOVER("));
}

static void begin(struct joblog *log, const struct log_line *line, struct log_time time)
{
    struct span text = line->text;
    const int tag = take_trailing_tag(&text);
    struct console_message *message = make_room(log);

    *message = (struct console_message){
        .time = time,
        .place = log->source->place,
        .wanted = line->id.len || is_wanted_bare(text),
        .awaits_more = line->opens_several || (tag != NO_TAG && span_ends(text, SPAN("  "))),
        .tag = tag};
    for (size_t i = 0; i < line->id.len; i++)
        message->id[i] = to_upper(line->id.ptr[i]);
    append(log, message, text);
    log->has_messages = log->has_messages || message->wanted;
    log->latest = message;
}

static struct console_message *message_with_tag(struct joblog *log, int tag)
{
    for (size_t back = 1; back <= smaller(log->begun, RING_SIZE); back++)
        if (log->ring[(log->begun - back) % RING_SIZE].tag == tag)
            return &log->ring[(log->begun - back) % RING_SIZE];
    return NULL;
}

static void take_tagged(struct joblog *log, const struct log_line *line)
{
    struct console_message *message = message_with_tag(log, line->tag), *latest = log->latest;

    /* The first line may not have shown its tag. */
    if (!message && latest && latest->tag == NO_TAG &&
        (latest->awaits_more || latest->time.when == NO_MOMENT))
        message = latest;
    if (message) {
        message->tag = line->tag;
        message->awaits_more = message->awaits_more && span_trim(line->text).len == 0;
        append(log, message, line->text);
    } else if (mentions(line->text, "RBA=") || is_wanted_bare(line->text)) {
        warning(&log->source->place,
                "passed over: this line continues a message whose first line is not here");
    }
}

static void take_overflow(struct joblog *log, struct span text)
{
    if (log->latest->tag == NO_TAG && log->latest->awaits_more)
        log->latest->tag = take_trailing_tag(&text);
    append(log, log->latest, text);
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

static void take_text(struct joblog *log, const struct log_line *line)
{
    const struct log_time time =
        line->form == LINE_TIMED ? calendar_advance(&log->calendar, line) : NO_LOG_TIME;

    log->has_messages = log->has_messages || line->job.len == JOB_ID_SIZE;
    if (starts_message(log, line, time)) {
        begin(log, line, time);
    } else if (log->latest && line->text.len) {
        log->latest->awaits_more = false;
        append(log, log->latest, line->text);
    }
}

void joblog_take(struct joblog *log, const struct log_line *line)
{
    if (line->form == LINE_BANNER && line->date == NO_MOMENT)
        damage(&log->source->place,
               "the banner's date cannot be read, so later times may be days out");
    if (line->form == LINE_BANNER)
        calendar_advance(&log->calendar, line);
    else if (line->form == LINE_TAGGED)
        take_tagged(log, line);
    else if (line->form != LINE_OVERFLOW)
        take_text(log, line);
    else if (log->latest)
        take_overflow(log, line->text);
}

/* The end of the file can date its start, or show that the clock went back. */
void joblog_finish(struct joblog *log)
{
    const struct calendar *calendar = &log->calendar;
    struct history *history = log->history;

    for (size_t i = 0; i < RING_SIZE; i++)
        make_room(log);
    free(log->ring);
    for (size_t i = log->first_event; i < history->events.count; i++) {
        struct log_time *time = &history->events.items[i].time;

        history->events.items[i].saved = log->source->modified;
        time->may_be_earlier |= time->when != NO_MOMENT && time->when <= calendar->set_back_from;
        if (!time->dated && time->when != NO_MOMENT && calendar->origin != NO_MOMENT)
            *time = (struct log_time){calendar->origin + time->when, true, true};
    }
    if (calendar->last_undated != NO_MOMENT && calendar->origin == NO_MOMENT &&
        history->events.count > log->first_event) {
        history->undated_files++;
        history->last_undated = calendar->last_undated;
    }
    if (log->has_messages && calendar->last_dated > history->last_logged)
        history->last_logged = calendar->last_dated;
}
