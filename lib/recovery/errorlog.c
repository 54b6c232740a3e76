#include "input/kind.h"
#include "recovery/distributed.h"
#include "recovery/keywords.h"

enum {
    AMQ_LOG_NOT_AVAILABLE = 7017,
    AMQ_CIRCULAR = 7044,
    AMQ_OLDEST_FOR_RESTART = 7467,
    AMQ_OLDEST_FOR_MEDIA = 7468,
    AMQ_STARTED = 8003
};

/* A message ends once it is longer than four full lines. */
enum { TEXT_LIMIT = 320, JOINED_LINE_LIMIT = 4096 };

static bool names_oldest_extent(unsigned amq)
{
    return amq == AMQ_OLDEST_FOR_RESTART || amq == AMQ_OLDEST_FOR_MEDIA;
}

/* Whatever its id, an error counts if it is the logger's (AMQ67nn) or speaks of the log. */
static bool is_log_error(const struct errorlog *log, extent named)
{
    const struct span text = buf_span(&log->text);

    if (log->amq == AMQ_EXTENT_CORRUPT || log->amq == AMQ_EXTENT_UNOPENED ||
        log->amq == AMQ_NO_IMAGE || log->amq == AMQ_OBJECT_DAMAGED ||
        log->amq == AMQ_LOG_NOT_AVAILABLE)
        return true;
    return log->is_error &&
           (log->amq / 100 == 67 || named != NO_EXTENT || mentions(text, "media ") ||
            mentions(text, "damaged") ||
            ((mentions(text, " log ") || mentions(text, " log.")) && !mentions(text, "error log")));
}

/* In a translated text, the name is the one word in capitals. */
static struct span name_in_text(struct span text)
{
    struct span name = name_after(text, "queue manager");

    if (name.len)
        return name;
    span_take_word(&text);
    while (text.len) {
        const struct span word = take_name(&text);

        if (word.len < 2 || span_any(word, is_lower) || !span_any(word, is_upper) ||
            extent_find(word) != NO_EXTENT)
            continue;
        if (name.len)
            return NO_SPAN;
        name = word;
    }
    return name;
}

static void end_message(struct errorlog *log)
{
    if (!log->amq)
        return;
    const struct span text = buf_span(&log->text);
    const extent in_text = extent_find(text);
    struct span name = span_of(log->header.qmgr);
    struct log_fact fact = {.kind = FACT_KINDS,
                            .number = in_text == NO_EXTENT ? log->header.inserted : in_text,
                            .amq = log->amq,
                            .when = log->header.when,
                            .place = log->place};

    if (names_oldest_extent(log->amq)) {
        name = name.len ? name : name_in_text(text);
        fact.kind = log->amq == AMQ_OLDEST_FOR_RESTART ? FACT_LOGGED_RESTART : FACT_LOGGED_MEDIA;
        if (fact.number == NO_EXTENT) {
            damage(&log->place, "AMQ%u names no extent: keep the line after it too", log->amq);
            fact.kind = FACT_DAMAGE;
        }
    } else if (log->amq == AMQ_CIRCULAR || (log->amq == AMQ_STARTED && name.len)) {
        fact.kind = log->amq == AMQ_CIRCULAR ? FACT_CIRCULAR : FACT_STARTED;
    } else if (is_log_error(log, fact.number)) {
        fact.kind = FACT_ERROR;
    }
    if (fact.kind != FACT_KINDS)
        qmgr_add(qmgr_obtain(log->qmgrs, name), fact);
    else if (name.len)
        qmgr_obtain(log->qmgrs, name);
    log->amq = 0;
    log->header = NO_HEADER;
}

/* Old levels give no severity. There the logger's messages are taken for errors. */
static void begin_message(struct errorlog *log, struct span id, unsigned amq,
                          const struct place *place)
{
    log->amq = amq;
    log->is_error = is_upper(id.ptr[7]) ? !is_one_of(id.ptr[7], "IW") : amq / 100 == 67;
    log->place = *place;
    log->has_messages = true;
    buf_clear(&log->text);
}

static void read_header(struct errorlog_header *header, struct span line)
{
    for (struct pair pair; take_pair(&line, &pair);) {
        if (span_is(pair.key, "Process"))
            *header = NO_HEADER;
        else if (span_is(pair.key, "QMgr") && pair.closed)
            span_store(header->qmgr, sizeof header->qmgr, pair.value);
        else if (span_is(pair.key, "Time"))
            header->when = pair.closed ? moment_parse(pair.value) : NO_MOMENT;
        else if (span_starts(pair.key, SPAN("CommentInsert")) &&
                 extent_find(pair.value) != NO_EXTENT)
            header->inserted = extent_find(pair.value);
    }
}

/* The text ends at an empty line, but a paste may have lost those, or doubled them. */
static bool ends_message(const struct errorlog *log, struct span line)
{
    if (line.len == 0)
        return extent_find(buf_span(&log->text)) != NO_EXTENT || !names_oldest_extent(log->amq);
    return log->text.len > TEXT_LIMIT || span_starts(line, SPAN("--")) ||
           span_ends(line, SPAN(":")) || span_index(line, '(') < span_index(line, ' ') ||
           span_has(line, "LOG(") || span_has(line, "Process(");
}

/* The value of a member that is a string. Those that are read have no escapes that matter. */
static struct span json_string(struct span object, const char *quoted_name)
{
    struct span rest = span_from(object, span_find(object, span_of(quoted_name)));

    span_take_until(&rest, ':');
    span_take_until(&rest, '"');
    return span_take_until(&rest, '"');
}

static void read_json(struct errorlog *log, struct span object, const struct place *place)
{
    const struct span id = json_string(object, "\"ibm_messageId\"");

    log->has_messages = true;
    if (!span_ends(object, SPAN("}")) || !span_has(object, "{")) {
        damage(place, "this JSON entry is not whole: give one entry a line, as MQ writes them");
        qmgr_add(qmgr_obtain(log->qmgrs, NO_SPAN),
                 (struct log_fact){.kind = FACT_DAMAGE, .place = *place});
    } else if (id.len >= 8 && span_starts(id, SPAN("AMQ"))) {
        begin_message(log, id, (unsigned)span_u64_or(span_part(id, 3, 4), 0), place);
        span_store(log->header.qmgr, QMGR_NAME_SIZE, json_string(object, "\"ibm_serverName\""));
        if (!log->header.qmgr[0] && names_oldest_extent(log->amq))
            span_store(log->header.qmgr, QMGR_NAME_SIZE,
                       json_string(object, "\"ibm_commentInsert1\""));
        log->header.inserted = extent_find(object);
        log->header.when = moment_parse(json_string(object, "\"ibm_datetime\""));
        buf_add(&log->text, json_string(object, "\"message\""));
        end_message(log);
    }
}

bool errorlog_take(struct errorlog *log, struct span line, const struct place *place)
{
    struct span rest = line;
    const moment when = moment_parse(span_take_word(&rest)); /* a container's log has no header */
    const bool is_json = span_has(span_from(line, span_index(line, '"')), "\"ibm_");

    line = span_trim(when == NO_MOMENT ? line : rest);
    const unsigned amq = amq_number(line);

    if (log->amq && (amq || is_json || ends_message(log, line)))
        end_message(log);
    if (amq && when != NO_MOMENT)
        log->header.when = when;
    if (amq)
        begin_message(log, line, amq, place);
    if (is_json)
        read_json(log, line, place);
    else if (log->amq)
        add_words(&log->text, span_first(line, JOINED_LINE_LIMIT));
    else
        read_header(&log->header, line);
    return is_json;
}

void errorlog_finish(struct errorlog *log)
{
    end_message(log);
    buf_free(&log->text);
}
