/*
 * Judges whether a distributed queue manager has the extents that restart and media recovery need.
 */
#include "recovery/distributed.h"

enum { NAMED_ONE_BY_ONE = 10 }; /* a hole of more extents is named by its ends */

struct subject {
    ARRAY(const struct log_fact *) errors;
    struct map cures; /* what it is about, to the latest const struct log_fact pointer */
    const struct criteria *criteria;
    const struct inventory *inventory;
    struct claimant claimant;
    const struct log_fact *latest[FACT_KINDS]; /* NULL if there is none */
    extent marks[MARK_COUNT];                  /* or NO_EXTENT */
    struct map queues; /* name to the const struct log_fact pointer of its MEDIALOG */
};

static extent older_of(extent a, extent b)
{
    return a == NO_EXTENT || is_older(b, a) ? b : a;
}

static extent number_of(const struct subject *subject, enum log_fact_kind kind)
{
    return subject->latest[kind] ? subject->latest[kind]->number : NO_EXTENT;
}

/* Whether one entry of an error log surely follows another. */
static bool is_logged_after(const struct log_fact *a, const struct log_fact *b)
{
    if (a->when != NO_MOMENT && b->when != NO_MOMENT && a->when != b->when)
        return a->when > b->when;
    return a->when == b->when && a->place.file == b->place.file && a->place.line > b->place.line;
}

/* A log only moves forward, but a queue manager that is made again starts its numbers again. */
static bool replaces(const struct log_fact *fact, const struct log_fact *known)
{
    if (fact->kind == FACT_LOGGED_RESTART || fact->kind == FACT_LOGGED_MEDIA)
        return fact->when != NO_MOMENT && known->when != NO_MOMENT && fact->when != known->when
                   ? fact->when > known->when
                   : is_older(known->number, fact->number);
    if (fact->kind > FACT_MEDIA)
        return fact->kind != FACT_QUEUE || is_older(known->number, fact->number);
    if (is_older(fact->current, known->current) || is_older(known->current, fact->current))
        return is_older(known->current, fact->current);
    return fact->place.file == known->place.file || is_older(fact->number, known->number) ||
           (fact->number == known->number && fact->when > known->when);
}

/* Of a display and an error log, one that the log has left behind is out. Else the worse stands. */
static void settle_marks(struct subject *subject)
{
    const extent logged[MARK_COUNT] = {NO_EXTENT, number_of(subject, FACT_LOGGED_RESTART),
                                       number_of(subject, FACT_LOGGED_MEDIA)};
    const extent current = number_of(subject, FACT_CURRENT);
    bool display_is_old = is_older(current, later_of(logged[FACT_RESTART], logged[FACT_MEDIA]));
    const bool log_is_old = is_older(logged[FACT_RESTART], number_of(subject, FACT_RESTART));

    for (enum log_fact_kind mark = 0; mark <= FACT_MEDIA; mark++) {
        const extent shown = number_of(subject, mark);

        subject->marks[mark] = display_is_old || log_is_old ? later_of(shown, logged[mark])
                                                            : older_of(shown, logged[mark]);
    }
    if (display_is_old || is_older(current, number_of(subject, FACT_QUEUE)))
        subject->marks[FACT_CURRENT] = NO_EXTENT;
    subject->claimant.current = subject->marks[FACT_CURRENT];
}

static void take_fact(struct subject *subject, const struct log_fact *fact)
{
    const struct log_fact **known = &subject->latest[fact->kind];

    if (!*known || replaces(fact, *known))
        *known = fact;
    if (fact->kind == FACT_QUEUE || fact->kind == FACT_CURE || fact->kind == FACT_LOGGED_RESTART) {
        known = map_obtain(fact->kind == FACT_QUEUE ? &subject->queues : &subject->cures,
                           fact->text, sizeof fact);
        if (!*known ||
            (fact->kind == FACT_QUEUE ? replaces(fact, *known) : !is_logged_after(*known, fact)))
            *known = fact;
    }
    if (fact->kind == FACT_ERROR || fact->kind == FACT_IMAGE_ERROR)
        *ARRAY_PUSH(subject->errors) = fact;
    if (fact->kind == FACT_PATH)
        subject->claimant.log_path = fact->text;
    if (fact->kind == FACT_EXTENT_SIZE && fact->amount > 8 * KIB)
        subject->claimant.extent_size = fact->amount - 8 * KIB; /* less two pages of overhead */
}

static extent after(extent number, int32_t steps)
{
    return (number + steps + EXTENT_COUNT) % EXTENT_COUNT;
}

static bool is_held(const struct holdings *held, extent number)
{
    return map_find(&held->extents, KEY_OF(number)) != NULL;
}

static bool are_all_held(const struct holdings *held, extent oldest, int32_t count,
                         struct finding *finding)
{
    for (int32_t start = 0, end; start < count; start = end + 1) {
        for (end = start; end < count && !is_held(held, after(oldest, end));)
            end++;
        if (end - start > NAMED_ONE_BY_ONE)
            buf_printf(finding_hole(finding), EXTENT_NAME "-" EXTENT_NAME, after(oldest, start),
                       after(oldest, end - 1));
        else
            for (; start < end; start++)
                buf_printf(finding_hole(finding), EXTENT_NAME, after(oldest, start));
    }
    return finding->missing.len == 0;
}

/* An error stands while its extent is needed, or else until good news of the same thing follows. */
static bool no_error_stands(const struct subject *subject, enum log_fact_kind mark, extent oldest,
                            struct finding *finding)
{
    for (size_t i = subject->errors.count; i-- > 0;) {
        const struct log_fact *error = subject->errors.items[i];
        const struct log_fact **cure = map_find(&subject->cures, error->text);

        if (error->kind == FACT_IMAGE_ERROR && mark != FACT_MEDIA)
            continue;
        if (error->number != NO_EXTENT && !is_older(error->number, oldest))
            return finding_doubt(finding, "AMQ%u reports trouble with " EXTENT_NAME, error->amq,
                                 error->number);
        if (error->number == NO_EXTENT && !(cure && is_logged_after(*cure, error)))
            return finding_doubt(finding, "AMQ%u reports trouble with %.*s", error->amq,
                                 SPAN_ARG(error->text));
    }
    return !subject->latest[FACT_DAMAGE];
}

/* MQ formats its primary extents ahead of CURRLOG, with no gap, and then writes only CURRLOG. */
static bool is_up_to_date(const struct subject *subject, const struct holdings *held,
                          struct finding *finding)
{
    const struct log_fact *display = subject->latest[FACT_CURRENT],
                          *primaries = subject->latest[FACT_PRIMARIES];
    const extent current = subject->marks[FACT_CURRENT];
    const int64_t later_by = held->current_written ? held->next_written - held->current_written : 0;

    MAP_EACH (number, &held->extents, const extent) {
        const uint64_t ahead = (uint64_t)extent_distance(current, *number);

        if (is_older(current, *number) &&
            (later_by > subject->criteria->max_age / SECOND ||
             (later_by >= 0 && ahead > USUAL_LAG + (primaries ? primaries->amount : 0)) ||
             (ahead > 1 && !is_held(held, after(*number, -1)))))
            return finding_deny(
                finding, RECOVERY_STALE,
                "the listing goes well past CURRLOG: add a new DISPLAY QMSTATUS ALL, or qm.ini");
    }
    struct origin oldest = held->oldest_list;

    if (display)
        keep_oldest(&oldest, (struct origin){display->place.file, display->when, NO_SPAN});
    return file_is_recent(oldest, subject->criteria, finding);
}

static bool extents_are_there(const struct subject *subject, enum log_fact_kind mark, extent oldest,
                              struct finding *finding)
{
    const struct log_fact *size = subject->latest[FACT_EXTENT_SIZE], *shown = subject->latest[mark];
    struct holdings held =
        inventory_extents(subject->inventory, subject->claimant, mark == FACT_RESTART);
    extent newest = oldest;

    for (size_t i = 0; i < MARK_COUNT; i++)
        newest = later_of(newest, subject->marks[i]);
    const bool reaches_current = newest == subject->marks[FACT_CURRENT];

    /* Without CURRLOG, the range can still be followed as far as any extent is seen. */
    MAP_EACH (number, &held.extents, const extent)
        if (!reaches_current && is_older(oldest, *number))
            newest = later_of(newest, *number);
    const int32_t count = extent_distance(oldest, newest) + 1;

    buf_printf(&finding->from, EXTENT_NAME, oldest);
    finding_note(finding, "%" PRId32 " extent%s, to " EXTENT_NAME "%s", count,
                 plural((uint64_t)count), newest,
                 reaches_current ? "" : ", the newest seen (CURRLOG is not known)");
    if (size && size->amount)
        buf_add_u64(&finding->bytes, (uint64_t)count * size->amount);
    else if (shown && shown->amount && shown->number == subject->marks[mark])
        buf_add_u64(&finding->bytes, shown->amount);
    bool is_covered = held.is_known && are_all_held(&held, oldest, count, finding);

    if (!subject->inventory->given)
        finding_note(finding, "not checked (no -l)");
    else if (!held.is_known)
        finding_note(finding, "no list of extents is known to be %s: give -l QMGR=PATH",
                     mark == FACT_RESTART ? "of its log path" : "its own");
    if (held.newest_link != NO_EXTENT && !is_older(held.newest_link, oldest))
        is_covered = finding_doubt(finding, "an extent is a symbolic link: use ls -lL");
    if (!reaches_current && is_covered)
        is_covered = finding_doubt(finding, "add a new DISPLAY QMSTATUS ALL");
    const bool is_recent = is_up_to_date(subject, &held, finding);

    map_free(&held.extents);
    return no_error_stands(subject, mark, oldest, finding) && is_covered && is_recent;
}

static void judge_restart(const struct subject *subject, struct finding *finding)
{
    const extent oldest = subject->marks[FACT_RESTART];

    if (oldest != NO_EXTENT)
        finding_conclude(finding, extents_are_there(subject, FACT_RESTART, oldest, finding));
    else if (subject->latest[FACT_CIRCULAR])
        finding_note(finding, "circular logging: MQ does not name the extents");
    else
        finding_note(finding, "no RECLOG or AMQ7467: add DISPLAY QMSTATUS ALL");
}

static void name_holder(const struct subject *subject, const struct log_fact *queue,
                        struct finding *finding)
{
    size_t others = 0;

    if (is_older(subject->marks[FACT_MEDIA], queue->number)) {
        finding_note(
            finding,
            "another object holds the log back: the oldest queue, %.*s, needs " EXTENT_NAME,
            SPAN_ARG(queue->text), queue->number);
        return;
    }
    MAP_EACH (other, &subject->queues, const struct log_fact *const)
        others += *other != queue && (*other)->number == queue->number;
    finding->object = queue->text;
    finding_note(finding, "held back by %.*s", SPAN_ARG(finding->object));
    if (others)
        buf_printf(&finding->note, " and %zu more queue%s", others, plural(others));
}

static void judge_media(const struct subject *subject, struct finding *finding)
{
    const extent media = subject->marks[FACT_MEDIA], current = subject->marks[FACT_CURRENT];
    const struct log_fact *queue = NULL;

    if (subject->latest[FACT_CIRCULAR]) {
        finding_deny(finding, RECOVERY_NO_BACKUP, "circular logging: no media recovery");
        return;
    }
    MAP_EACH (other, &subject->queues, const struct log_fact *const)
        if (!queue || is_older((*other)->number, queue->number))
            queue = *other;
    const extent oldest = older_of(media, queue ? queue->number : NO_EXTENT);
    const bool are_there =
        oldest != NO_EXTENT &&
        extents_are_there(subject, FACT_MEDIA, older_of(oldest, subject->marks[FACT_RESTART]),
                          finding);

    if (queue)
        name_holder(subject, queue, finding);
    if (subject->latest[FACT_NO_IMAGES])
        finding_deny(finding, RECOVERY_NO_BACKUP,
                     "IMGRCOVO or IMGRCOVQ is NO: some objects have no media image");
    if (media == NO_EXTENT)
        finding_note(finding, "no MEDIALOG or AMQ7468: add DISPLAY QMSTATUS ALL");
    else if (is_older(media, current) && extent_distance(media, current) > USUAL_LAG)
        finding_note(finding,
                     "MEDIALOG is %ld extents behind CURRLOG: record media images with rcdmqimg",
                     (long)extent_distance(media, current));
    finding_conclude(finding, are_there && media != NO_EXTENT);
}

static struct finding *add_row(finding_list *findings, const struct subject *subject,
                               const char *kind)
{
    struct finding *finding = finding_add(findings, subject->claimant.name, kind);

    if (subject->latest[FACT_DAMAGE])
        finding_note(finding, "error=damaged input at line %" PRIu64,
                     subject->latest[FACT_DAMAGE]->place.line);
    return finding;
}

/* `takes_nameless` gives it the facts that do not say whose they are. */
static void judge_qmgr(struct subject subject, const struct log_facts *facts, bool takes_nameless,
                       finding_list *findings)
{
    for (size_t i = 0; i < facts->all.count; i++) {
        const struct log_fact *fact = &facts->all.items[i];

        if (fact->qmgr.len ? span_equal(fact->qmgr, subject.claimant.name)
                           : takes_nameless || fact->kind >= FACT_ERROR)
            take_fact(&subject, fact);
        else
            subject.claimant.alone &= fact->kind == FACT_CURE;
    }
    settle_marks(&subject);
    judge_restart(&subject, add_row(findings, &subject, "restart"));
    judge_media(&subject, add_row(findings, &subject, "media"));
    map_free(&subject.queues);
    map_free(&subject.cures);
    free(subject.errors.items);
}

void linear_judge(const struct log_facts *facts, const struct inventory *inventory,
                  const struct criteria *criteria, finding_list *findings)
{
    const bool names_one = map_count(&facts->qmgrs) == 1;
    struct subject subject = {.criteria = criteria, .inventory = inventory, .claimant.alone = true};

    MAP_EACH (qmgr, &facts->qmgrs, const void) {
        subject.claimant.name = map_key(qmgr);
        judge_qmgr(subject, facts, names_one, findings);
    }
    subject.claimant.name = NO_SPAN;
    if (facts->has_nameless && !names_one)
        judge_qmgr(subject, facts, true, findings);
}
