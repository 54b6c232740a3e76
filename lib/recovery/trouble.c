/* What has gone wrong with a structure, or with a log that it needs, since its backup. */
#include "recovery/structures.h"

/* Each kind of bad news stands until one of its cures surely follows. Failures are in outage.c. */
static const struct {
    uint32_t kinds, cures;
    enum recovery_status status;
    const char *what;
} bad_news[] = {
    {KIND(BACKUP_OVERDUE), BACKED_UP, RECOVERY_STALE, "a backup is due"},
    {KIND(BACKUP_FAILED), BACKED_UP, RECOVERY_UNKNOWN, "the last attempt at a backup failed"},
    {KIND(DOUBT) | KIND(RECOVERY_REFUSED), WORKING, RECOVERY_UNKNOWN, "its state is in doubt"},
    {KIND(RECOVER_NO) | KIND(RECOVER_NO_ORDERED), KIND(RECOVER_YES) | BACKED_UP, RECOVERY_UNKNOWN,
     "it may be RECOVER(NO) now: add DISPLAY CFSTRUCT"},
    {KIND(ERROR), BACKED_UP | KIND(RECOVERED), RECOVERY_UNKNOWN,
     "an error stands until the next backup"},
};

/* Whatever a damaged message said is overtaken by a later backup. */
static bool is_undamaged(const event_list *events, const struct trial *trial)
{
    const struct cf_event *end = trial->backup.end;

    EVENT_EACH (event, events)
        if (event->kind == EVENT_DAMAGED &&
            (!surely_after(end, event) || end->kind == EVENT_BACKUP_DISPLAYED))
            return finding_doubt(trial->finding, "error=damaged message at line %" PRIu64,
                                 event->place.line);
    return true;
}

/* Whether the log was further on before this event than the event says that it is. */
static bool goes_back(const struct cf_event *event, const struct backup *backup)
{
    EVENT_EACH (earlier, &event->member->events)
        if (event_is(earlier, GIVES_RBA) && earlier->last != NO_ADDRESS &&
            earlier->last > event->last && surely_after(event, earlier))
            return surely_after(event, backup->end);
    return false;
}

/* What MQ itself has said of a member's log since the backup. */
static bool log_is_untroubled(const struct member *member, const struct trial *trial)
{
    const struct backup *backup = &trial->backup;
    const struct cf_event *position = latest_event(&member->events, KIND(LOG_AT)), *error = NULL;
    struct finding *finding = trial->finding;

    EVENT_EACH (event, &member->events) {
        if (event->structure.len ||
            (surely_after(backup->end, event) && event->time.when <= backup->started.when))
            continue;
        if ((event->kind == EVENT_LOG_STARTED || event == position) && goes_back(event, backup))
            return finding_deny(
                finding,
                event != position && member == backup->end->member ? RECOVERY_MISSING
                                                                   : RECOVERY_UNKNOWN,
                "the log of %.*s went back to RBA %016" PRIX64 " after the backup (%s)",
                SPAN_ARG(member->name), event->last, event->id);
        if (event->kind == EVENT_LOG_LACKS && event->first != NO_ADDRESS) {
            if (backup->end && member == backup->end->member && event->first >= backup->first)
                buf_printf(finding_hole(finding), "%016" PRIX64, event->first);
            return finding_doubt(finding, "%.*s could not find RBA %016" PRIX64 " (%s)",
                                 SPAN_ARG(member->name), event->first, event->id);
        }
        error = event->kind == EVENT_ERROR ? event : error;
    }
    return !error ||
           finding_doubt(finding, "an error of %.*s or its log stands until the next backup (%s)",
                         SPAN_ARG(member->name), error->id);
}

/*
 * Two groups may each have a structure of this name. So the backup does not answer for the old
 * backups or the troubles of a member that is not shown to be in its group.
 */
bool is_of_one_group(const struct trial *trial)
{
    const uint32_t troubles = KIND(FAILED) | KIND(FAILURE_DISPLAYED) | KIND(RECOVERY_FAILED) |
                              KIND(ERROR) | KIND(BACKUP_FAILED) | KIND(BACKUP_OVERDUE);
    const struct member *taker = trial->backup.end->member, *stranger = NULL;
    event_list theirs = {0};

    MAP_EACH (member, &trial->history->members, const struct member) {
        theirs.count = 0;
        EVENT_EACH (event, &trial->structure->events)
            if (event->member->party == member && member != taker->party && member->name.len)
                *ARRAY_PUSH(theirs) = event;
        const struct cf_event *backup = latest_event(&theirs, BACKED_UP);

        if (standing_event(&theirs, troubles, WORKING | KIND(BACKUP_DISPLAYED)) ||
            (backup && backup->time.when < trial->criteria->now - trial->criteria->max_age))
            stranger = member;
    }
    free(theirs.items);
    return !stranger || finding_doubt(trial->finding,
                                      "%.*s and %.*s are not shown to be in one group: add their "
                                      "CSQE005I, or judge them apart",
                                      SPAN_ARG(taker->name), SPAN_ARG(stranger->name));
}

bool nothing_bad_stands(const struct trial *trial)
{
    const struct structure *structure = trial->structure;
    const event_list *events = &structure->events;
    bool sound = true;

    for (size_t i = 0; i < COUNT_OF(bad_news); i++) {
        const struct cf_event *event = standing_event(events, bad_news[i].kinds, bad_news[i].cures);

        if (event)
            sound = deny_by_event(trial->finding, bad_news[i].status, bad_news[i].what, event);
    }
    if (standing_event(events, KIND(BACKUP_STARTED), BACKED_UP | KIND(BACKUP_FAILED)))
        finding_note(trial->finding, "a backup has started and not completed");
    sound &= is_undamaged(events, trial);
    sound &= is_undamaged(&trial->history->unaddressed, trial);
    for (size_t i = 0, named = 0; i < structure->users.count; i++) {
        const struct span name = structure->users.items[i]->name;

        if (name.len && named++)
            buf_printf(&trial->finding->note, ",%.*s", SPAN_ARG(name));
        else if (name.len)
            finding_note(trial->finding, "logs of %.*s", SPAN_ARG(name));
    }
    MAP_EACH (member, &trial->history->members, const struct member)
        if (may_be_in_group(structure, member))
            sound &= log_is_untroubled(member, trial);
    return sound;
}
