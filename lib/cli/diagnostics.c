#include "cli/diagnostics.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/hash.h"
#include "base/lsn.h"
#include "base/unicode.h"

enum { KINDS = 128, SHOWN_PER_KIND = 5 };

/* Notices with the same printf format count as repeats of one another. */
struct kind {
    const char *format;
    uint64_t shown[SHOWN_PER_KIND]; /* hashes of the texts printed */
    size_t shown_count;
    uint64_t hidden;
    char sample[72];
};

static const char *program_name = "mqlog";
static struct kind kinds[KINDS];
static enum status exit_status;
static int transient_width;
static bool withholds;

void diagnostics_start(const char *program)
{
    static char line[4 * DIAGNOSTIC_SIZE];

    program_name = program;
    setvbuf(stderr, line, _IOLBF, sizeof line); /* so that a pipeline's lines do not mingle */
}

void diagnostics_withhold(void)
{
    withholds = true;
}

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

void diagnostics_transient(const char *text)
{
    if (transient_width > 0)
        fprintf(stderr, "\r%*s\r", transient_width, "");
    transient_width = text ? fprintf(stderr, "%s: %s", program_name, text) : 0;
    fflush(stderr);
}

/* Notices quote the input, which must not reach a terminal as control codes. */
static void print_safely(const char *string)
{
    for (struct span text = span_of(string); text.len;) {
        uint32_t code;
        const size_t len = utf8_read(text, &code);
        const bool safe = len > 0 && !unicode_is_control(code);

        if (safe)
            fwrite(text.ptr, 1, len, stderr);
        else
            fprintf(stderr, "%%%02X", span_byte(text, 0));
        text = span_from(text, safe ? len : 1);
    }
}

static void print(const struct place *place, const char *text)
{
    struct lsn_text lsn;

    diagnostics_transient(NULL);
    fprintf(stderr, "%s: ", program_name);
    if (withholds) {
        fputs("a notice is withheld: to see it, keep standard error apart from the output\n",
              stderr);
        return;
    }
    if (place && place->file) {
        print_safely(place->file);
        if (place->line)
            fprintf(stderr, ":%" PRIu64, place->line);
        fputs(": ", stderr);
    }
    if (place && place->pos)
        fprintf(stderr, "%s: ", lsn_format(&lsn, place->pos).ptr);
    print_safely(text);
    fputc('\n', stderr);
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
static bool is_news(struct kind *kind, enum severity severity, const char *text)
{
    const uint64_t hash = hash_bytes(span_of(text));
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
PRINTF_LIKE(4, 0)
static void report(enum severity severity, const struct place *place, const char *origin,
                   const char *format, va_list args)
{
    const bool counted = severity != SEVERITY_INFO && severity != SEVERITY_FAULT;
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
    if (kind && !is_news(kind, severity, text))
        kind->hidden++;
    else
        print(place, text);
}

void diagnostics_report(enum severity severity, const struct place *place, const char *format,
                        va_list args)
{
    report(severity, place, format, format, args);
}

PRINTF_LIKE(4, 5)
static void report_as(enum severity severity, const struct place *place, const char *origin,
                      const char *format, ...)
{
    va_list args;

    va_start(args, format);
    report(severity, place, origin, format, args);
    va_end(args);
}

void diagnostics_relay(enum severity severity, const struct place *place, const char *format,
                       const char *text)
{
    report_as(severity, place, format, "%s", text);
}

void diagnostics_finish(void)
{
    diagnostics_transient(NULL);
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
