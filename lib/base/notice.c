#include "base/notice.h"

#include <stdlib.h>

static notice_listener *current;

void notice_listen(notice_listener *listener)
{
    current = listener;
}

#define TELL_LISTENER(...)                                                                         \
    do {                                                                                           \
        va_list args;                                                                              \
        va_start(args, format);                                                                    \
        if (current)                                                                               \
            current(&(struct notice){__VA_ARGS__}, format, args);                                  \
        va_end(args);                                                                              \
    } while (0)

void inform(const struct place *place, const char *format, ...)
{
    TELL_LISTENER(.severity = SEVERITY_INFO, .place = place);
}

void warning(const struct place *place, const char *format, ...)
{
    TELL_LISTENER(.severity = SEVERITY_WARNING, .place = place);
}

void caution(const struct place *place, const char *format, ...)
{
    TELL_LISTENER(.severity = SEVERITY_CAUTION, .place = place);
}

void damage(const struct place *place, const char *format, ...)
{
    TELL_LISTENER(.severity = SEVERITY_DAMAGE, .place = place);
}

void failure(const struct place *place, const char *format, ...)
{
    TELL_LISTENER(.severity = SEVERITY_FAILURE, .place = place);
}

void fault(const struct place *place, const char *format, ...)
{
    TELL_LISTENER(.severity = SEVERITY_FAULT, .place = place);
    abort();
}

/* The listener needs a va_list, which only a variadic function can make. */
PRINTF_LIKE(2, 3)
static void send_cause(const struct why_text *why, const char *format, ...)
{
    TELL_LISTENER(SEVERITY_WARNING, NULL, why, PART_CAUSE);
}

void notify_cause(const struct why_text *why)
{
    send_cause(why, "%s", "");
}

void notify_symptom(const struct why_text *why, enum severity severity, const struct place *place,
                    const char *format, ...)
{
    TELL_LISTENER(severity, place, why, PART_SYMPTOM);
}

void notify_effect(const struct why_text *why, const char *format, ...)
{
    TELL_LISTENER(SEVERITY_WARNING, NULL, why, PART_EFFECT);
}

void notify_all(const struct why_text *why, enum severity severity, const struct place *place,
                const char *format, ...)
{
    TELL_LISTENER(severity, place, why, PART_ALL);
}
