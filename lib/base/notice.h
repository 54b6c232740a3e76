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

typedef void notice_listener(enum severity severity, const struct place *place, const char *format,
                             va_list args);

void notice_listen(notice_listener *listener);

/* `place` may be NULL. */
void inform(const struct place *place, const char *format, ...) PRINTF_LIKE(2, 3);
void warning(const struct place *place, const char *format, ...) PRINTF_LIKE(2, 3);
void caution(const struct place *place, const char *format, ...) PRINTF_LIKE(2, 3);
void damage(const struct place *place, const char *format, ...) PRINTF_LIKE(2, 3);
void failure(const struct place *place, const char *format, ...) PRINTF_LIKE(2, 3);
_Noreturn void fault(const struct place *place, const char *format, ...) PRINTF_LIKE(2, 3);

static inline const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

#endif
