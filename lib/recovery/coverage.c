/*
 * Whether the listings hold all the log that a recovery would read. From the backup on, the member
 * that took it is judged by RBA. All else is judged by time.
 */
#include "base/zone.h"
#include "recovery/structures.h"

/* Covers leap seconds, and the time that a message takes to be logged. */
#define SLACK MINUTE
#define ZONE_STEP (15 * MINUTE)

/* How far the job logs' clock can be ahead of the listings'. */
struct zone {
    int64_t least, most;
};

#define ANY_ZONE ((struct zone){-12 * HOUR, 14 * HOUR})

/* One member's part in a recovery. */
struct share {
    const struct member *member;
    const struct backup *backup;
    bool took_backup;
    uint64_t from; /* the log from this RBA on is needed whatever its time; or NO_ADDRESS */
    /* When, on the listings' clock, the log that is needed starts. */
    moment earliest, latest;
    moment if_same_clock; /* NO_MOMENT if the clocks cannot be the same */
};

static const struct data_set *data_set_holding(const struct member *member, uint64_t rba)
{
    for (size_t i = member->listed.count; i-- > 0;)
        if (member->listed.items[i].first <= rba && rba <= member->listed.items[i].last)
            return &member->listed.items[i];
    return NULL;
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
    struct zone zone = ANY_ZONE;

    for (size_t i = 0; i < structure->users.count; i++)
        EVENT_EACH (event, &structure->users.items[i]->events)
            if (event_is(event, GIVES_RBA) && event->time.dated && event->time.when > when - DAY &&
                event->time.when < when + DAY)
                narrow(&zone, event);
    return zone.least <= zone.most ? zone : ANY_ZONE;
}

static void find_start(struct share *share, const struct trial *trial)
{
    const struct backup *backup = &trial->backup;

    if (!backup->started.dated) {
        const struct data_set *holder = data_set_holding(backup->end->member, backup->first);

        if (holder && holder->start != NO_MOMENT)
            share->earliest = holder->start - backup->excluded;
        return;
    }
    const moment start = backup->started.when - backup->excluded;
    const int64_t given = zone_ahead_of_local(start);
    const struct zone zone = trial->criteria->has_zone ? (struct zone){given, given}
                                                       : zone_near(trial->structure, start);

    share->earliest = start - zone.most;
    share->latest = start - zone.least;
    share->if_same_clock = zone.least <= 0 && zone.most >= 0 ? start : NO_MOMENT;
}

/* The log before `after` is not listed, back to `first`, which is 0 if it is not known. */
static bool gap_is_too_old_to_matter(const struct share *share, uint64_t first,
                                     const struct data_set *after, struct finding *finding)
{
    const struct span name = share->member->name;

    if (after->first > share->from) {
        buf_printf(finding_hole(finding), "%016" PRIX64 "-%016" PRIX64,
                   first > share->from ? first : share->from, after->first - 1);
        return false;
    }
    if (after->start == NO_MOMENT || share->earliest == NO_MOMENT)
        return finding_doubt(finding, "no time shows whether the log of %.*s goes back far enough",
                             SPAN_ARG(name));
    if (after->start <= share->earliest)
        return true;
    if (share->took_backup && after->start - share->backup->excluded - SLACK > share->latest)
        return finding_doubt(finding, "the listing's times do not fit the backup's: check -z");
    if (after->start <= share->latest) {
        if (share->took_backup && after->start <= share->if_same_clock) {
            finding_note(finding, "the log before the backup is judged as with -z +0");
            return true;
        }
        if (share->if_same_clock == NO_MOMENT || after->start <= share->if_same_clock)
            return finding_doubt(
                finding,
                "the time zone decides whether the log of %.*s goes back far enough: give -z",
                SPAN_ARG(name));
        finding_note(finding, "the log of %.*s falls short if the job log's clock is UTC: give -z",
                     SPAN_ARG(name));
    }
    struct buf *hole = finding_hole(finding);

    if (!share->took_backup)
        buf_printf(hole, "%.*s:", SPAN_ARG(name));
    if (first)
        buf_printf(hole, "%016" PRIX64, first);
    else
        buf_add_char(hole, '?');
    buf_printf(hole, "-%016" PRIX64, after->first - 1);
    return false;
}

/* Without its active logs, only a later RBA can show that a listing reaches the present. */
static bool reaches_present(const struct share *share, uint64_t reach, struct finding *finding)
{
    const struct member *member = share->member;
    const struct log_map *map = member->newest_map;
    const bool is_seen_since =
        surely_after(latest_event(&member->events, GIVES_RBA), share->backup->end);

    if (member->latest_rba > reach && member->latest_rba - reach > 1)
        return finding_doubt(finding,
                             "the listing of %.*s ends at %016" PRIX64
                             ", before its log does: print it again",
                             SPAN_ARG(member->name), reach);
    if (!map)
        return share->took_backup || is_seen_since ||
               finding_doubt(finding, "the listing of %.*s has no active logs",
                             SPAN_ARG(member->name));
    if (share->took_backup
            ? map->highest_written && map->highest_written < share->from
            : map->written_at != NO_MOMENT && map->written_at < share->earliest && !is_seen_since)
        return finding_doubt(finding,
                             "the listing of %.*s may be older than the backup: print it again",
                             SPAN_ARG(member->name));
    return true;
}

static bool is_listed_whole(const struct share *share, struct finding *finding)
{
    const struct member *member = share->member;
    const struct data_set *listed = member->listed.items;
    bool whole = true;
    size_t from = 0;

    if (!member->name.len)
        return finding_doubt(finding, "the input does not say whose log is needed");
    if (member->listed.count == 0)
        return finding_doubt(finding, "no listing is known to be of %.*s: give -l %.*s=FILE",
                             SPAN_ARG(member->name), SPAN_ARG(member->name));
    for (size_t i = 0; i < member->listed.count && listed[i].first <= share->from; i++)
        if (listed[i].start != NO_MOMENT && listed[i].start <= share->earliest)
            from = i;
    if (from == 0 && listed[0].first > 0)
        whole = gap_is_too_old_to_matter(share, 0, listed, finding);
    uint64_t reach = listed[0].last;

    for (size_t i = 1; i < member->listed.count; i++) {
        if (i > from && listed[i].first > reach && listed[i].first - reach > 1)
            whole &= gap_is_too_old_to_matter(share, reach + 1, &listed[i], finding);
        reach = listed[i].last > reach ? listed[i].last : reach;
    }
    if (share->took_backup && share->backup->first == NO_ADDRESS)
        whole = finding_doubt(finding, "the listing cannot be checked without that RBA");
    return reaches_present(share, reach, finding) && whole;
}

static bool is_covered(const struct trial *trial, const struct member *member,
                       struct finding *finding)
{
    const struct backup *backup = &trial->backup;
    const bool took_backup = member == backup->end->member;
    const uint64_t from = backup->first != NO_ADDRESS ? backup->first : backup->last;
    struct share share = {member,    backup,    took_backup, took_backup ? from : NO_ADDRESS,
                          NO_MOMENT, INT64_MAX, NO_MOMENT};
    const size_t holes_before = finding->missing.len;

    find_start(&share, trial);
    if (member->listing_damaged)
        finding_note(finding, "error=damaged listing of %.*s", SPAN_ARG(member->name));
    const bool whole = is_listed_whole(&share, finding) &&
                       file_is_recent(member->oldest_list, trial->criteria, finding);

    if (member->has_stopped_log && finding->missing.len > holes_before)
        finding_note(finding, "a STOPPED or NEW data set of %.*s is not counted",
                     SPAN_ARG(member->name));
    return whole && !member->listing_damaged;
}

/* A recovery reads the log of every member of the group, unless a display says whose it reads. */
bool logs_are_listed(const struct trial *trial)
{
    const struct structure *structure = trial->structure;
    bool listed = true;

    for (size_t i = 0; i < structure->users.count; i++)
        listed &= is_covered(trial, structure->users.items[i], trial->finding);
    MAP_EACH (member, &trial->history->members, const struct member) {
        struct finding aside = {0}; /* a hole in a log that may not be needed is only a doubt */

        if (listed && member->name.len && !trial->backup.names_its_logs &&
            may_be_in_group(structure, member) && !structure_is_used_by(structure, member) &&
            !is_covered(trial, member, &aside))
            listed = finding_doubt(trial->finding,
                                   "the log of %.*s may be needed too: give its whole listing, or "
                                   "add DISPLAY CFSTATUS(*) TYPE(BACKUP)",
                                   SPAN_ARG(member->name));
        buf_free(&aside.note);
        buf_free(&aside.missing);
    }
    if (listed && trial->history->has_stray_map)
        finding_note(trial->finding, "a listing of no known member is not used");
    return listed;
}
