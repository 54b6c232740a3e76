#include "recovery/outage.h"

#define READING (KIND(READ_STARTED) | KIND(READ_PROGRESS) | KIND(READ_COMPLETED))
#define RECOVERY_ENDS (KIND(RECOVERED) | KIND(RECOVERY_FAILED))

/* Only a structure that works can be backed up. */
#define WORKING (KIND(RECOVERED) | KIND(HEALTHY) | KIND(BACKUP_COMPLETED))

void note_event(struct finding *finding, enum recovery_status verdict, const char *what,
                const struct cf_event *event)
{
    const bool is_message = event->id[0] && event->id[3] != 'M';

    finding_note(finding, verdict, "%s (%s%s%.*s)", what, is_message ? event->id : "CFSTATUS",
                 !event->detail.len ? ""
                 : is_message       ? ", reason "
                                    : " ",
                 SPAN_ARG(event->detail));
}

void outages_start(struct outages *outages, const struct sharing_group *group)
{
    *outages = (struct outages){0};
    MAP_EACH (member, &group->members, const struct member) {
        const struct cf_event *reading = standing_event(&member->events, READING, RECOVERY_ENDS);

        if (reading && !standing_event(&member->events, KIND(RECOVERING), RECOVERY_ENDS))
            ARRAY_PUSH(outages->unnamed)->latest = reading;
    }
}

static void note_time_left(struct finding *finding, const struct cf_event *start,
                           const struct cf_event *progress, double still_to_done)
{
    if (start->time.when == NO_MOMENT || progress->time.when == NO_MOMENT ||
        start->time.dated != progress->time.dated || progress->time.when <= start->time.when)
        return;
    const double elapsed = (double)(progress->time.when - start->time.when) / (double)SECOND;

    buf_printf(&finding->note, ", about %.0f seconds left", elapsed * still_to_done);
}

/* The log is read backwards, from the newer LRSN to the older. `since` ended the last recovery. */
static void note_progress(struct finding *finding, const struct member *member,
                          const struct cf_event *since)
{
    const struct cf_event *start = latest_event(&member->events, KIND(READ_STARTED));
    const struct cf_event *progress =
        latest_event(&member->events, KIND(READ_PROGRESS) | KIND(READ_COMPLETED));

    if (!progress || surely_after(start, progress) || surely_after(since, progress)) {
        finding_note(finding, VERDICT_RECOVERING, "no progress reported yet");
        return;
    }
    if (progress->kind == EVENT_READ_COMPLETED) {
        finding_note(finding, VERDICT_RECOVERING, "100 percent of the log read");
        return;
    }
    if (!start || surely_after(since, start) || start->last == NO_ADDRESS) {
        finding_note(finding, VERDICT_RECOVERING, "progress is not known without CSQE132I");
        return;
    }
    const uint64_t oldest = start->first < start->last ? start->first : start->last;
    const uint64_t newest = start->first < start->last ? start->last : start->first;

    if (oldest == newest || progress->first < oldest || progress->first > newest) {
        finding_note(finding, VERDICT_RECOVERING, "the progress LRSN is outside the range to read");
        return;
    }
    const double done = (double)(newest - progress->first),
                 still = (double)(progress->first - oldest);

    finding_note(finding, VERDICT_RECOVERING, "%u percent done",
                 (unsigned)(100 * done / (done + still)));
    if (progress->first < newest)
        note_time_left(finding, start, progress, still / done);
}

static const struct cf_event *standing_failure(const event_list *events)
{
    const struct cf_event *logged = standing_event(events, KIND(FAILED) | KIND(RECOVERY_FAILED),
                                                   WORKING | KIND(BACKUP_DISPLAYED));
    const struct cf_event *displayed = standing_event(events, KIND(FAILURE_DISPLAYED), WORKING);

    return !logged || surely_after(displayed, logged) ? displayed : logged;
}

/* Other members go on reporting the failure while one of them recovers the structure. */
static bool outlasts(const struct cf_event *recovery, const struct cf_event *failure)
{
    return !surely_after(failure, recovery) ||
           surely_after(latest_event(&recovery->member->events, READING), failure);
}

static const struct cf_event *claim_unnamed(struct outages *outages, const struct cf_event *trouble)
{
    for (size_t i = 0; trouble && i < outages->unnamed.count; i++) {
        struct unnamed_recovery *unnamed = &outages->unnamed.items[i];

        if (trouble->kind == EVENT_RECOVERY_DISPLAYED || surely_after(unnamed->latest, trouble)) {
            unnamed->placed = true;
            return unnamed->latest;
        }
    }
    return NULL;
}

void outage_judge(struct outages *outages, const struct structure *structure,
                  struct finding *finding)
{
    const event_list *events = &structure->events;
    const uint32_t ends = WORKING | KIND(RECOVERY_FAILED) | KIND(BACKUP_DISPLAYED);
    const struct cf_event *failure = standing_failure(events);
    const struct cf_event *logged = standing_event(events, KIND(RECOVERING), ends);
    const struct cf_event *displayed = standing_event(events, KIND(RECOVERY_DISPLAYED), ends);

    if (logged && !outlasts(logged, failure))
        logged = NULL;
    if (surely_after(failure, displayed))
        displayed = NULL;
    const struct cf_event *unnamed =
        logged ? NULL : claim_unnamed(outages, displayed ? displayed : failure);
    const struct cf_event *recovery = logged ? logged : unnamed;

    if (recovery) {
        finding_note(finding, VERDICT_RECOVERING, "%s on %.*s",
                     logged ? "recovering" : "taken to be the unnamed structure recovering",
                     SPAN_ARG(recovery->member->name));
        note_progress(finding, recovery->member, latest_event(events, RECOVERY_ENDS));
    } else if (displayed) {
        note_event(finding, VERDICT_RECOVERING, "recovering", displayed);
    } else if (failure) {
        note_event(finding, VERDICT_FAILED,
                   failure->kind == EVENT_RECOVERY_FAILED ? "recovery failed" : "needs recovery",
                   failure);
    }
}

void outages_finish(struct outages *outages, finding_list *findings)
{
    for (size_t i = 0; i < outages->unnamed.count; i++) {
        const struct member *member = outages->unnamed.items[i].latest->member;

        if (outages->unnamed.items[i].placed)
            continue;
        struct finding *finding = finding_add(findings, "cfstruct");

        finding->qmgr = member->name;
        finding_note(finding, VERDICT_RECOVERING, "no message names the structure");
        note_progress(finding, member, latest_event(&member->events, RECOVERY_ENDS));
    }
    free(outages->unnamed.items);
}
