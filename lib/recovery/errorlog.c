#include "recovery/errorlog.h"

#include "input/kind.h"
#include "recovery/keywords.h"

enum {
    AMQ_EXTENT_CORRUPT = 6762,
    AMQ_EXTENT_UNOPENED = 6767,
    AMQ_NO_IMAGE = 7042,
    AMQ_CIRCULAR = 7044,
    AMQ_OLDEST_FOR_RESTART = 7467,
    AMQ_OLDEST_FOR_MEDIA = 7468
};

enum { LINES_IN_MESSAGE = 4, LINE_LIMIT = 4096 };

#define NO_HEADER ((struct errorlog_header){.inserted = NO_EXTENT, .when = NO_MOMENT})

void errorlog_start(struct errorlog *log, struct map *qmgrs)
{
    *log = (struct errorlog){.qmgrs = qmgrs, .header = NO_HEADER};
}

static bool names_oldest_extent(unsigned amq)
{
    return amq == AMQ_OLDEST_FOR_RESTART || amq == AMQ_OLDEST_FOR_MEDIA;
}

static bool is_wanted(unsigned amq)
{
    return names_oldest_extent(amq) || amq == AMQ_EXTENT_CORRUPT || amq == AMQ_EXTENT_UNOPENED ||
           amq == AMQ_NO_IMAGE || amq == AMQ_CIRCULAR;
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

static struct qmgr *qmgr_of_message(const struct errorlog *log)
{
    struct span name = span_of(log->header.qmgr);

    if (!name.len && names_oldest_extent(log->amq))
        name = log->header.insert[0] ? span_of(log->header.insert)
                                     : name_in_text(buf_span(&log->text));
    return qmgr_obtain(log->qmgrs, span_first(name, QMGR_NAME_SIZE - 1));
}

static void end_message(struct errorlog *log)
{
    if (!log->amq)
        return;
    struct qmgr *qmgr = qmgr_of_message(log);
    const extent in_text = extent_find(buf_span(&log->text));
    const extent number = in_text == NO_EXTENT ? log->header.inserted : in_text;

    if (log->amq == AMQ_CIRCULAR) {
        qmgr->circular = true;
    } else if (!names_oldest_extent(log->amq)) {
        *ARRAY_PUSH(qmgr->troubles) =
            (struct log_trouble){log->amq, number, log->amq == AMQ_NO_IMAGE};
    } else if (number != NO_EXTENT) {
        qmgr_mark(qmgr, log->amq == AMQ_OLDEST_FOR_RESTART ? MARK_RESTART : MARK_MEDIA,
                  (struct extent_mention){number, log->header.when});
    } else {
        damage(&log->place, "AMQ%u names no extent: keep the line after it too", log->amq);
        qmgr->damaged_line = log->place.line;
    }
    log->amq = 0;
    log->header = NO_HEADER;
}

/* False if the line is not of a header. */
static bool read_header(struct errorlog_header *header, struct span line)
{
    bool found = false;

    for (struct pair pair; take_pair(&line, &pair);) {
        const bool is_insert = span_starts(pair.key, SPAN("CommentInsert"));

        if (span_is(pair.key, "Process"))
            *header = NO_HEADER;
        else if (span_is(pair.key, "QMgr") && pair.closed)
            span_store(header->qmgr, sizeof header->qmgr, pair.value);
        else if (span_is(pair.key, "Time"))
            header->when = pair.closed ? moment_parse(pair.value) : NO_MOMENT;
        else if (is_insert && extent_find(pair.value) != NO_EXTENT)
            header->inserted = extent_find(pair.value);
        else if (span_is(pair.key, "CommentInsert1") && pair.closed)
            span_store(header->insert, sizeof header->insert, pair.value);
        else
            continue;
        found = true;
    }
    return found;
}

static void join(struct errorlog *log, struct span line)
{
    buf_separate(&log->text, " ");
    line = span_first(line, LINE_LIMIT);
    for (struct span word; (word = span_take_word(&line)).len;) {
        buf_add(&log->text, word);
        buf_add_char(&log->text, ' ');
    }
    log->text.len -= log->text.len > 0;
    if (++log->lines == LINES_IN_MESSAGE)
        end_message(log);
}

/* The text ends at an empty line, but a paste may have lost those, or doubled them. */
static bool ends_message(const struct errorlog *log, struct span line)
{
    struct errorlog_header scratch = NO_HEADER;

    if (line.len == 0)
        return extent_find(buf_span(&log->text)) != NO_EXTENT || !names_oldest_extent(log->amq);
    return span_starts(line, SPAN("--")) || span_ends(line, SPAN(":")) || span_has(line, "LOG(") ||
           read_header(&scratch, line);
}

/* A container's log has the time before the id, and no header. */
static moment take_leading_time(struct span *line)
{
    struct span rest = *line;
    const moment when = moment_parse(span_take_word(&rest));

    if (when == NO_MOMENT || !amq_number(rest))
        return NO_MOMENT;
    *line = rest;
    return when;
}

void errorlog_take(struct errorlog *log, struct span line, const struct place *place)
{
    const moment when = take_leading_time(&line);
    const unsigned amq = amq_number(line);

    line = span_trim(line);
    if (log->amq && (amq || ends_message(log, line)))
        end_message(log);
    if (when != NO_MOMENT)
        log->header.when = when;
    log->has_messages = log->has_messages || amq;
    if (is_wanted(amq)) {
        log->amq = amq;
        log->lines = 0;
        log->place = *place;
        buf_clear(&log->text);
    }
    if (log->amq && line.len)
        join(log, line);
    else if (amq)
        log->header = NO_HEADER;
    else
        read_header(&log->header, line);
}

void errorlog_finish(struct errorlog *log)
{
    end_message(log);
    buf_free(&log->text);
}
