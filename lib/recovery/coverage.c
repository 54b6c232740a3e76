#include "recovery/coverage.h"

#include <inttypes.h>

/* A backup leaves out the last EXCLINT seconds, which are at least these. */
#define EXCLUDED (30 * SECOND)

/* Covers leap seconds, and the time that a message takes to be logged. */
#define SLACK MINUTE
#define ZONE_STEP (15 * MINUTE)

/* How far the job logs' clock can be ahead of the listings'. */
struct zone {
    int64_t least, most;
};

#define ANY_ZONE ((struct zone){-12 * HOUR, 14 * HOUR})

/* When, on the listings' clock, the log that is needed starts. */
struct needed_log {
    moment earliest, latest;
    moment if_same_clock; /* NO_MOMENT if the clocks cannot be the same */
};

static const struct data_set *data_set_holding(const struct member *member, uint64_t rba)
{
    size_t low = 0, high = member->listed.count;

    while (low < high) {
        const size_t middle = low + (high - low) / 2;

        if (member->listed.items[middle].first <= rba)
            low = middle + 1;
        else
            high = middle;
    }
    return low && rba <= member->listed.items[low - 1].last ? &member->listed.items[low - 1] : NULL;
}

/* A message that gives an RBA was written between the times of the data set that holds it. */
static void narrow(struct zone *zone, const struct cf_event *event)
{
    const uint64_t rba = event->kind == EVENT_BACKUP_STARTED ? event->first : event->last;
    const struct data_set *holder = data_set_holding(event->member, rba);

    if (!holder)
        return;
    if (holder->start != NO_MOMENT) {
        const int64_t most = moment_floor(event->time.when - holder->start + SLACK, ZONE_STEP);

        zone->most = most < zone->most ? most : zone->most;
    }
    /* The current data set's end is only its end so far. */
    if (holder->end != NO_MOMENT && event->kind != EVENT_LOG_PASSED &&
        holder->last < event->member->latest_rba) {
        const int64_t least = -moment_floor(holder->end - event->time.when + SLACK, ZONE_STEP);

        zone->least = least > zone->least ? least : zone->least;
    }
}

static struct zone zone_near(const struct structure *structure, moment when)
{
    const uint32_t kinds = KIND(BACKUP_STARTED) | KIND(BACKUP_COMPLETED) | KIND(BACKUP_DISPLAYED) |
                           KIND(LOG_AT) | KIND(LOG_PASSED);
    struct zone zone = ANY_ZONE;

    for (size_t i = 0; i < structure->users.count; i++) {
        const event_list *events = &structure->users.items[i]->events;

        for (size_t j = 0; j < events->count; j++) {
            const struct cf_event *event = events->items[j];

            if (event_is(event, kinds) && event->time.dated && event->time.when > when - DAY &&
                event->time.when < when + DAY)
                narrow(&zone, event);
        }
    }
    return zone.least <= zone.most ? zone : ANY_ZONE;
}

static struct needed_log window_of(const struct structure *structure, const struct backup *backup,
                                   int64_t given_zone)
{
    if (!backup->started.dated) {
        const struct data_set *holder = data_set_holding(backup->end->member, backup->first);
        const bool timed = holder && holder->start != NO_MOMENT;

        return (struct needed_log){timed ? holder->start - EXCLUDED : NO_MOMENT, INT64_MAX,
                                   NO_MOMENT};
    }
    const moment start = backup->started.when - EXCLUDED;
    const struct zone zone = given_zone == NO_MOMENT ? zone_near(structure, start)
                                                     : (struct zone){given_zone, given_zone};

    return (struct needed_log){start - zone.most, start - zone.least,
                               zone.least <= 0 && zone.most >= 0 ? start : NO_MOMENT};
}

static void judge_by_rba(const struct member *member, uint64_t from, struct finding *finding)
{
    uint64_t next = from;

    for (size_t i = 0; i < member->listed.count; i++) {
        const struct data_set *data_set = &member->listed.items[i];

        if (data_set->last < next)
            continue;
        if (data_set->first > next)
            buf_printf(finding_hole(finding), "%016" PRIX64 "-%016" PRIX64, next,
                       data_set->first - 1);
        if (data_set->last == UINT64_MAX)
            return;
        next = data_set->last + 1;
    }
}

/* The log before `after` is not listed, back to `first` if that is known. */
static void judge_gap(const struct member *member, uint64_t first, const struct data_set *after,
                      struct needed_log window, struct finding *finding)
{
    const bool timed = after->start != NO_MOMENT;

    if (timed && after->start <= window.earliest)
        return;
    if (!timed || window.earliest == NO_MOMENT) {
        finding_note(finding, VERDICT_UNKNOWN,
                     "no time shows whether the log of %.*s goes back far enough",
                     SPAN_ARG(member->name));
        return;
    }
    if (after->start <= window.latest) {
        const bool lacks = window.if_same_clock != NO_MOMENT && after->start > window.if_same_clock;

        finding_note(finding, VERDICT_UNKNOWN,
                     lacks ? "the log of %.*s falls short if the job log's clock is UTC: give -z"
                           : "the time zone decides whether the log of %.*s goes back far enough: "
                             "give -z",
                     SPAN_ARG(member->name));
        if (!lacks)
            return;
    }
    struct buf *hole = finding_hole(finding);

    buf_printf(hole, "%.*s:", SPAN_ARG(member->name));
    if (first == NO_ADDRESS)
        buf_add_char(hole, '?');
    else
        buf_printf(hole, "%016" PRIX64, first);
    buf_printf(hole, "-%016" PRIX64, after->first - 1);
}

static void judge_by_time(const struct member *member, struct needed_log window,
                          struct finding *finding)
{
    const struct data_set *listed = member->listed.items;
    size_t from = 0;

    for (size_t i = 0; i < member->listed.count; i++)
        if (listed[i].start != NO_MOMENT && listed[i].start <= window.earliest)
            from = i;
    if (from == 0 && listed[0].first > 0) {
        size_t copy = 0; /* copies are in order of time, with those that have none first */

        while (copy + 1 < member->listed.count && listed[copy + 1].first == listed[0].first)
            copy++;
        judge_gap(member, NO_ADDRESS, &listed[copy], window, finding);
    }
    uint64_t reached = listed[from].last;

    for (size_t i = from + 1; i < member->listed.count; i++) {
        if (i + 1 < member->listed.count && listed[i + 1].first == listed[i].first &&
            listed[i + 1].last >= listed[i].last)
            continue;
        if (listed[i].first > reached && listed[i].first - reached > 1)
            judge_gap(member, reached + 1, &listed[i], window, finding);
        reached = listed[i].last > reached ? listed[i].last : reached;
    }
}

/* Without its active logs, only a later RBA can show that a listing reaches the present. */
static void judge_reach(const struct member *member, bool took_backup, struct finding *finding)
{
    uint64_t reach = 0;

    for (size_t i = 0; i < member->listed.count; i++)
        if (member->listed.items[i].last > reach)
            reach = member->listed.items[i].last;
    if (member->latest_rba > reach && member->latest_rba - reach > 1)
        finding_note(finding, VERDICT_UNKNOWN,
                     "the listing of %.*s ends at %016" PRIX64
                     ", before its log does: print it again",
                     SPAN_ARG(member->name), reach);
    else if (!member->newest_map && !took_backup && member->latest_rba == 0)
        finding_note(finding, VERDICT_UNKNOWN, "the listing of %.*s has no active logs",
                     SPAN_ARG(member->name));
}

static void judge_own_log(const struct backup *backup, struct finding *finding)
{
    const uint64_t from = backup->first != NO_ADDRESS ? backup->first : backup->last;

    if (from != NO_ADDRESS)
        judge_by_rba(backup->end->member, from, finding);
    if (backup->first == NO_ADDRESS)
        finding_note(finding, VERDICT_UNKNOWN, "the listing cannot be checked without that RBA");
}

void coverage_judge(const struct structure *structure, const struct backup *backup, int64_t zone,
                    struct finding *finding)
{
    const struct needed_log window = window_of(structure, backup, zone);

    for (size_t i = 0; i < structure->users.count; i++) {
        const struct member *member = structure->users.items[i];
        const bool took_backup = member == backup->end->member;
        const size_t holes_before = finding->missing.len;

        if (member->listing_damaged)
            finding_note(finding, VERDICT_UNKNOWN, "error=damaged listing of %.*s",
                         SPAN_ARG(member->name));
        if (!member->name.len) {
            finding_note(finding, VERDICT_UNKNOWN, "the input does not say whose log is needed");
            continue;
        }
        if (member->listed.count == 0) {
            finding_note(finding, VERDICT_UNKNOWN,
                         "no listing is known to be of %.*s: give -l %.*s=FILE",
                         SPAN_ARG(member->name), SPAN_ARG(member->name));
            continue;
        }
        if (took_backup)
            judge_own_log(backup, finding);
        else
            judge_by_time(member, window, finding);
        judge_reach(member, took_backup, finding);
        if (member->has_stopped_log && finding->missing.len > holes_before)
            finding_note(finding, VERDICT_MISSING,
                         "a STOPPED or NEW data set of %.*s is not counted",
                         SPAN_ARG(member->name));
    }
}
