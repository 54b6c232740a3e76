#include "recovery/structures.h"

#include <inttypes.h>

#include "recovery/coverage.h"
#include "recovery/outage.h"

#define BACKED_UP (KIND(BACKUP_COMPLETED) | KIND(BACKUP_DISPLAYED))

static void judge_age(const struct backup *backup, const struct criteria *criteria,
                      struct finding *finding)
{
    const struct log_time time = backup->end->time;

    if (time.dated)
        finding->last_backup = time.when;
    if (time.when == NO_MOMENT) {
        finding_note(finding, VERDICT_UNKNOWN, "the backup's message has no time");
    } else if (criteria->now.when == NO_MOMENT || time.dated != criteria->now.dated) {
        finding_note(finding, VERDICT_UNKNOWN, "the backup has no date: include the log's banner");
    } else if (time.when > criteria->now.when) {
        finding_note(finding, VERDICT_UNKNOWN, "the backup is later than now: check -t");
    } else {
        finding->age = criteria->now.when - time.when;
        if (finding->age > criteria->max_age)
            finding_note(finding, VERDICT_STALE, "older than %" PRId64 " seconds",
                         criteria->max_age / SECOND);
        else if (criteria->now_is_behind)
            finding_note(finding, VERDICT_UNKNOWN, "the log's clock is ahead of this one: give -t");
        if (!time.dated)
            finding_note(finding, VERDICT_OK,
                         "the log has no date, so the age is by its clock alone");
    }
}

static void measure(const struct backup *backup, struct finding *finding)
{
    const uint64_t latest = backup->end->member->latest_rba;

    if (backup->first == NO_ADDRESS) {
        finding_note(finding, VERDICT_OK, "the backup's starting RBA is not in the input");
        return;
    }
    buf_printf(&finding->from, "%016" PRIX64, backup->first);
    finding->has_bytes = true;
    finding->bytes = latest - backup->first;
    if (latest == backup->last || latest == backup->first)
        finding_note(finding, VERDICT_OK, "no RBA seen since the backup");
}

static void judge_warnings(const event_list *events, struct finding *finding)
{
    const struct cf_event *overdue = standing_event(events, KIND(BACKUP_OVERDUE), BACKED_UP);
    const struct cf_event *failed = standing_event(events, KIND(BACKUP_FAILED), BACKED_UP);
    const struct cf_event *doubt =
        standing_event(events, KIND(DOUBT), KIND(BACKUP_COMPLETED) | KIND(HEALTHY));

    if (overdue)
        note_event(finding, VERDICT_STALE, "a backup is due", overdue);
    if (failed)
        note_event(finding, VERDICT_OK, "the last attempt at a backup failed", failed);
    else if (standing_event(events, KIND(BACKUP_STARTED), BACKED_UP))
        finding_note(finding, VERDICT_OK, "a backup has started and not completed");
    if (doubt)
        note_event(finding, VERDICT_UNKNOWN, "its state is in doubt", doubt);
}

/* Whatever a damaged message said is overtaken by a later backup. */
static void judge_damage(const event_list *events, const struct backup *backup,
                         struct finding *finding)
{
    for (size_t i = events->count; i-- > 0;) {
        const struct cf_event *event = events->items[i];

        if (event->kind == EVENT_DAMAGED &&
            (!surely_after(backup->end, event) || backup->end->kind == EVENT_BACKUP_DISPLAYED)) {
            finding_note(finding, VERDICT_UNKNOWN, "error=damaged message at line %" PRIu64,
                         event->place.line);
            return;
        }
    }
}

/* What MQ itself has said of a member's log since the backup. */
static void judge_log_errors(const struct member *member, const struct backup *backup,
                             struct finding *finding)
{
    const struct cf_event *lacks = latest_event(&member->events, KIND(LOG_LACKS));
    const struct cf_event *unreadable = latest_event(&member->events, KIND(LOG_UNREADABLE));
    const bool by_rba = backup->first != NO_ADDRESS && member == backup->end->member;

    if (lacks && lacks->first != NO_ADDRESS && !surely_after(backup->end, lacks)) {
        if (by_rba && lacks->first >= backup->first)
            buf_printf(finding_hole(finding), "%016" PRIX64, lacks->first);
        finding_note(finding, by_rba ? VERDICT_OK : VERDICT_UNKNOWN,
                     "%.*s could not find RBA %016" PRIX64 " (%s)", SPAN_ARG(member->name),
                     lacks->first, lacks->id);
    }
    if (unreadable && !surely_after(backup->end, unreadable))
        finding_note(finding, VERDICT_UNKNOWN, "the log or BSDS of %.*s could not be read (%s)",
                     SPAN_ARG(member->name), unreadable->id);
}

static void judge_logs(const struct structure *structure, const struct backup *backup,
                       const struct criteria *criteria, struct finding *finding)
{
    struct buf names = {0};

    for (size_t i = 0; i < structure->users.count; i++) {
        if (structure->users.items[i]->name.len) {
            buf_separate(&names, ",");
            buf_add(&names, structure->users.items[i]->name);
        }
    }
    if (names.len)
        finding_note(finding, VERDICT_OK, "logs of %s", buf_string(&names));
    buf_free(&names);
    for (size_t i = 0; i < structure->users.count; i++)
        judge_log_errors(structure->users.items[i], backup, finding);
    if (!criteria->has_inventory)
        finding_note(finding, VERDICT_OK, "judged on the backup alone (no -l)");
    else if (backup->end)
        coverage_judge(structure, backup, criteria->zone, finding);
}

/* The member that took the backup, or else the first to speak of the structure. */
static struct span qmgr_of(const struct structure *structure, const struct backup *backup)
{
    if (backup->end)
        return backup->end->member->name;
    return structure->events.count ? structure->events.items[0]->member->name : NO_SPAN;
}

static void judge(const struct sharing_group *group, const struct structure *structure,
                  const struct criteria *criteria, struct finding *finding)
{
    const struct backup backup = last_backup(structure);

    finding->qmgr = qmgr_of(structure, &backup);
    finding->object = structure->name;
    if (backup.end) {
        judge_age(&backup, criteria, finding);
        measure(&backup, finding);
    } else {
        finding_note(finding, VERDICT_NO_BACKUP, "no completed backup seen");
    }
    judge_warnings(&structure->events, finding);
    judge_damage(&structure->events, &backup, finding);
    judge_damage(&group->nameless_damage, &backup, finding);
    judge_logs(structure, &backup, criteria, finding);
    if (structure->group.len)
        finding_note(finding, VERDICT_OK, "group %.*s", SPAN_ARG(structure->group));
    if (structure->later_events)
        finding_note(finding, VERDICT_OK, "messages after -t are left out");
    if (group->overflowed)
        finding_note(finding, VERDICT_UNKNOWN, "not all of the input was read");
}

void structures_judge(const struct sharing_group *group, const struct criteria *criteria,
                      finding_list *findings)
{
    struct outages outages;

    outages_start(&outages, group);
    MAP_EACH (structure, &group->structures, const struct structure) {
        struct finding *finding = finding_add(findings, "cfstruct");

        outage_judge(&outages, structure, finding);
        judge(group, structure, criteria, finding);
    }
    outages_finish(&outages, findings);
}
