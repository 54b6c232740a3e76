#include "recovery/backup.h"

#define BACKUP_ENDS (KIND(BACKUP_COMPLETED) | KIND(BACKUP_DISPLAYED))

/* A backup with a date is preferred, since only that has an age. */
static const struct cf_event *last_end(const event_list *events)
{
    const struct cf_event *last = NULL;

    for (size_t i = 0; i < events->count; i++) {
        const struct cf_event *event = events->items[i];

        if (!event_is(event, BACKUP_ENDS))
            continue;
        if (!last || (event->time.dated != last->time.dated ? event->time.dated
                                                            : !surely_after(last, event)))
            last = event;
    }
    return last;
}

/* The same backup, as a message and a display both tell of it. */
static const struct cf_event *twin_of(const event_list *events, const struct cf_event *end)
{
    for (size_t i = 0; end->last != NO_ADDRESS && i < events->count; i++) {
        const struct cf_event *event = events->items[i];

        if (event_is(event, BACKUP_ENDS) && event->kind != end->kind &&
            event->member == end->member && event->last == end->last)
            return event;
    }
    return NULL;
}

static const struct cf_event *start_of(const event_list *events, const struct cf_event *end)
{
    const struct cf_event *start = NULL;

    for (size_t i = 0; i < events->count; i++) {
        const struct cf_event *event = events->items[i];

        if (event->kind == EVENT_BACKUP_STARTED && event->member == end->member &&
            event->first <= end->last && !surely_after(event, end) && !surely_after(start, event))
            start = event;
    }
    /* If that attempt had already ended, then this one's start is not in the input. */
    for (size_t i = 0; i < events->count; i++) {
        const struct cf_event *event = events->items[i];

        if (event_is(event, KIND(BACKUP_COMPLETED) | KIND(BACKUP_FAILED)) &&
            event->member == end->member && event->last != end->last &&
            surely_after(event, start) && surely_after(end, event))
            return NULL;
    }
    return start;
}

struct backup last_backup(const struct structure *structure)
{
    const struct cf_event *end = last_end(&structure->events);

    if (!end)
        return (struct backup){NULL, NO_ADDRESS, NO_ADDRESS, NO_LOG_TIME};
    const struct cf_event *twin = twin_of(&structure->events, end);
    struct backup backup = {end, twin && end->first == NO_ADDRESS ? twin->first : end->first,
                            end->last, end->time};

    /* BKUPTIME may be in another zone, or be the cut-off time, so the message's time wins. */
    if (twin && twin->kind == EVENT_BACKUP_COMPLETED && twin->time.dated) {
        backup.end = twin;
        backup.started = twin->time;
    }
    const struct cf_event *start = backup.end->kind == EVENT_BACKUP_COMPLETED
                                       ? start_of(&structure->events, backup.end)
                                       : NULL;

    if (start) {
        backup.first = backup.first == NO_ADDRESS ? start->first : backup.first;
        backup.started = start->time.dated ? start->time : backup.started;
    }
    return backup;
}
