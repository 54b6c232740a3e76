#include "base/zone.h"

#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "base/notice.h"

static struct {
    const char *name; /* NULL for UTC */
    bool is_in_libc;  /* otherwise `ahead` always holds */
    int64_t ahead;
    moment minute; /* for which libc last gave `ahead` */
} zone;

/* "0", or an offset as moment_take_zone reads it, and nothing more. */
static bool zone_parse_offset(struct span text, int64_t *ahead)
{
    if (span_is(text, "0"))
        text = SPAN("+0");
    return moment_take_zone(&text, ahead) && text.len == 0;
}

/* libc takes a name that it does not know for UTC, and says nothing, so look for the file. */
static bool find_zone_file(struct buf *path, const char *name)
{
    const char *const folders[] = {getenv("TZDIR"), "/usr/share/zoneinfo",
                                   "/usr/share/lib/zoneinfo", "/usr/lib/zoneinfo", "/etc/zoneinfo"};
    bool found = false;

    for (size_t i = 0; !found && i < COUNT_OF(folders); i++) {
        char magic[4];

        if (!folders[i])
            continue;
        buf_printf(buf_clear(path), ":%s/%s", folders[i], name);
        FILE *file = fopen(buf_string(path) + 1, "rb");

        if (!file)
            continue;
        found = fread(magic, sizeof magic, 1, file) == 1 && memcmp(magic, "TZif", 4) == 0;
        fclose(file);
#ifdef _AIX /* which knows zones by name only */
        buf_set(path, span_of(name));
#endif
    }
    return found;
}

#define TZ_NAME "([A-Za-z]{3,}|<[A-Za-z0-9+-]{3,}>)"
#define TZ_HOURS "[-+]?([01]?[0-9]|2[0-4])(:[0-5][0-9]){0,2}"
#define TZ_RULE ",M([1-9]|1[0-2])[.][1-5][.][0-6](/" TZ_HOURS ")?"

/* One without rules is not taken: in TZ, UTC+2 means two hours behind UTC. */
static bool is_posix_zone(const char *name)
{
    regex_t form;

    if (regcomp(&form, "^" TZ_NAME TZ_HOURS TZ_NAME "(" TZ_HOURS ")?" TZ_RULE TZ_RULE "$",
                REG_EXTENDED | REG_NOSUB) != 0)
        return false;
    const bool matches = regexec(&form, name, 0, NULL, 0) == 0;

    regfree(&form);
    return matches;
}

bool zone_set(const char *name)
{
    const bool is_utc = span_is_nocase(span_of(name), "UTC") || strcmp(name, "Z") == 0;
    struct buf path = {0};

    zone.name = is_utc ? NULL : name;
    zone.is_in_libc = false;
    zone.ahead = 0;
    zone.minute = NO_MOMENT;
    if (is_utc || zone_parse_offset(span_of(name), &zone.ahead))
        return true;
    if (find_zone_file(&path, name))
        zone.is_in_libc = setenv("TZ", buf_string(&path), 1) == 0;
    else if (is_posix_zone(name))
        zone.is_in_libc = setenv("TZ", name, 1) == 0;
    buf_free(&path);
    tzset();
    if (!zone.is_in_libc)
        failure(NULL,
                "-z: '%.80s' is not a time zone that this system knows: give a name such as "
                "Europe/Berlin, or an offset such as +02:00",
                name);
    return zone.is_in_libc;
}

const char *zone_name(void)
{
    return zone.name ? zone.name : "UTC";
}

int64_t zone_ahead(moment when)
{
    if (!zone.is_in_libc || !moment_is_valid(when) || moment_floor(when, MINUTE) == zone.minute)
        return zone.ahead;
    zone.minute = moment_floor(when, MINUTE);
    const time_t seconds = (time_t)(zone.minute / SECOND);
    struct tm local;
    moment midnight = NO_MOMENT;

    if (seconds == zone.minute / SECOND && localtime_r(&seconds, &local))
        midnight =
            moment_of_date((struct date){local.tm_year + 1900, local.tm_mon + 1, local.tm_mday});
    zone.ahead = midnight == NO_MOMENT
                     ? 0
                     : midnight + local.tm_hour * HOUR + local.tm_min * MINUTE - zone.minute;
    return zone.ahead;
}

moment zone_round_up(moment when, int64_t unit)
{
    const int64_t ahead = zone_ahead(when);
    const moment next = moment_floor(when + ahead + unit - 1, unit) - ahead;
    const int64_t then = zone_ahead(next);
    const moment after_change = moment_floor(when + then + unit - 1, unit) - then;

    /* The clocks may be changed on the way. */
    return zone_ahead(after_change) == then ? after_change
                                            : moment_floor(next + then + unit - 1, unit) - then;
}

unsigned zone_to_utc(moment local, moment *when)
{
    const int64_t offsets[] = {zone_ahead(local - DAY), zone_ahead(local + DAY)};
    unsigned count = 0;

    for (size_t i = 0; i < (offsets[0] == offsets[1] ? 1U : 2U); i++) {
        if (zone_ahead(local - offsets[i]) == offsets[i]) {
            *when = local - offsets[i];
            count++;
        }
    }
    return count;
}

int64_t zone_ahead_of_local(moment local)
{
    moment utc;

    return zone_to_utc(local, &utc) == 1 ? local - utc : zone_ahead(local - DAY);
}

struct span zone_format(struct zone_text *into, moment when)
{
    const int64_t ahead = moment_is_valid(when) ? zone_ahead(when) : 0;
    const int64_t minutes = (ahead < 0 ? -ahead : ahead) / MINUTE;
    struct moment_text local;
    const struct span text = moment_format(&local, when + ahead);
    char *end = span_copy(into->text, text);

    if (zone.name && text.len) {
        end[-1] = ahead < 0 ? '-' : '+';
        *end++ = (char)('0' + minutes / 600);
        *end++ = (char)('0' + minutes / 60 % 10);
        *end++ = ':';
        *end++ = (char)('0' + minutes % 60 / 10);
        *end++ = (char)('0' + minutes % 10);
    }
    return span_at(into->text, (size_t)(end - into->text));
}
