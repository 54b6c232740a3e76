#include "base/json_reader.h"
#include "input/kind.h"
#include "recovery/distributed.h"
#include "recovery/keywords.h"

enum topic { NO_TOPIC, THE_LOG, AN_EXTENT, AN_IMAGE, AN_OBJECT };

enum {
    AMQ_CIRCULAR = 7044,
    AMQ_RECREATED = 7085,
    AMQ_OLDEST_FOR_RESTART = 7467,
    AMQ_OLDEST_FOR_MEDIA = 7468,
    AMQ_STARTED = 8003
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
static bool is_error(uint64_t amq, char severity)
{
    if (is_upper(severity))
        return !is_one_of(severity, "IW");
    return amq / 100 == 67 || topic_of_id(amq) != NO_TOPIC;
}

/* Whether the text has this word. One in capitals is a name, such as a queue's. */
static bool says(struct span text, const char *word)
{
    while (text.len) {
        const struct span next = take_name(&text);

        if (span_is_nocase(next, word) && span_any(next, is_lower))
            return true;
    }
    return false;
}

static enum topic topic_of(const struct errorlog *log, struct span text)
{
    if (topic_of_id(log->entry.amq) != NO_TOPIC || !is_error(log->entry.amq, log->severity))
        return topic_of_id(log->entry.amq);
    if (log->entry.number != NO_EXTENT)
        return AN_EXTENT;
    if (says(text, "damaged") || says(text, "media"))
        return says(text, "damaged") ? AN_OBJECT : AN_IMAGE;
    return log->entry.amq / 100 == 67 || (says(text, "log") && !mentions(text, "error log"))
               ? THE_LOG
               : NO_TOPIC;
}

/* The name after the keyword. In a translated text, it is the one word in capitals. */
static struct span name_in_text(struct span text, const char *keyword)
{
    struct span name = name_after(text, keyword);

    if (name.len && !span_is(name, "damaged"))
        return name;
    name = NO_SPAN;
    for (span_take_word(&text); text.len;) {
        const struct span word = take_name(&text);

        if (word.len < 2 || span_any(word, is_lower) || !span_any(word, is_upper) ||
            extent_find(word) != NO_EXTENT || span_is(word, "IBM") || span_is(word, "MQ"))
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

static void add_good_news(struct errorlog *log, struct span text)
{
    const unsigned amq = log->entry.amq;
    const bool recreated = says(text, "recreated") || mentions(text, "re-created") ||
                           (amq == AMQ_RECREATED && log->severity == 'I');

    if (amq == AMQ_OLDEST_FOR_RESTART || (amq == AMQ_STARTED && log->entry.qmgr.len))
        add(log, FACT_CURE, THE_LOG);
    if (says(text, "not") || is_error(amq, log->severity))
        return;
    if (recreated)
        add(log, FACT_CURE, AN_OBJECT);
    if (recreated || (says(text, "image") && says(text, "recorded")))
        add(log, FACT_CURE, AN_IMAGE);
}

static void end_message(struct errorlog *log)
{
    struct log_fact *entry = &log->entry;
    const struct span text = buf_span(&log->text);

    if (!entry->amq)
        return;
    if (extent_find(text) != NO_EXTENT)
        entry->number = extent_find(text);
    if (!entry->qmgr.len && (names_oldest_extent(entry->amq) || entry->amq == AMQ_STARTED))
        entry->qmgr = name_in_text(text, "queue manager");
    const enum topic topic = topic_of(log, text);

    if (names_oldest_extent(entry->amq) && entry->number == NO_EXTENT) {
        damage(&entry->place, "AMQ%u names no extent: keep the line after it too", entry->amq);
        add(log, FACT_DAMAGE, NO_TOPIC);
    } else if (names_oldest_extent(entry->amq)) {
        add(log, entry->amq == AMQ_OLDEST_FOR_MEDIA ? FACT_LOGGED_MEDIA : FACT_LOGGED_RESTART,
            NO_TOPIC);
    } else if (entry->amq == AMQ_CIRCULAR) {
        add(log, FACT_CIRCULAR, NO_TOPIC);
    } else if (topic != NO_TOPIC) {
        add(log, topic == AN_IMAGE ? FACT_IMAGE_ERROR : FACT_ERROR, topic);
    }
    add_good_news(log, text);
    *entry = NO_ENTRY;
}

static void begin_message(struct errorlog *log, struct span id, const struct place *place)
{
    log->entry.amq = (unsigned)span_u64_or(span_part(id, 3, 4), 0);
    log->entry.place = *place;
    log->severity = (char)(is_upper(id.ptr[7]) ? id.ptr[7] : '\0');
    log->has_messages = true;
    buf_clear(&log->text);
}

static void name_qmgr(struct errorlog *log, struct span name)
{
    log->entry.qmgr = map_intern(&log->facts->qmgrs, span_first(name, QMGR_NAME_SIZE - 1));
}

static void read_header(struct errorlog *log, struct span line)
{
    for (struct pair pair; take_pair(&line, &pair);) {
        if (span_is(pair.key, "Process"))
            log->entry = NO_ENTRY;
        else if (span_is(pair.key, "QMgr") && pair.closed)
            name_qmgr(log, pair.value);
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
    return text.len > TEXT_LIMIT || span_ends(text, SPAN(")]")) || span_starts(line, SPAN("--")) ||
           span_ends(line, SPAN(":")) || span_index(line, '(') < span_index(line, ' ') ||
           span_has(line, "LOG(") || span_has(line, "Process(");
}

enum json_member { JSON_ID, JSON_SERVER, JSON_INSERT, JSON_TIME, JSON_TEXT, JSON_MEMBERS };

/* Takes the first string of each name, at any depth. False if the JSON is flawed. */
static bool read_members(struct span object, struct buf values[JSON_MEMBERS])
{
    static const struct span names[JSON_MEMBERS] = {
        SPAN_INIT("\0ibm_messageId"), SPAN_INIT("\0ibm_serverName"),
        SPAN_INIT("\0ibm_commentInsert1"), SPAN_INIT("\0ibm_datetime"), SPAN_INIT("\0message")};
    struct json_reader json = {0};

    json_start(&json, object);
    for (enum json_kind kind; (kind = json_next(&json)) != JSON_END;)
        for (size_t i = 0; i < JSON_MEMBERS; i++)
            if (kind == JSON_STRING && !values[i].len && span_ends(buf_span(&json.path), names[i]))
                buf_set(&values[i], buf_span(&json.value));
    json_reader_free(&json);
    return !json.is_flawed;
}

/* False if the line has no id where MQ's JSON has it. */
static bool read_json(struct errorlog *log, struct span object, const struct place *place)
{
    struct buf values[JSON_MEMBERS] = {{0}};
    const bool is_whole =
        read_members(object, values) && span_ends(object, SPAN("}")) && span_has(object, "{");
    const struct span id = buf_span(&values[JSON_ID]);
    const bool has_id = id.len >= 8 && span_starts(id, SPAN("AMQ"));

    log->has_messages |= is_whole;
    if (!is_whole) {
        add_damage(log, place,
                   "this JSON entry is not whole: give one entry a line, as MQ writes them");
    } else if (has_id) {
        begin_message(log, id, place);
        name_qmgr(log, buf_span(&values[JSON_SERVER]));
        if (!log->entry.qmgr.len && names_oldest_extent(log->entry.amq))
            name_qmgr(log, buf_span(&values[JSON_INSERT]));
        log->entry.number = extent_find(object);
        log->entry.when = moment_parse(buf_span(&values[JSON_TIME]));
        buf_add(&log->text, buf_span(&values[JSON_TEXT]));
    }
    for (size_t i = 0; i < JSON_MEMBERS; i++)
        buf_free(&values[i]);
    return !is_whole || has_id;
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
        uint64_t amq;

        line = span_from(line, at + 3);
        struct span rest = line;

        if (span_take_u64(&rest, &amq) && line.len - rest.len == 4 &&
            is_error(amq, (char)(rest.len ? to_upper(rest.ptr[0]) : '\0')))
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
        if (ends_message(log, words))
            end_message(log);
        if (log->entry.amq)
            add_words(&log->text, span_first(words, JOINED_LINE_LIMIT));
        else
            read_header(log, line);
    }
    /* A line has several messages where its line ends were lost. */
    for (struct span next; message.len; message = next) {
        next = amq_message_in(span_from(message, 1));
        end_message(log);
        begin_message(log, message, place);
        buf_set(&log->prefix, span_first(prefix, KIB));
        if (log->entry.when == NO_MOMENT)
            log->entry.when = time_in(buf_span(&log->prefix));
        add_words(&log->text,
                  span_first(message, smaller(message.len - next.len, JOINED_LINE_LIMIT)));
    }
}

bool errorlog_take(struct errorlog *log, struct span line, const struct place *place)
{
    const bool is_json = span_has(line, "\"ibm_");

    line = span_trim(line);
    if (is_json)
        end_message(log);
    if (!is_json || !read_json(log, line, place))
        read_text(log, line, place);
    if (is_json)
        end_message(log);
    return is_json;
}

void errorlog_finish(struct errorlog *log)
{
    end_message(log);
    buf_free(&log->text);
    buf_free(&log->prefix);
}
