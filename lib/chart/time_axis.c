#include "chart/time_axis.h"

#include "base/zone.h"

enum { MOST_TICKS = 7 };

int time_axis_x(const struct time_axis *axis, moment time)
{
    return axis->left +
           (int)((double)(time - axis->start) / (double)axis->length * axis->width + 0.5);
}

static int64_t tick_for(int64_t length)
{
    static const int64_t usual[] = {1,       2,       5,        10,       20,      50,     100,
                                    200,     500,     1000,     2000,     5000,    10000,  15000,
                                    30000,   60000,   120000,   300000,   600000,  900000, 1800000,
                                    3600000, 7200000, 10800000, 21600000, 43200000};
    int64_t tick = DAY;

    for (size_t i = 0; i < COUNT_OF(usual); i++)
        if (length / (usual[i] * MILLISECOND) < MOST_TICKS)
            return usual[i] * MILLISECOND;
    while (length / tick >= MOST_TICKS)
        tick *= 2;
    return tick;
}

void time_axis_draw(const struct time_axis *axis, struct buf *out, int top, int bottom)
{
    const int64_t tick = tick_for(axis->length);

    for (moment at = zone_round_up(axis->start, tick); at <= axis->start + axis->length;
         at = zone_round_up(at + 1, tick)) {
        struct zone_text text;
        const struct span whole = zone_format(&text, at);
        const struct span label = tick >= DAY ? span_first(whole, 10)
                                  : axis->length > DAY
                                      ? span_part(whole, 5, 11)
                                      : span_part(whole, 11, tick < SECOND ? 12 : 8);

        buf_printf(out,
                   "<path d=\"M%d %dV%d\" stroke=\"#e4e4e4\"/><text x=\"%d\" y=\"%d\" "
                   "text-anchor=\"middle\">%.*s</text>\n",
                   time_axis_x(axis, at), top, bottom + 4, time_axis_x(axis, at), bottom + 17,
                   SPAN_ARG(label));
    }
}
