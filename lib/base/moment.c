#include "base/moment.h"

/* Years are counted from March, so that a leap day is the last day of its year. */
enum { DAYS_TO_1970 = 719468, DAYS_IN_400_YEARS = 146097 };

static int days_before_year(int year)
{
    return year * 365 + year / 4 - year / 100 + year / 400;
}

static int days_before_month(int month_from_march)
{
    return (153 * month_from_march + 2) / 5;
}

static int days_in_month(int year, int month)
{
    static const int days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    const bool leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);

    return days[month - 1] + (month == 2 && leap);
}

moment moment_of_date(struct date date)
{
    if (date.year < 1 || date.year > 9999 || date.month < 1 || date.month > 12 || date.day < 1 ||
        date.day > days_in_month(date.year, date.month))
        return NO_MOMENT;
    const int days = days_before_year(date.year - (date.month < 3)) +
                     days_before_month((date.month + 9) % 12) + date.day - 1;

    return (days - DAYS_TO_1970) * DAY;
}

static struct date date_of(moment midnight)
{
    const int days = (int)(midnight / DAY) + DAYS_TO_1970;
    int year = (days + 2) * 400 / DAYS_IN_400_YEARS;

    if (days_before_year(year) > days)
        year--;
    const int day_of_year = days - days_before_year(year);
    const int month = (5 * day_of_year + 2) / 153;

    return (struct date){year + (month >= 10), (month + 2) % 12 + 1,
                         day_of_year - days_before_month(month) + 1};
}

moment moment_floor(moment when, int64_t unit)
{
    const int64_t over = when % unit;

    return when - (over < 0 ? over + unit : over);
}

moment moment_midnight(moment when)
{
    return moment_floor(when, DAY);
}

bool moment_is_valid(moment when)
{
    return when >= -719162 * DAY && when < 2932897 * DAY;
}

static inline bool take_digits(struct span *text, size_t count, int *value)
{
    int sum = 0;

    if (text->len < count)
        return false;
    for (size_t i = 0; i < count; i++) {
        if (!is_digit(text->ptr[i]))
            return false;
        sum = sum * 10 + (text->ptr[i] - '0');
    }
    *value = sum;
    *text = span_from(*text, count);
    return true;
}

/* Takes a separator only where a digit follows, so that a full stop can end a sentence. */
static inline bool take_separator(struct span *text, char one, char other)
{
    if (text->len < 2 || (text->ptr[0] != one && text->ptr[0] != other) || !is_digit(text->ptr[1]))
        return false;
    *text = span_from(*text, 1);
    return true;
}

/* In millionths. Further digits are taken, and count for nothing. */
static inline int64_t take_fraction(struct span *text)
{
    static const int worth[] = {100000, 10000, 1000, 100, 10, 1};
    int sum = 0;
    size_t at = 0;

    for (; at < text->len && is_digit(text->ptr[at]); at++)
        if (at < COUNT_OF(worth))
            sum += (text->ptr[at] - '0') * worth[at];
    *text = span_from(*text, at);
    return sum;
}

moment moment_take_date(struct span *text)
{
    struct span rest = *text;
    struct date date;

    if (!take_digits(&rest, 4, &date.year))
        return NO_MOMENT;
    take_separator(&rest, '-', '/');
    if (!take_digits(&rest, 2, &date.month))
        return NO_MOMENT;
    take_separator(&rest, '-', '/');
    if (!take_digits(&rest, 2, &date.day))
        return NO_MOMENT;
    const moment midnight = moment_of_date(date);

    if (midnight != NO_MOMENT)
        *text = rest;
    return midnight;
}

int64_t moment_take_clock(struct span *text)
{
    struct span rest = *text;
    int hour, minute, second = 0;
    int64_t fraction = 0;

    if (!take_digits(&rest, 2, &hour) && !take_digits(&rest, 1, &hour))
        return NO_MOMENT;
    take_separator(&rest, ':', '.');
    if (!take_digits(&rest, 2, &minute))
        return NO_MOMENT;
    take_separator(&rest, ':', '.');
    if (take_digits(&rest, 2, &second)) {
        if (!take_separator(&rest, '.', ','))
            take_separator(&rest, ':', ':');
        fraction = take_fraction(&rest);
    }
    if (hour > 23 || minute > 59 || second > 60)
        return NO_MOMENT;
    *text = rest;
    return hour * HOUR + minute * MINUTE + second * SECOND + fraction;
}

/* A log repeats the same second many times, so the last time read and written are cached. */
enum { TO_THE_SECOND = sizeof "2024-03-01T09:00:00." - 1 };

struct known_second {
    char text[TO_THE_SECOND];
    moment when;
};

static moment take_any(struct span *text)
{
    struct span rest = *text;
    const moment midnight = moment_take_date(&rest);

    if (!take_separator(&rest, 'T', '/'))
        rest = span_skip_blanks(rest);
    const int64_t clock = moment_take_clock(&rest);

    if (midnight == NO_MOMENT || clock == NO_MOMENT)
        return NO_MOMENT;
    *text = rest;
    return midnight + clock;
}

moment moment_take(struct span *text)
{
    static struct known_second known[2]; /* in a dump's form, and in the stream's */
    const struct span whole = *text;
    const bool has_fraction = whole.len > TO_THE_SECOND && whole.ptr[TO_THE_SECOND - 1] == '.' &&
                              is_digit(whole.ptr[TO_THE_SECOND]);
    struct known_second *last = &known[has_fraction && whole.ptr[10] == 'T'];

    if (has_fraction && memcmp(whole.ptr, last->text, TO_THE_SECOND) == 0) {
        *text = span_from(whole, TO_THE_SECOND);
        return last->when + take_fraction(text);
    }
    const moment when = take_any(text);

    if (has_fraction && whole.len - text->len > TO_THE_SECOND && whole.ptr[13] == ':' &&
        whole.ptr[16] == ':') {
        memcpy(last->text, whole.ptr, TO_THE_SECOND);
        last->when = moment_floor(when, SECOND);
    }
    return when;
}

bool moment_take_zone(struct span *text, int64_t *ahead)
{
    struct span rest = *text;
    const bool plus = span_take(&rest, SPAN("+")), minus = span_take(&rest, SPAN("-"));
    const size_t before = rest.len;
    uint64_t hours;
    int minutes = 0;

    if ((!plus && !minus) || !span_take_u64(&rest, &hours))
        return false;
    if (before - rest.len > 2) {
        minutes = (int)(hours % 100);
        hours /= 100;
    } else if (take_separator(&rest, ':', ':')) {
        if (!take_digits(&rest, 2, &minutes))
            return false;
    } else if (take_separator(&rest, '.', ',')) {
        /* "+5.30" and "+5.45" mean minutes: no zone is 0.30 or 0.45 of an hour from a whole one. */
        const int hundredths = (int)(take_fraction(&rest) / 10000);

        minutes = hundredths == 30 || hundredths == 45 ? hundredths : hundredths * 60 / 100;
    }
    if (hours > 14 || minutes > 59)
        return false;
    *ahead = ((int64_t)hours * HOUR + minutes * MINUTE) * (minus ? -1 : 1);
    *text = rest;
    return true;
}

moment moment_parse(struct span text)
{
    moment when = moment_take(&text);
    int64_t ahead = 0;

    if (when == NO_MOMENT)
        when = moment_take_date(&text);
    else if (!span_take(&text, SPAN("Z")))
        moment_take_zone(&text, &ahead);
    return when == NO_MOMENT || text.len ? NO_MOMENT : when - ahead;
}

moment moment_of_mq(struct span date, struct span clock)
{
    const moment midnight = moment_take_date(&date);
    const int64_t since = moment_take_clock(&clock);

    if (midnight == NO_MOMENT || since == NO_MOMENT || span_unpadded(date).len ||
        span_unpadded(clock).len)
        return NO_MOMENT;
    return midnight + since;
}

static inline char *write_digits(char *to, unsigned value, unsigned count, char after)
{
    for (unsigned i = count; i > 0; i--, value /= 10)
        to[i - 1] = (char)('0' + value % 10);
    to[count] = after;
    return to + count + 1;
}

static void write_second(char *to, moment when)
{
    const moment midnight = moment_midnight(when);
    const struct date date = date_of(midnight);
    const unsigned seconds = (unsigned)((when - midnight) / SECOND);

    to = write_digits(to, (unsigned)date.year, 4, '-');
    to = write_digits(to, (unsigned)date.month, 2, '-');
    to = write_digits(to, (unsigned)date.day, 2, 'T');
    to = write_digits(to, seconds / 3600, 2, ':');
    to = write_digits(to, seconds / 60 % 60, 2, ':');
    write_digits(to, seconds % 60, 2, '.');
}

static struct span format(struct moment_text *into, moment when, bool exact)
{
    static struct known_second last = {.when = NO_MOMENT};

    if (!moment_is_valid(when))
        return NO_SPAN;
    if (when < last.when || when >= last.when + SECOND)
        write_second(last.text, last.when = moment_floor(when, SECOND));
    const unsigned micro = (unsigned)(when - last.when);
    char *to = span_copy(into->text, span_at(last.text, TO_THE_SECOND));

    to = exact ? write_digits(to, micro, 6, 'Z') : write_digits(to, micro / 1000, 3, 'Z');
    *to = '\0';
    return span_at(into->text, (size_t)(to - into->text));
}

struct span moment_format(struct moment_text *into, moment when)
{
    return format(into, when, false);
}

struct span moment_format_exact(struct moment_text *into, moment when)
{
    return format(into, when, true);
}

void seconds_add(struct buf *out, int64_t length, unsigned decimals)
{
    const int64_t size = length < 0 ? -length : length;
    if (length < 0)
        buf_add_char(out, '-');
    buf_add_i64(out, size / SECOND);
    if (decimals) {
        buf_add_char(out, '.');
        write_digits(buf_room(out, 7), (unsigned)(size % SECOND), 6, '\0');
        out->len += decimals;
    }
}

bool duration_parse(struct span text, int64_t *length)
{
    static const struct {
        const char *suffix;
        int64_t seconds;
    } units[] = {{"", 1}, {"s", 1}, {"m", 60}, {"h", 3600}, {"d", 86400}};
    uint64_t whole;

    if (!span_take_u64(&text, &whole) || whole > 100000000)
        return false;
    *length = (int64_t)whole * SECOND;
    if (take_separator(&text, '.', '.'))
        *length += take_fraction(&text);
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (span_is(text, units[i].suffix)) {
            *length *= units[i].seconds;
            return true;
        }
    }
    return false;
}
