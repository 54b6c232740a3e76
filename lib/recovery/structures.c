#include "recovery/structures.h"

#include <inttypes.h>

static bool backup_is_recent(const struct trial *trial)
{
    const struct criteria *criteria = trial->criteria;
    const struct log_time time = trial->backup.end->time;
    struct finding *finding = trial->finding;

    finding->last_backup = time.dated ? time.when : NO_MOMENT;
    if (time.when == NO_MOMENT)
        return finding_doubt(finding, "the backup's message has no time");
    if (criteria->now.when == NO_MOMENT || time.dated != criteria->now.dated)
        return finding_doubt(finding, "the backup has no date: include the log's banner");
    if (time.when > criteria->now.when)
        return finding_doubt(finding, "the backup is later than now: check -t");
    const int64_t age = criteria->now.when - time.when;

    if (age <= criteria->max_age && (time.may_be_earlier || (!time.dated && age > 0)))
        return finding_doubt(finding, "date banners may be missing, or the clock went back");
    if (age <= criteria->max_age && criteria->doubt)
        return finding_doubt(finding, "%s", criteria->doubt);
    finding->age = age;
    if (age > criteria->max_age)
        finding_deny(finding, VERDICT_STALE, "older than %" PRId64 " seconds",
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

static void judge(const struct trial *trial)
{
    const struct structure *structure = trial->structure;
    const struct cf_event *end = trial->backup.end;
    struct finding *finding = trial->finding;
    struct proofs proofs = {0};

    finding->object = structure->name;
    outage_judge(trial);
    if (end) {
        finding->qmgr = end->member->name;
        proofs.time_is_known = backup_is_recent(trial);
        measure(&trial->backup, finding);
    } else {
        finding->qmgr =
            structure->events.count ? structure->events.items[0]->member->name : NO_SPAN;
        finding_deny(finding, VERDICT_NO_BACKUP, "no completed backup seen");
    }
    proofs.nothing_bad_came_later = nothing_bad_stands(trial);
    proofs.evidence_is_own =
        proofs.time_is_known && finding->verdict == VERDICT_UNKNOWN && is_of_one_group(trial);
    proofs.range_is_covered = end && (!trial->criteria->has_inventory || logs_are_listed(trial));
    if (!trial->criteria->has_inventory)
        finding_note(finding, "judged on the backup alone (no -l)");
    if (structure->group.len)
        finding_note(finding, "group %.*s", SPAN_ARG(structure->group));
    if (structure->later_events)
        finding_note(finding, "messages after -t are left out");
    finding_conclude(finding, proofs);
}

void structures_judge(const struct sharing_group *group, const struct criteria *criteria,
                      finding_list *findings)
{
    MAP_EACH (structure, &group->structures, const struct structure)
        judge(&(struct trial){group, structure, criteria, last_backup(group, structure),
                              finding_add(findings, "cfstruct")});
    outages_finish(group, findings);
}
