#include "base/notice.h"

#include <stdlib.h>

static notice_listener *current;

void notice_listen(notice_listener *listener)
{
    current = listener;
}

#define TELL_LISTENER(severity)                                                                    \
    do {                                                                                           \
        va_list args;                                                                              \
        va_start(args, format);                                                                    \
        if (current)                                                                               \
            current(severity, place, format, args);                                                \
        va_end(args);                                                                              \
    } while (0)

void inform(const struct place *place, const char *format, ...)
{
    TELL_LISTENER(SEVERITY_INFO);
}

void warning(const struct place *place, const char *format, ...)
{
    TELL_LISTENER(SEVERITY_WARNING);
}

void caution(const struct place *place, const char *format, ...)
{
    TELL_LISTENER(SEVERITY_CAUTION);
}

void damage(const struct place *place, const char *format, ...)
{
    TELL_LISTENER(SEVERITY_DAMAGE);
}

void failure(const struct place *place, const char *format, ...)
{
    TELL_LISTENER(SEVERITY_FAILURE);
}

void fault(const struct place *place, const char *format, ...)
{
    TELL_LISTENER(SEVERITY_FAULT);
    abort();
}
