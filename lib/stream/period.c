#include "stream/period.h"

#include "base/zone.h"

static bool parse_end(struct period_end *end, struct span text)
{
    struct span date = text;

    *end = (struct period_end){.local = NO_MOMENT};
    if (text.len == 0)
        return true;
    end->has_date = span_index(text, ':') > 2;
    end->local = end->has_date ? moment_take(&text) : moment_take_clock(&text);
    if (end->local == NO_MOMENT) {
        end->local = moment_take_date(&date);
        end->is_date_alone = true;
        return end->local != NO_MOMENT && date.len == 0;
    }
    end->has_zone = span_take(&text, SPAN("Z")) || moment_take_zone(&text, &end->ahead);
    return text.len == 0;
}

bool period_parse(struct period *period, struct span text)
{
    *period = (struct period){.is_given = true};
    return span_index(text, ',') != NOT_FOUND &&
           parse_end(&period->typed[0], span_trim(span_take_until(&text, ','))) &&
           parse_end(&period->typed[1], span_trim(text));
}

/* A time of day takes the other end's zone. It is no surprise if it takes that end's date too. */
static void settle_lone_zone(struct period_end *bare, const struct period_end *zoned)
{
    if (bare->local == NO_MOMENT || bare->has_zone || !zoned->has_zone)
        return;
    if (bare->has_date || !zoned->has_date)
        warning(NULL,
                "only one end of the window has a zone, and the other is taken to be in %s: give "
                "both a zone, or neither and use -z",
                bare->has_date ? zone_name() : "the same");
    if (!bare->has_date) {
        bare->has_zone = true;
        bare->ahead = zoned->ahead;
    }
}

/* The date that the clocks of this end's zone show at that time. */
static moment local_midnight(const struct period_end *end, moment when)
{
    return moment_midnight(when + (end->has_zone ? end->ahead : zone_ahead(when)));
}

static bool settle_end(const struct period_end *end, moment local, moment *when)
{
    struct moment_text text;

    if (end->has_zone) {
        *when = local - end->ahead;
        return true;
    }
    const unsigned times = zone_to_utc(local, when);

    if (times != 1)
        failure(NULL,
                "the clocks of %s %s %.*s, as summer time starts or ends: give each end of the "
                "window its offset, as in 02:30+01:00",
                zone_name(), times ? "repeat" : "skip",
                SPAN_ARG(span_first(moment_format(&text, local), sizeof "2024-03-01T09:00" - 1)));
    return times == 1;
}

/* An end without a date, on the day that starts at `midnight`. */
static moment time_on_day(const struct period_end *end, moment midnight)
{
    const moment local = midnight + end->local;

    return local - (end->has_zone ? end->ahead : zone_ahead_of_local(local));
}

/*
 * For times of day and an input that crosses midnight, as a night's log does. Gives them dates if
 * the window meets the input on just one day. A TO that is before FROM is on the next day.
 */
static void find_only_day(struct period_end typed[2], moment first, moment last)
{
    const struct period_end *from = &typed[typed[0].local == NO_MOMENT],
                            *to = &typed[typed[1].local != NO_MOMENT];
    const int64_t days_later = time_on_day(to, local_midnight(from, first)) <
                                       time_on_day(from, local_midnight(from, first))
                                   ? DAY
                                   : 0;
    moment found = NO_MOMENT;

    for (moment day = local_midnight(from, first) - DAY; time_on_day(from, day) <= last;
         day += DAY) {
        if (time_on_day(to, day + days_later) < first)
            continue;
        if (found != NO_MOMENT)
            return;
        found = day;
    }
    for (size_t i = 0; i < 2 && found != NO_MOMENT; i++) {
        if (typed[i].local != NO_MOMENT) {
            typed[i].local += found + (i ? days_later : 0);
            typed[i].has_date = true;
        }
    }
}

static bool needs_a_day(const struct period_end typed[2], moment first, moment last)
{
    const struct period_end *end = &typed[typed[0].local == NO_MOMENT];

    return end->local != NO_MOMENT && !typed[0].has_date && !typed[1].has_date &&
           first != NO_MOMENT && local_midnight(end, first) != local_midnight(end, last);
}

bool period_settle(struct period *period, moment first, moment last)
{
    struct period_end *typed = period->typed;

    if (!period->is_given)
        return true;
    settle_lone_zone(&typed[0], &typed[1]);
    settle_lone_zone(&typed[1], &typed[0]);
    if (needs_a_day(typed, first, last))
        find_only_day(typed, first, last);
    for (size_t i = 0; i < 2; i++) {
        period->ends[i] = NO_MOMENT;
        const bool is_whole_day = i == 1 && typed[i].is_date_alone;

        if (typed[i].has_date &&
            !settle_end(&typed[i], typed[i].local + (is_whole_day ? DAY : 0), &period->ends[i]))
            return false;
        period->ends[i] -= is_whole_day;
    }
    for (size_t i = 0; i < 2; i++) {
        const struct period_end *end = &typed[i];

        if (end->has_date || end->local == NO_MOMENT)
            continue;
        if (typed[1 - i].has_date)
            first = last = period->ends[1 - i];
        if (first == NO_MOMENT || local_midnight(end, first) != local_midnight(end, last)) {
            failure(NULL, "the input has that time of day more than once, or not at all: give the "
                          "date too, as in 2024-03-01T09:00,09:40");
            return false;
        }
        if (!settle_end(end, local_midnight(end, first) + end->local, &period->ends[i]))
            return false;
    }
    if (period->ends[1] != NO_MOMENT && period->ends[1] < period->ends[0]) {
        failure(NULL, "the window ends before it starts: give both dates if it crosses midnight");
        return false;
    }
    return true;
}

enum overlap period_overlap(const struct period *period, struct window window)
{
    const moment from = period->ends[0],
                 to = period->ends[1] == NO_MOMENT ? INT64_MAX : period->ends[1];
    const moment until = window.until == NO_MOMENT ? INT64_MAX : window.until;

    if (!period->is_given || (window.from >= from && until <= to))
        return OVERLAP_WHOLE;
    return until < from || window.from > to ? OVERLAP_NONE : OVERLAP_PART;
}

enum overlap period_meets(const struct period *period, struct window start, struct window end)
{
    const moment from = period->ends[0], to = period->ends[1];
    const moment earliest_end = end.from > start.from ? end.from : start.from;

    if (period_overlap(period, (struct window){start.from, end.until}) == OVERLAP_NONE)
        return OVERLAP_NONE;
    if (!period->is_given || (earliest_end >= from &&
                              (to == NO_MOMENT || (start.until != NO_MOMENT && start.until <= to))))
        return OVERLAP_WHOLE;
    return OVERLAP_PART;
}
