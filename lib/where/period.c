#include "where/period.h"

static bool parse_end(struct period *period, size_t end, struct span text)
{
    struct span zone = text;

    period->ends[end] = moment_parse(text);
    if (moment_take(&zone) != NO_MOMENT)
        moment_take_zone(&zone, &period->ahead);
    if (period->ends[end] != NO_MOMENT || text.len == 0)
        return true;
    period->lacks_date[end] = true;
    period->ends[end] = span_index(text, ':') <= 2 ? moment_take_clock(&text) : NO_MOMENT;
    return period->ends[end] != NO_MOMENT && text.len == 0;
}

bool period_parse(struct period *period, struct span text)
{
    *period = (struct period){.is_given = true};
    return span_index(text, ',') != NOT_FOUND &&
           parse_end(period, 0, span_trim(span_take_until(&text, ','))) &&
           parse_end(period, 1, span_trim(text));
}

bool period_settle(struct period *period, moment first, moment last)
{
    for (size_t end = 0; end < 2; end++) {
        const moment other = period->lacks_date[1 - end] ? NO_MOMENT : period->ends[1 - end];

        if (!period->lacks_date[end])
            continue;
        if (other == NO_MOMENT &&
            (first == NO_MOMENT || moment_midnight(first) != moment_midnight(last))) {
            failure(NULL, "the input does not lie within one day: give the date too, as in "
                          "2024-03-01T09:00,09:40");
            return false;
        }
        period->ends[end] += other == NO_MOMENT
                                 ? moment_midnight(first)
                                 : moment_midnight(other + period->ahead) - period->ahead;
        period->lacks_date[end] = false;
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
