#include "recovery/evidence.h"

#include "base/unicode.h"
#include "input/text.h"
#include "recovery/csq.h"
#include "recovery/linear.h"
#include "recovery/mqsc.h"
#include "recovery/structures.h"

#define CLOCK_TOLERANCE MINUTE

void evidence_start(struct evidence *evidence)
{
    *evidence = (struct evidence){0};
    history_start(&evidence->history);
}

void evidence_free(struct evidence *evidence)
{
    findings_free(&evidence->findings);
    group_free(&evidence->group);
    inventory_free(&evidence->inventory);
    qmgrs_free(&evidence->qmgrs);
    history_free(&evidence->history);
}

static const char *advice_for(struct span line)
{
    const enum input_kind kind = kind_of_line(line);

    if (is_log_map_heading(line) || extent_parse(line) != NO_EXTENT)
        return "this lists what exists: give it with -l";
    if (span_has(line, "\xC3\xE2\xD8")) /* CSQ */
        return "this is EBCDIC: transfer it as text, or use iconv -f IBM1047 -t UTF-8";
    if (kind == INPUT_UNKNOWN)
        return NULL;
    return kind == INPUT_ROUTE_TEXT
               ? kind_advice(kind)
               : "this holds messages or log records, which mqlog-records and its filters read: "
                 "give job logs, error logs or DISPLAY output";
}

/* An empty file is no failure by itself, since a new queue manager's AMQERR02.LOG is one. */
static void report_unrecognised(const struct stray_line *first, const char *advice,
                                const char *file)
{
    const struct place place = {.file = file};

    if (!first->place.line)
        warning(&place, "the input is empty: check the command that made it");
    else if (advice)
        failure(&place, "%s", advice);
    else
        failure(&first->place, "this is no job log, error log or DISPLAY output; it starts: %s",
                first->text);
}

void evidence_read(struct evidence *evidence, struct source *source)
{
    struct mqsc mqsc = {.qmgrs = &evidence->qmgrs};
    struct stray_line first = {0};
    const char *advice = NULL; /* in case nothing is recognised */
    struct buf copy = {0};
    struct errorlog errorlog;
    struct joblog joblog;

    joblog_start(&joblog, csq_read, &evidence->history);
    errorlog_start(&errorlog, &evidence->qmgrs);
    for (struct span line; source_line(source, &line);) {
        line = with_plain_blanks(&copy, line);
        const struct log_line parsed = log_line_parse(line);

        if (!joblog.has_messages && !errorlog.has_messages && !advice) {
            stray_note(&first, source, line);
            advice = advice_for(span_trim(line));
        }
        joblog_take(&joblog, &parsed, &source->place, source->unterminated);
        if (!parsed.id.len && parsed.form != LINE_TAGGED) {
            errorlog_take(&errorlog, line, &source->place);
            mqsc_take(&mqsc, line, &source->place);
        }
    }
    buf_free(&copy);
    joblog_finish(&joblog);
    errorlog_finish(&errorlog);
    mqsc_finish(&mqsc);
    if (joblog.has_messages)
        history_end_file(&evidence->history, &joblog.calendar);
    else if (!errorlog.has_messages && !mqsc.has_displays)
        report_unrecognised(&first, advice, source->place.file);
}

/* Times without a date can be compared only within one file. */
static struct log_time end_of(const struct history *history)
{
    if (history->last_displayed > history->last_logged) {
        warning(NULL, "-t end: the last time is one that DISPLAY CFSTATUS shows, so ages may be "
                      "too small; give -t the time of the display");
        return (struct log_time){history->last_displayed, true};
    }
    if (history->last_logged != NO_MOMENT)
        return (struct log_time){history->last_logged, true};
    return history->undated_files == 1 ? (struct log_time){history->last_undated, false}
                                       : NO_LOG_TIME;
}

void evidence_judge(struct evidence *evidence, const struct question *question)
{
    struct history *history = &evidence->history;
    const struct criteria criteria = {
        .now = question->now_source == NOW_END ? end_of(history)
                                               : (struct log_time){question->now, true},
        .now_is_behind = question->now_source == NOW_MACHINE &&
                         history->last_logged > question->now + CLOCK_TOLERANCE,
        .max_age = question->max_age,
        .zone = question->zone,
        .has_inventory = evidence->inventory.given};

    group_build(&evidence->group, history, &evidence->inventory.maps,
                question->now_source == NOW_GIVEN ? question->now : INT64_MAX);
    if (evidence->group.later_events)
        warning(NULL, "-t: the input goes on after that time, and the later messages are left out");
    structures_judge(&evidence->group, &criteria, &evidence->findings);
    qmgrs_settle(&evidence->qmgrs);
    linear_judge(&evidence->qmgrs, &evidence->inventory, &evidence->findings);
}
