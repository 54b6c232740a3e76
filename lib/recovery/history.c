#include "recovery/history.h"

void history_free(struct history *history)
{
    MAP_EACH (member, &history->members, struct member) {
        free(member->events.items);
        free(member->listed.items);
    }
    MAP_EACH (structure, &history->structures, struct structure) {
        free(structure->events.items);
        free(structure->users.items);
    }
    free(history->events.items);
    free(history->unaddressed.items);
    map_free(&history->strings);
    map_free(&history->identities);
    map_free(&history->data_sets);
    map_free(&history->members);
    map_free(&history->prefixes);
    map_free(&history->structures);
    map_free(&history->structure_names);
}

void history_add(struct history *history, const struct cf_event *event)
{
    struct cf_event *copy = ARRAY_PUSH(history->events);

    *copy = *event;
    copy->structure = map_intern(&history->strings, event->structure);
    copy->prefix = map_intern(&history->strings, event->prefix);
    copy->qmgr = map_intern(&history->strings, event->qmgr);
    copy->speaker = map_intern(&history->strings, event->speaker);
    copy->detail = map_intern(&history->strings, event->detail);
}

void history_add_user(struct history *history, struct cf_event event, struct span qmgr)
{
    event.kind = EVENT_USED;
    event.prefix = NO_SPAN;
    event.qmgr = span_first(qmgr, CF_NAME_LIMIT);
    if (qmgr.len)
        history_add(history, &event);
}

/* A displayed backup is older than its line, by any amount. */
static bool follows_in_file(const struct cf_event *later, const struct cf_event *earlier)
{
    return later->place.file == earlier->place.file && later->place.line > earlier->place.line &&
           later->kind != EVENT_BACKUP_DISPLAYED;
}

/* When summer time ends, an hour of the night comes twice. */
static bool may_be_in_repeated_hour(const struct cf_event *later, const struct cf_event *earlier)
{
    const moment when = later->time.when;

    return later->member == earlier->member && later->kind != EVENT_BACKUP_DISPLAYED &&
           follows_in_file(earlier, later) && when - earlier->time.when < HOUR &&
           when - moment_midnight(when) >= HOUR && when - moment_midnight(when) < 4 * HOUR;
}

bool surely_after(const struct cf_event *later, const struct cf_event *earlier)
{
    if (!later || !earlier)
        return false;
    if (!later->time.dated || !earlier->time.dated || later->time.when == earlier->time.when)
        return follows_in_file(later, earlier);
    return later->time.when > earlier->time.when && !may_be_in_repeated_hour(later, earlier);
}

const struct cf_event *standing_event(const event_list *events, uint32_t kinds, uint32_t ended_by)
{
    const struct cf_event *last_by_time = NULL, *next_by_line = NULL, *standing = NULL;

    EVENT_EACH (event, events)
        if (event_is(event, ended_by) && event->time.dated &&
            (!last_by_time || event->time.when >= last_by_time->time.when))
            last_by_time = event;
    for (size_t i = events->count; i-- > 0;) {
        const struct cf_event *event = events->items[i];

        if (event_is(event, ended_by) && event->kind != EVENT_BACKUP_DISPLAYED)
            next_by_line = event;
        else if (event_is(event, kinds) && !surely_after(last_by_time, event) &&
                 !surely_after(next_by_line, event) && (!standing || surely_after(event, standing)))
            standing = event;
    }
    return standing;
}
