/* Finds the backup that a recovery of a CF structure would start from. */
#include "recovery/structures.h"

/* MQ's bounds, in seconds. The least is the default. */
enum { LEAST_EXCLINT = 30, MOST_EXCLINT = 600 };

/* A backup with a date is preferred, since only that has an age. */
static const struct cf_event *last_end(const event_list *events)
{
    const struct cf_event *last = NULL;

    EVENT_EACH (event, events)
        if (event_is(event, BACKED_UP) &&
            (!last || (event->time.dated != last->time.dated ? event->time.dated
                                                             : !surely_after(last, event))))
            last = event;
    return last;
}

/* The same backup, as a message and a display both tell of it. */
static const struct cf_event *twin_of(const event_list *events, const struct cf_event *end)
{
    EVENT_EACH (event, events)
        if (event_is(event, BACKED_UP) && event->kind != end->kind &&
            event->member == end->member && event->last == end->last && end->last != NO_ADDRESS)
            return event;
    return NULL;
}

/* NULL if the member's last attempt before this end had ended already. */
static const struct cf_event *start_of(const event_list *events, const struct cf_event *end)
{
    const struct cf_event *last = NULL;

    EVENT_EACH (event, events)
        if (event->member == end->member && !surely_after(last, event) &&
            (event->kind == EVENT_BACKUP_STARTED
                 ? event->first <= end->last && !surely_after(event, end)
                 : event_is(event, KIND(BACKUP_COMPLETED) | KIND(BACKUP_FAILED)) &&
                       event->last != end->last && surely_after(end, event)))
            last = event;
    return last && last->kind == EVENT_BACKUP_STARTED ? last : NULL;
}

/* The longest that a command may have asked for. */
static int64_t exclint_of(const event_list *commands, const struct cf_event *end)
{
    uint64_t seconds = LEAST_EXCLINT;

    EVENT_EACH (event, commands)
        if (event->kind == EVENT_BACKUP_ORDERED && event->first > seconds &&
            event->first <= MOST_EXCLINT && span_starts(end->structure, event->detail) &&
            !surely_after(event, end))
            seconds = event->first;
    return (int64_t)seconds * SECOND;
}

struct backup last_backup(const struct history *history, const struct structure *structure)
{
    const struct cf_event *end = last_end(&structure->events);

    if (!end)
        return (struct backup){.first = NO_ADDRESS, .last = NO_ADDRESS, .started = NO_LOG_TIME};
    const struct cf_event *twin = twin_of(&structure->events, end);
    const struct cf_event *display = end->kind == EVENT_BACKUP_DISPLAYED ? end : twin;
    struct backup backup = {end,
                            twin && end->first == NO_ADDRESS ? twin->first : end->first,
                            end->last,
                            end->time,
                            exclint_of(&history->unaddressed, end),
                            display && display->detail.len};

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
