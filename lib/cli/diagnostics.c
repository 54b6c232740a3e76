#include "cli/diagnostics.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/hash.h"
#include "cli/error_line.h"
#include "cli/held_warnings.h"

enum { KINDS = 128, SHOWN_PER_KIND = 5 };

/* Notices with the same printf format count as repeats of one another. */
struct kind {
    const char *format;
    uint64_t shown[SHOWN_PER_KIND]; /* hashes of the texts printed */
    size_t shown_count;
    uint64_t hidden;
    char sample[72];
};

static struct kind kinds[KINDS];
static enum status exit_status;

void status_raise(enum status status)
{
    static const int rank[] = {[STATUS_NO] = 1, [STATUS_DAMAGED] = 2, [STATUS_FAILED] = 3};

    if (rank[status] > rank[exit_status])
        exit_status = status;
}

enum status status_now(void)
{
    return exit_status;
}

static void print(const struct place *place, const char *text)
{
    struct error_line line;

    error_line_start(&line, place);
    error_line_add(&line, text);
    error_line_write(&line);
}

static struct kind *kind_of(const char *format)
{
    size_t i = 0;

    while (i < KINDS - 1 && kinds[i].format && kinds[i].format != format)
        i++;
    kinds[i].format = format;
    return &kinds[i];
}

/* The same warning is shown once. Damage is shown a few times, since each names its place. */
static bool is_news(struct kind *kind, const struct notice *notice, const char *text)
{
    const enum severity severity = notice->severity;
    /* The same symptom in another file is news: the user must know which files to replace. */
    const char *file = notice->why && notice->place ? notice->place->file : NULL;
    const uint64_t hash = hash_bytes(span_of(text)) + (file ? hash_bytes(span_of(file)) : 0);
    const bool is_warning = severity == SEVERITY_WARNING || severity == SEVERITY_CAUTION;

    for (size_t i = 0; is_warning && i < kind->shown_count; i++)
        if (kind->shown[i] == hash)
            return false;
    if (kind->shown_count == 0)
        span_store(kind->sample, sizeof kind->sample, span_of(text));
    kind->shown[kind->shown_count++] = hash;
    return true;
}

/* `origin` is the format that the notice was first made with. */
PRINTF_LIKE(3, 0)
static void report(const struct notice *notice, const char *origin, const char *format,
                   va_list args)
{
    const enum severity severity = notice->severity;
    const bool counted = severity != SEVERITY_INFO && severity != SEVERITY_FAULT &&
                         (!notice->why || notice->part == PART_SYMPTOM);
    struct kind *kind = counted ? kind_of(origin) : NULL;
    char text[DIAGNOSTIC_SIZE];

    if (severity == SEVERITY_DAMAGE)
        status_raise(STATUS_DAMAGED);
    else if (severity == SEVERITY_FAILURE || severity == SEVERITY_FAULT)
        status_raise(STATUS_FAILED);
    if (kind && kind->shown_count == SHOWN_PER_KIND) {
        kind->hidden++;
        return;
    }
    vsnprintf(text, sizeof text, format, args);
    if (kind && !is_news(kind, notice, text)) {
        kind->hidden++;
    } else if (notice->why) {
        held_warnings_add(notice, text);
    } else {
        /* An answer or a failure may follow from a held cause, so the cause comes first. */
        if (severity == SEVERITY_INFO || severity >= SEVERITY_FAILURE)
            held_warnings_release();
        print(notice->place, text);
    }
}

void diagnostics_report(const struct notice *notice, const char *format, va_list args)
{
    report(notice, format, format, args);
}

PRINTF_LIKE(3, 4)
static void report_as(const struct notice *notice, const char *origin, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    report(notice, origin, format, args);
    va_end(args);
}

void diagnostics_relay(const struct notice *notice, const char *format, const char *text)
{
    report_as(notice, format, "%s", text);
}

void diagnostics_finish(void)
{
    held_warnings_release();
    error_line_show_briefly(NULL);
    for (size_t i = 0; i < KINDS; i++) {
        const struct span sample = span_of(kinds[i].sample);
        const struct span head =
            span_first(sample, smaller(span_index(sample, ':'), span_index(sample, ';')));
        char text[DIAGNOSTIC_SIZE];

        if (kinds[i].hidden == 0)
            continue;
        snprintf(text, sizeof text, "%" PRIu64 " more like \"%.*s%s\"", kinds[i].hidden,
                 SPAN_ARG(head), head.len == sizeof kinds[i].sample - 1 ? "..." : "");
        print(NULL, text);
    }
}
