/* Reads the error log of a distributed queue manager, as text or as JSON. */
#include "base/json_reader.h"
#include "input/kind.h"
#include "recovery/distributed.h"
#include "recovery/keywords.h"

enum topic { NO_TOPIC, THE_LOG, AN_EXTENT, AN_IMAGE, AN_OBJECT };

enum {
    AMQ_CIRCULAR = 7044,
    AMQ_NO_LONGER_FULL = 7464,
    AMQ_OLDEST_FOR_RESTART = 7467,
    AMQ_OLDEST_FOR_MEDIA = 7468,
    AMQ_STARTED = 8003,
    AMQ_FIRST_OF_CHANNELS = 9000
};

/* A message ends once it is longer than four full lines. */
enum { TEXT_LIMIT = 320, JOINED_LINE_LIMIT = 4096 };

/* What the errors that are known are about, in any language. */
static enum topic topic_of_id(uint64_t amq)
{
    if (amq == 6762 || amq == 6767)
        return AN_EXTENT;
    if (amq == 7084 || amq == 7472)
        return AN_OBJECT;
    return amq == 7017 ? THE_LOG : amq == 7042 ? AN_IMAGE : NO_TOPIC;
}

/* Old levels give no severity. There the logger's messages (AMQ67nn) are taken for errors. */
static bool is_error(uint64_t amq, struct span severity)
{
    if (severity.len && is_upper(to_upper(severity.ptr[0])))
        return !is_one_of(to_upper(severity.ptr[0]), "IW");
    return amq / 100 == 67 || topic_of_id(amq) != NO_TOPIC;
}

/* Whether the text has this word. One in capitals or in quotes is a name, such as a queue's. */
static bool says(struct span text, const char *word)
{
    for (struct span rest = text, next; rest.len;)
        if (span_is_nocase(next = take_name(&rest), word) && span_any(next, is_lower) &&
            (next.ptr == text.ptr || !is_one_of(next.ptr[-1], "'\"")))
            return true;
    return false;
}

static enum topic topic_of(const struct errorlog *log, struct span text)
{
    if (topic_of_id(log->entry.amq) != NO_TOPIC || !log->is_error)
        return topic_of_id(log->entry.amq);
    if (log->entry.number != NO_EXTENT)
        return AN_EXTENT;
    if (says(text, "damaged"))
        return AN_OBJECT;
    if (log->entry.amq >= AMQ_FIRST_OF_CHANNELS) /* which name hosts, such as log-01 */
        return NO_TOPIC;
    const bool is_of_log =
        log->entry.amq / 100 == 67 || (says(text, "log") && !mentions(text, "error log"));

    return says(text, "media") ? AN_IMAGE : is_of_log ? THE_LOG : NO_TOPIC;
}

/* The name after the keyword. In a translated text, it is the one word in capitals. */
static struct span name_in_text(struct span text, const char *keyword)
{
    struct span name = name_after(text, keyword);

    if (name.len && !span_is(name, "damaged"))
        return name;
    name = NO_SPAN;
    while (text.len) {
        const struct span word = take_name(&text);

        if (word.len < 2 || span_any(word, is_lower) || !span_any(word, is_upper) ||
            extent_find(word) != NO_EXTENT || span_is(word, "IBM") || span_is(word, "MQ") ||
            (word.len >= 7 && word.len <= 8 && span_starts(word, SPAN("AMQ"))))
            continue;
        if (name.len && !span_equal(name, word))
            return NO_SPAN;
        name = word;
    }
    return name;
}

/* An error and its cure are matched by the words that this gives to the thing they are about. */
static void add(struct errorlog *log, enum log_fact_kind kind, enum topic topic)
{
    static const char *const things[] = {"", "the log", "an extent", "a media image", "an object"};
    const struct span name = name_in_text(buf_span(&log->text), "object"),
                      type = name_after(buf_span(&log->text), "type");
    struct buf thing = {0};
    struct log_fact fact = log->entry;

    if (topic >= AN_IMAGE && name.len)
        buf_printf(&thing, "%s%.*s %.*s", topic == AN_IMAGE ? "the media image of " : "",
                   SPAN_ARG(type.len ? type : SPAN("object")), SPAN_ARG(name));
    else if (topic >= AN_IMAGE && kind == FACT_CURE)
        return;
    fact.kind = kind;
    fact.text = thing.len ? buf_span(&thing) : span_of(things[topic]);
    fact.number = topic == AN_OBJECT ? NO_EXTENT : fact.number;
    log_facts_add(log->facts, fact);
    buf_free(&thing);
}

static void add_damage(struct errorlog *log, const struct place *place, const char *problem)
{
    damage(place, "%s", problem);
    log_facts_add(log->facts, (struct log_fact){.kind = FACT_DAMAGE, .place = *place});
    log->has_messages = true;
}

static bool names_oldest_extent(unsigned amq)
{
    return amq == AMQ_OLDEST_FOR_RESTART || amq == AMQ_OLDEST_FOR_MEDIA;
}

static void add_repair(struct errorlog *log, struct span text)
{
    const bool recreated =
        says(text, "recreated") || mentions(text, "re-created") || span_has(text, "AMQ7085I");

    if (recreated)
        add(log, FACT_CURE, AN_OBJECT);
    if (recreated || (says(text, "image") && says(text, "recorded")))
        add(log, FACT_CURE, AN_IMAGE);
}

static void add_message(struct errorlog *log)
{
    struct log_fact *entry = &log->entry;
    const struct span text = buf_span(&log->text);

    entry->number = later_of(entry->number, extent_find(text));
    if (!entry->qmgr.len && (names_oldest_extent(entry->amq) || entry->amq == AMQ_STARTED))
        entry->qmgr = name_in_text(text, "queue manager");
    const enum topic topic = topic_of(log, text);

    if (names_oldest_extent(entry->amq) && entry->number == NO_EXTENT) {
        damage(&entry->place, "AMQ%u names no extent: keep the line after it too", entry->amq);
        add(log, FACT_DAMAGE, NO_TOPIC);
    } else if (entry->amq == AMQ_OLDEST_FOR_RESTART || entry->amq == AMQ_STARTED ||
               entry->amq == AMQ_NO_LONGER_FULL) {
        add(log, names_oldest_extent(entry->amq) ? FACT_LOGGED_RESTART : FACT_CURE, THE_LOG);
    } else if (entry->amq == AMQ_OLDEST_FOR_MEDIA || entry->amq == AMQ_CIRCULAR) {
        add(log, entry->amq == AMQ_CIRCULAR ? FACT_CIRCULAR : FACT_LOGGED_MEDIA, NO_TOPIC);
    } else if (topic != NO_TOPIC) {
        add(log, topic == AN_IMAGE ? FACT_IMAGE_ERROR : FACT_ERROR, topic);
    } else if (!log->is_error && !says(text, "not")) {
        add_repair(log, text);
    }
}

static void end_message(struct errorlog *log)
{
    if (log->entry.amq)
        add_message(log);
    log->entry = NO_ENTRY;
    buf_clear(&log->text);
}

static void begin_message(struct errorlog *log, struct span id, const struct place *place)
{
    log->entry.amq = (unsigned)span_u64_or(span_part(id, 3, 4), 0);
    log->entry.place = *place;
    log->is_error = is_error(log->entry.amq, span_from(id, 7));
    log->has_messages = true;
}

static void read_header(struct errorlog *log, struct span line)
{
    for (struct pair pair; take_pair(&line, &pair);) {
        if (span_is(pair.key, "Process"))
            end_message(log);
        else if (span_is(pair.key, "QMgr") && pair.closed)
            log->entry.qmgr = map_intern(&log->facts->qmgrs, pair.value);
        else if (span_is(pair.key, "Time"))
            log->entry.when = pair.closed ? moment_parse(pair.value) : NO_MOMENT;
        else if (span_starts(pair.key, SPAN("CommentInsert")))
            log->entry.number = later_of(log->entry.number, extent_find(pair.value));
    }
}

/* The text ends at an empty line, but a paste may have lost those, or doubled them. */
static bool ends_message(const struct errorlog *log, struct span line)
{
    const struct span text = buf_span(&log->text);

    if (line.len == 0)
        return extent_find(text) != NO_EXTENT || !names_oldest_extent(log->entry.amq);
    /* Without a header it is a container's message, which has one line. */
    if (log->prefix.len && !log->entry.qmgr.len && is_one_of(text.ptr[text.len - 1], ".]"))
        return true;
    return text.len > TEXT_LIMIT || span_starts(line, SPAN("--")) || span_ends(line, SPAN(":")) ||
           span_index(line, '(') < span_index(line, ' ') || span_has(line, "LOG(") ||
           span_has(line, "Process(");
}

struct span amq_message_in(struct span line)
{
    while ((line = span_from(line, span_find(line, SPAN("AMQ")))).len && !amq_number(line))
        line = span_from(line, 1);
    return line;
}

static bool has_error_id(struct span line)
{
    for (size_t at; (at = span_find_nocase(line, "AMQ")) != NOT_FOUND;) {
        line = span_from(line, at + 3);
        const uint64_t amq = span_u64_or(span_first(line, 4), 0);

        if (amq >= 1000 && !span_any(span_part(line, 4, 1), is_digit) &&
            is_error(amq, span_from(line, 4)))
            return true;
    }
    return false;
}

/* A collector puts its prefix on each line of a message, with another time or number in it. */
static struct span without_prefix(struct span line, struct span prefix)
{
    struct span rest = line;

    for (struct span word; (word = span_take_word(&prefix)).len && prefix.len;) {
        const struct span own = span_take_word(&rest);

        if (!own.len ||
            (own.ptr[0] != word.ptr[0] && !(is_digit(own.ptr[0]) && is_digit(word.ptr[0]))))
            return line;
    }
    return span_skip_blanks(rest);
}

/* A container's log has no headers. Of the times before the id, the last is MQ's own. */
static moment time_in(struct span prefix)
{
    moment when = NO_MOMENT;

    for (struct span word; (word = span_take_word(&prefix)).len;)
        if (span_has(word, "T") && moment_parse(word) != NO_MOMENT)
            when = moment_parse(word);
    return when;
}

static void read_text(struct errorlog *log, struct span line, const struct place *place)
{
    struct span message = amq_message_in(line);
    const struct span prefix = span_first(line, line.len - message.len),
                      words = without_prefix(line, buf_span(&log->prefix));

    if (!message.len) {
        if (has_error_id(line))
            add_damage(log, place, "an error here cannot be read: give the log as MQ wrote it");
        if (log->entry.amq && ends_message(log, words))
            end_message(log);
        if (log->entry.amq)
            add_words(&log->text, span_first(words, JOINED_LINE_LIMIT));
        else
            read_header(log, line);
    }
    /* A line has several messages where its line ends were lost. */
    for (struct span next; message.len; message = next) {
        next = amq_message_in(span_from(message, 1));
        if (log->entry.amq)
            end_message(log);
        begin_message(log, message, place);
        buf_set(&log->prefix, span_first(prefix, KIB));
        if (log->entry.when == NO_MOMENT)
            log->entry.when = time_in(buf_span(&log->prefix));
        add_words(&log->text,
                  span_first(message, smaller(message.len - next.len, JOINED_LINE_LIMIT)));
    }
}

/* The inserts are added to the text, which may be translated or left out. */
static void read_json(struct errorlog *log, struct span line, const struct place *place)
{
    struct json_reader json = {0};

    json_start(&json, line);
    for (enum json_kind kind; (kind = json_next(&json)) != JSON_END;) {
        const struct span value = kind == JSON_STRING ? buf_span(&json.value) : NO_SPAN,
                          path = buf_span(&json.path);

        if (span_has(path, "ibm_messageId") && value.len >= 8 && span_starts(value, SPAN("AMQ")))
            begin_message(log, value, place);
        else if (span_has(path, "ibm_serverName"))
            log->entry.qmgr = map_intern(&log->facts->qmgrs, value);
        else if (span_has(path, "ibm_datetime"))
            log->entry.when = moment_parse(value);
        else if (span_ends(path, SPAN("message")) || span_has(path, "ibm_commentInsert"))
            buf_printf(&log->text, "%.*s; ", SPAN_ARG(value));
    }
    json_reader_free(&json);
    log->has_messages = true;
    if (json.is_flawed || !span_ends(line, SPAN("}")) || !span_has(line, "{"))
        add_damage(log, place,
                   "this JSON entry is not whole: give one entry a line, as MQ writes them");
    else if (!log->entry.amq)
        read_text(log, line, place); /* a collector has wrapped the entry in a string of its own */
}

bool errorlog_take(struct errorlog *log, struct span line, const struct place *place)
{
    if (!span_has(line, "\"ibm_")) {
        read_text(log, span_trim(line), place);
        return false;
    }
    end_message(log);
    read_json(log, span_trim(line), place);
    end_message(log);
    return true;
}

void errorlog_finish(struct errorlog *log)
{
    end_message(log);
    buf_free(&log->text);
    buf_free(&log->prefix);
}
