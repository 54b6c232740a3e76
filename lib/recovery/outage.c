/*
 * Whether a CF structure has failed, and how far its recovery has come. The progress messages name
 * no structure, so they are matched to one by the member that issues them.
 */
#include "recovery/structures.h"

#define READING (KIND(READ_STARTED) | KIND(READ_PROGRESS) | KIND(READ_COMPLETED))
#define RECOVERY_ENDS (KIND(RECOVERED) | KIND(RECOVERY_FAILED))

bool deny_by_event(struct finding *finding, enum recovery_status status, const char *what,
                   const struct cf_event *event)
{
    const char *before_detail = span_starts(span_of(event->id), SPAN("CSQ")) ? ", reason " : " ";

    return finding_deny(finding, status, "%s (%s%s%.*s)", what, event->id,
                        event->detail.len ? before_detail : "", SPAN_ARG(event->detail));
}

/* The log is read backwards, from the newer LRSN to the older. `since` ended the last recovery. */
static void note_progress(struct finding *finding, const struct member *member,
                          const struct cf_event *since)
{
    const struct cf_event *start = latest_event(&member->events, KIND(READ_STARTED));
    const struct cf_event *progress =
        latest_event(&member->events, KIND(READ_PROGRESS) | KIND(READ_COMPLETED));
    const uint64_t oldest = !start ? 0 : start->first < start->last ? start->first : start->last;
    const uint64_t newest = start ? start->first + start->last - oldest : 0;

    if (!progress || surely_after(start, progress) || surely_after(since, progress)) {
        finding_note(finding, "no progress reported yet");
    } else if (progress->kind == EVENT_READ_COMPLETED) {
        finding_note(finding, "100 percent of the log read");
    } else if (!start || surely_after(since, start) || newest == NO_ADDRESS) {
        finding_note(finding, "progress is not known without CSQE132I");
    } else if (oldest == newest || progress->first < oldest || progress->first > newest) {
        finding_note(finding, "the progress LRSN is outside the range to read");
    } else {
        const double done = (double)(newest - progress->first),
                     still = (double)(progress->first - oldest);

        finding_note(finding, "%u percent done", (unsigned)(100 * done / (done + still)));
        if (progress->first < newest && start->time.when != NO_MOMENT &&
            start->time.dated == progress->time.dated && progress->time.when > start->time.when)
            buf_printf(&finding->note, ", about %.0f seconds left",
                       (double)(progress->time.when - start->time.when) / (double)SECOND *
                           (still / done));
    }
}

static const struct cf_event *standing_failure(const event_list *events)
{
    const struct cf_event *logged = standing_event(events, KIND(FAILED) | KIND(RECOVERY_FAILED),
                                                   WORKING | KIND(BACKUP_DISPLAYED));
    const struct cf_event *displayed = standing_event(events, KIND(FAILURE_DISPLAYED), WORKING);

    return !logged || surely_after(displayed, logged) ? displayed : logged;
}

/* The last progress of a recovery that is under way, of a structure that no message names. */
static const struct cf_event *unnamed_recovery(const struct member *member)
{
    const struct cf_event *reading = standing_event(&member->events, READING, RECOVERY_ENDS);

    return reading && !standing_event(&member->events, KIND(RECOVERING), RECOVERY_ENDS) ? reading
                                                                                        : NULL;
}

static const struct cf_event *claim_unnamed(const struct history *history,
                                            const struct cf_event *trouble)
{
    MAP_EACH (member, &history->members, struct member) {
        const struct cf_event *reading = trouble ? unnamed_recovery(member) : NULL;

        if (reading &&
            (trouble->kind == EVENT_RECOVERY_DISPLAYED || surely_after(reading, trouble))) {
            member->recovery_has_row = true;
            return reading;
        }
    }
    return NULL;
}

void outage_judge(const struct trial *trial)
{
    struct finding *finding = trial->finding;
    const event_list *events = &trial->structure->events;
    const uint32_t ends = WORKING | KIND(RECOVERY_FAILED) | KIND(BACKUP_DISPLAYED);
    const struct cf_event *failure = standing_failure(events);
    const struct cf_event *logged =
        standing_event(events, KIND(RECOVERING), ends | KIND(RECOVERY_REFUSED));
    const struct cf_event *displayed = standing_event(events, KIND(RECOVERY_DISPLAYED), ends);

    /* Other members go on reporting the failure while one of them recovers the structure. */
    if (surely_after(failure, logged) &&
        !surely_after(latest_event(&logged->member->events, READING), failure))
        logged = NULL;
    if (surely_after(failure, displayed))
        displayed = NULL;
    const struct cf_event *recovery =
        logged ? logged : claim_unnamed(trial->history, displayed ? displayed : failure);

    if (recovery) {
        finding_deny(finding, RECOVERY_RECOVERING, "%s on %.*s",
                     logged ? "recovering" : "taken to be the unnamed structure recovering",
                     SPAN_ARG(recovery->member->name));
        note_progress(finding, recovery->member, latest_event(events, RECOVERY_ENDS));
    } else if (displayed) {
        deny_by_event(finding, RECOVERY_RECOVERING, "recovering", displayed);
    } else if (failure) {
        deny_by_event(finding, RECOVERY_FAILED,
                      failure->kind == EVENT_RECOVERY_FAILED ? "recovery failed" : "needs recovery",
                      failure);
    }
}

void outages_finish(const struct history *history, finding_list *findings)
{
    MAP_EACH (member, &history->members, const struct member) {
        if (member->recovery_has_row || !unnamed_recovery(member))
            continue;
        struct finding *finding = finding_add(findings, member->name, "cfstruct");

        finding_deny(finding, RECOVERY_RECOVERING, "no message names the structure");
        note_progress(finding, member, latest_event(&member->events, RECOVERY_ENDS));
    }
}
