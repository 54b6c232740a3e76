#include "recovery/structures.h"

#include "base/zone.h"

static bool backup_is_recent(const struct trial *trial)
{
    const struct criteria *criteria = trial->criteria;
    const struct log_time time = trial->backup.end->time;
    struct finding *finding = trial->finding;

    finding->last_backup = time.dated ? time.when : NO_MOMENT;
    if (time.when == NO_MOMENT)
        return finding_doubt(finding, "the backup's message has no time");
    if (criteria->now == NO_MOMENT || time.dated == criteria->now_is_undated)
        return finding_doubt(finding, "the backup has no date: include the log's banner");
    /* The clock may have been changed for summer time in between. */
    const int64_t age = criteria->now - time.when -
                        (zone_ahead_of_local(criteria->now) - zone_ahead_of_local(time.when));

    if (age < 0)
        return finding_doubt(finding, "the backup is later than now: check -t");
    if (age <= criteria->max_age && (time.may_be_earlier || (!time.dated && age > 0)))
        return finding_doubt(finding, "date banners may be missing, or the clock went back");
    if (age <= criteria->max_age && criteria->doubt)
        return finding_doubt(finding, "%s", criteria->doubt);
    finding->age = age;
    if (age > criteria->max_age)
        finding_deny(finding, RECOVERY_STALE, "older than %" PRId64 " seconds",
                     criteria->max_age / SECOND);
    if (!time.dated)
        finding_note(finding, "the log has no date, so the age is by its clock alone");
    return age <= criteria->max_age;
}

static void measure(const struct backup *backup, struct finding *finding)
{
    const uint64_t latest = backup->end->member->latest_rba;

    if (backup->first == NO_ADDRESS) {
        finding_note(finding, "the backup's starting RBA is not in the input");
        return;
    }
    buf_printf(&finding->from, "%016" PRIX64, backup->first);
    buf_add_u64(&finding->bytes, latest - backup->first);
    if (latest == backup->last || latest == backup->first)
        finding_note(finding, "no RBA seen since the backup");
}

/* The last display of its definition, if that says RECOVER(NO) and surely still holds. */
static const struct cf_event *shown_recover_no(const event_list *events)
{
    const uint32_t recoverable = KIND(RECOVER_YES) | KIND(BACKUP_COMPLETED);

    return standing_event(events, recoverable, KIND(RECOVER_NO))
               ? NULL
               : standing_event(events, KIND(RECOVER_NO), KIND(BACKUP_DISPLAYED));
}

static void judge_backup(const struct trial *trial)
{
    const struct criteria *criteria = trial->criteria;
    struct finding *finding = trial->finding;
    const bool is_recent = backup_is_recent(trial);

    measure(&trial->backup, finding);
    const bool is_sound = nothing_bad_stands(trial);
    const bool is_own = is_recent && finding->status == RECOVERY_UNKNOWN && is_of_one_group(trial);
    const bool is_there = criteria->has_inventory ? logs_are_listed(trial) : criteria->backups_only;

    if (!criteria->has_inventory)
        finding_note(finding,
                     is_there ? "judged on the backup alone (-b)"
                              : "the log is not checked: give -l, or -b to ask only about backups");
    finding_conclude(finding, is_recent && is_sound && is_own && is_there);
}

static void judge(const struct trial *trial)
{
    const struct structure *structure = trial->structure;
    const struct cf_event *end = trial->backup.end,
                          *definition = shown_recover_no(&structure->events);
    struct finding *finding = trial->finding;

    finding->object = structure->name;
    if (structure->events.count)
        finding->qmgr = (end ? end : structure->events.items[0])->member->name;
    outage_judge(trial);
    if (definition) {
        finding->status =
            finding->status == RECOVERY_UNKNOWN ? RECOVERY_RECOVER_NO : finding->status;
        finding_note(finding, "defined with RECOVER(NO)%s",
                     end ? ", so its backup is of no use" : "");
        if (!definition->time.dated)
            file_is_recent((struct origin){definition->place.file, definition->saved, NO_SPAN},
                           trial->criteria, finding);
    } else if (end) {
        judge_backup(trial);
    } else {
        finding_deny(finding, RECOVERY_NO_BACKUP, "no completed backup seen");
        nothing_bad_stands(trial);
    }
    if (structure->group.len)
        finding_note(finding, "group %.*s", SPAN_ARG(structure->group));
    if (trial->history->later_events)
        finding_note(finding, "messages after -t are left out");
}

void structures_judge(const struct history *history, const struct criteria *criteria,
                      finding_list *findings)
{
    MAP_EACH (structure, &history->structures, const struct structure)
        judge(&(struct trial){history, structure, criteria, last_backup(history, structure),
                              finding_add(findings, NO_SPAN, "cfstruct")});
    outages_finish(history, findings);
}
