#include "log/floor.h"

/* As in a log's clock: a put may lag a little, and many that lag more show that it was set back. */
#define USUAL_LAG SECOND
enum { LAGGING_PUTS = 8 };

enum retime floor_raise(struct time_floor *floor, struct row_facts *facts, struct window *window)
{
    const moment from = facts->time.from, until = facts->time.until;
    const bool is_of_put = !facts->is_estimated && from != NO_MOMENT;

    if (facts->has_own_time || from > floor->time || floor->lagging == LAGGING_PUTS)
        floor->time = NO_MOMENT;
    if (floor->time == NO_MOMENT)
        return RETIME_NONE;
    *window = (struct window){floor->time, until > floor->time ? until : NO_MOMENT};
    if (is_of_put && from >= floor->time - USUAL_LAG)
        return RETIME_A_COPY;
    facts->time = *window;
    facts->is_estimated = true;
    floor->lagging += is_of_put && facts->xid.len;
    return RETIME_ANY;
}
