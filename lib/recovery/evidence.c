#include "recovery/evidence.h"

#include "input/text.h"
#include "recovery/structures.h"

void evidence_free(struct evidence *evidence)
{
    findings_free(&evidence->findings);
    inventory_free(&evidence->inventory);
    free(evidence->facts.all.items);
    map_free(&evidence->facts.qmgrs);
    map_free(&evidence->facts.texts);
    history_free(&evidence->history);
}

static const char *advice_for(struct span line)
{
    const enum input_kind kind = kind_of_line(line);

    if (log_map_section(line) || extent_parse(line) != NO_EXTENT)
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

void evidence_read(struct evidence *evidence, struct source *source)
{
    struct mqsc mqsc = {.facts = &evidence->facts, .saved = source->modified};
    struct stray_line first = {0};
    const char *advice = NULL; /* in case nothing is recognised */
    struct errorlog errorlog = {.facts = &evidence->facts, .entry = NO_ENTRY};
    struct joblog joblog;

    joblog_start(&joblog, source, &evidence->history);
    for (struct span line; source_plain_line(source, &line);) {
        const struct log_line parsed = log_line_parse(line);

        if (!joblog.has_messages && !errorlog.has_messages && !advice) {
            stray_note(&first, source, line);
            advice = advice_for(span_trim(line));
        }
        joblog_take(&joblog, &parsed);
        if (parsed.id.len || (joblog.latest && joblog.latest->wanted &&
                              joblog.latest->place.line == source->place.line))
            mqsc.is_of_zos = true;
        else if (!errorlog_take(&errorlog, line, &source->place) && parsed.form != LINE_TAGGED)
            mqsc_take(&mqsc, line, &source->place);
    }
    joblog_finish(&joblog);
    errorlog_finish(&errorlog);
    mqsc_end_session(&mqsc);
    if (joblog.has_messages || errorlog.has_messages || mqsc.has_displays)
        return;
    const struct place file = {.file = source->place.file};

    /* An empty file is no failure by itself, since a new queue manager's AMQERR02.LOG is one. */
    if (!first.place.line)
        warning(&file, "the input is empty: check the command that made it");
    else if (advice)
        failure(&file, "%s", advice);
    else
        failure(&first.place, "this is no job log, error log or DISPLAY output; it starts: %s",
                first.text);
}

/* Times without a date can be compared only within one file. */
static void take_last_time(const struct history *history, struct criteria *criteria)
{
    criteria->now = history->last_logged ? history->last_logged : NO_MOMENT;
    if (history->last_displayed > history->last_logged) {
        criteria->now = history->last_displayed;
        criteria->doubt = "the display has no time of its own: give it with -t";
        warning(NULL,
                "-t end: the last time in the input is one that DISPLAY CFSTATUS shows, not the "
                "time of the display, so ages may be too small; give -t the time of the display");
    } else if (!history->last_logged && history->undated_files == 1) {
        criteria->now = history->last_undated;
        criteria->now_is_undated = true;
    }
}

void evidence_judge(struct evidence *evidence, struct criteria criteria)
{
    criteria.has_inventory = evidence->inventory.given;
    if (criteria.now_source == NOW_END)
        take_last_time(&evidence->history, &criteria);
    if (criteria.now_source == NOW_MACHINE && evidence->history.last_logged > criteria.now + MINUTE)
        criteria.doubt = "the log's clock is ahead of this one: give -z or -t";
    history_sort(&evidence->history, &evidence->inventory,
                 criteria.now_source == NOW_GIVEN ? criteria.now : INT64_MAX);
    if (evidence->history.later_events)
        warning(NULL, "-t: the input goes on after that time, and the later messages are left out");
    structures_judge(&evidence->history, &criteria, &evidence->findings);
    linear_judge(&evidence->facts, &evidence->inventory, &criteria, &evidence->findings);
}
