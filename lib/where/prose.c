#include "where/prose.h"

#include <inttypes.h>

#include "base/unicode.h"
#include "base/zone.h"
#include "verdict/arrival.h"

enum { LINE_WIDTH = 78 };

/* The name stays escaped, but for the harmless blank and percent. */
void say_name(struct buf *text, const char *before, struct span escaped, const char *after)
{
    if (escaped.len == 0)
        return;
    buf_add_string(text, before);
    while (escaped.len) {
        uint32_t code;
        const size_t len = utf8_read(escaped, &code);
        const struct span character = span_first(escaped, len ? len : 1);

        if (span_take(&escaped, SPAN("%20"))) {
            buf_add_char(text, ' ');
        } else if (span_take(&escaped, SPAN("%25"))) {
            buf_add_char(text, '%');
        } else {
            if (len && !acts_on_display(code))
                buf_add(text, character);
            else
                for (size_t i = 0; i < character.len; i++)
                    buf_printf(text, "%%%02X", (unsigned)span_byte(character, i));
            escaped = span_from(escaped, character.len);
        }
    }
    buf_add_string(text, after);
}

void say_id(struct buf *text, const char *before, const char id[ID_SIZE], const char *after)
{
    char digits[2 * ID_SIZE];

    say_name(text, before, id_format(digits, id), after);
}

void say_place(struct buf *text, const struct ledger_entry *stay)
{
    const struct span queue = queue_label(stay->queue);

    say_name(text, " on ", queue.len ? queue : SPAN("a queue that the input does not name"), "");
    say_name(text, " at ", stay->qmgr, "");
}

void say_moment(struct buf *text, const char *before, moment when)
{
    struct zone_text time;

    buf_printf(text, "%s%.*s", before, SPAN_ARG(zone_format(&time, when)));
}

void say_window(struct buf *text, struct window time)
{
    if (window_is_exact(time)) {
        say_moment(text, " at ", time.from);
    } else if (time.from != NO_MOMENT) {
        say_moment(text, " between ", time.from);
        say_moment(text, time.until == NO_MOMENT ? " and the end of the dump" : " and ",
                   time.until);
    } else {
        say_moment(text, time.until == NO_MOMENT ? " at an unknown time" : " no later than ",
                   time.until);
    }
}

void say_duration(struct buf *text, int64_t length)
{
    static const struct {
        int64_t size;
        const char *name;
    } units[] = {{DAY, "d"}, {HOUR, "h"}, {MINUTE, "min"}, {SECOND, "s"}};

    for (size_t i = 0; i + 1 < COUNT_OF(units); i++) {
        const int64_t rest = length % units[i].size / units[i + 1].size;

        if (length < units[i].size)
            continue;
        buf_printf(text, "%" PRId64 " %s", length / units[i].size, units[i].name);
        if (rest)
            buf_printf(text, " %" PRId64 " %s", rest, units[i + 1].name);
        return;
    }
    if (length < SECOND) {
        buf_printf(text, "%" PRId64 " ms", length / MILLISECOND);
    } else {
        seconds_add(text, length, length % SECOND >= SECOND / 10);
        buf_add_string(text, " s");
    }
}

void say_route(struct buf *text, const struct ledger_entry *stay)
{
    const struct channel_name channel = stay_channel(stay);

    if (channel.text[0])
        buf_printf(text, "channel %s", channel.text);
    else if (queue_label(stay->queue).len)
        say_name(text, "the channel that serves ", queue_label(stay->queue), "");
    else
        buf_add_string(text, "a channel");
}

struct span take_line(struct span *words, size_t width)
{
    struct span line = span_take_until(words, ' ');

    for (struct span rest = *words; rest.len; *words = rest) {
        const size_t more = 1 + span_take_until(&rest, ' ').len;

        if (line.len + more > width)
            break;
        line.len += more;
    }
    return line;
}

void write_folded(struct sink *out, const char *opening, struct buf *text)
{
    const size_t indent = strlen(opening);

    buf_add_string(&out->pending, opening);
    for (struct span words = span_skip_blanks(buf_span(text)); words.len;) {
        buf_add(&out->pending, take_line(&words, LINE_WIDTH - indent));
        buf_add_char(&out->pending, '\n');
        buf_add_repeated(&out->pending, ' ', words.len ? indent : 0);
    }
    buf_clear(text);
    sink_settle(out);
}
