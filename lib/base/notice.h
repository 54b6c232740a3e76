/*
 * How the library says what went wrong, and where. It neither prints nor exits: notices go to the
 * listener that the program installs. Bad input is always a notice, and the work goes on. A fault
 * is a failure of the machine or a broken limit, and the listener must not return from it.
 */
#ifndef MQLOG_BASE_NOTICE_H
#define MQLOG_BASE_NOTICE_H

#include <stdarg.h>
#include <stdint.h>

#include "base/compiler.h"

/* Any member may be 0, for "not known". */
struct place {
    const char *file;
    uint64_t line;
    uint64_t pos;
};

enum severity {
    SEVERITY_INFO,    /* part of the answer, so never folded into a count */
    SEVERITY_WARNING, /* the exit status stays as it is */
    SEVERITY_CAUTION, /* a warning that quotes nothing, so it may be published */
    SEVERITY_DAMAGE,  /* a row gets error= */
    SEVERITY_FAILURE, /* the job cannot be done, or not all of it */
    SEVERITY_FAULT    /* the program must end now */
};

struct why_text; /* a cause, with its remedy: see base/why.h */

/*
 * Several parts of a program can meet one cause. The reader sees that a dump lacks its last line,
 * the model that the log ends early, and the report that two fates are UNKNOWN. So each gives only
 * the part that it knows, and the listener makes one warning of them.
 */
enum notice_part {
    PART_ALL,     /* the whole warning, which takes the place of an earlier symptom */
    PART_CAUSE,   /* no text: only that the cause is there */
    PART_SYMPTOM, /* what was seen at one place: "the dump has no closing message" */
    PART_EFFECT   /* what that does to the answers, in place of any effect that was given before */
};

struct notice {
    enum severity severity;
    const struct place *place;  /* may be NULL */
    const struct why_text *why; /* NULL for a notice that stands alone */
    enum notice_part part;
};

typedef void notice_listener(const struct notice *notice, const char *format, va_list args);

void notice_listen(notice_listener *listener);

/* `place` may be NULL. */
void inform(const struct place *place, const char *format, ...) PRINTF_LIKE(2, 3);
void warning(const struct place *place, const char *format, ...) PRINTF_LIKE(2, 3);
void caution(const struct place *place, const char *format, ...) PRINTF_LIKE(2, 3);
void damage(const struct place *place, const char *format, ...) PRINTF_LIKE(2, 3);
void failure(const struct place *place, const char *format, ...) PRINTF_LIKE(2, 3);
_Noreturn void fault(const struct place *place, const char *format, ...) PRINTF_LIKE(2, 3);

/* One for each notice_part. The texts are clauses, with no remedy: `why` has that. */
void notify_cause(const struct why_text *why);
void notify_symptom(const struct why_text *why, enum severity severity, const struct place *place,
                    const char *format, ...) PRINTF_LIKE(4, 5);
void notify_effect(const struct why_text *why, const char *format, ...) PRINTF_LIKE(2, 3);
void notify_all(const struct why_text *why, enum severity severity, const struct place *place,
                const char *format, ...) PRINTF_LIKE(4, 5);

static inline const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

#endif
