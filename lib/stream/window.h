/* When a row happened: at `from` if it is exact, and otherwise between `from` and `until`. */
#ifndef MQLOG_STREAM_WINDOW_H
#define MQLOG_STREAM_WINDOW_H

#include "stream/row.h"

struct window {
    moment from, until; /* NO_MOMENT where that end is not known; equal when exact */
};

#define NO_WINDOW ((struct window){NO_MOMENT, NO_MOMENT})

static inline struct window row_window(const struct row *row)
{
    const moment from = moment_parse(row->col[COL_TIME]);

    return (struct window){from, row_has(row, ATTR_UNTIL) ? row_time(row, ATTR_UNTIL) : from};
}

/* Makes the window hold that time too, if it is known. */
static inline void window_widen(struct window *window, moment time)
{
    if (time != NO_MOMENT && (window->from == NO_MOMENT || time < window->from))
        window->from = time;
    if (time > window->until)
        window->until = time;
}

static inline bool window_is_exact(struct window window)
{
    return window.from != NO_MOMENT && window.from == window.until;
}

#endif
