#include "recovery/distributed.h"

#include <inttypes.h>

/* A hole of more extents is named by its ends. MEDIALOG gets a note if it lags by more. */
enum { NAMED_ONE_BY_ONE = 10, USUAL_LAG = 20 };

struct subject {
    const struct qmgr *qmgr;
    const struct inventory *inventory;
    struct claimant claimant;
    const struct log_fact *latest[FACT_KINDS]; /* NULL if there is none */
    extent marks[MARK_COUNT];                  /* or NO_EXTENT */
    struct map queues;                         /* name to the extent of its MEDIALOG */
};

/* The extents that one kind of recovery reads. */
struct need {
    extent oldest;
    int32_t count;
    bool reaches_current;
};

static int by_number(const void *left, const void *right)
{
    return ORDER_OF(*(const extent *)left, *(const extent *)right);
}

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
    if (a && a->when != NO_MOMENT && b->when != NO_MOMENT && a->when != b->when)
        return a->when > b->when;
    return a && a->when == b->when && a->place.file == b->place.file &&
           a->place.line > b->place.line;
}

/* A log only moves forward, but a queue manager that is made again starts its numbers again. */
static bool replaces(const struct log_fact *fact, const struct log_fact *known)
{
    if (fact->kind == FACT_STARTED)
        return !is_logged_after(known, fact);
    if (fact->kind == FACT_LOGGED_RESTART || fact->kind == FACT_LOGGED_MEDIA)
        return fact->when != NO_MOMENT && known->when != NO_MOMENT && fact->when != known->when
                   ? fact->when > known->when
                   : is_older(known->number, fact->number);
    if (fact->kind > FACT_MEDIA)
        return true;
    if (is_older(fact->current, known->current) || is_older(known->current, fact->current))
        return is_older(known->current, fact->current);
    return fact->place.file == known->place.file || is_older(fact->number, known->number);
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
    MAP_EACH (needs, &subject->queues, const extent)
        display_is_old |= is_older(current, *needs);
    if (display_is_old)
        subject->marks[FACT_CURRENT] = NO_EXTENT;
    subject->claimant.current = subject->marks[FACT_CURRENT];
}

static void gather(struct subject *subject)
{
    for (size_t i = 0; i < subject->qmgr->facts.count; i++) {
        const struct log_fact *fact = &subject->qmgr->facts.items[i];

        if (!subject->latest[fact->kind] || replaces(fact, subject->latest[fact->kind]))
            subject->latest[fact->kind] = fact;
        if (fact->kind == FACT_PATH)
            subject->claimant.log_path = fact->text;
        if (fact->kind == FACT_EXTENT_SIZE && fact->bytes > 8 * KIB)
            subject->claimant.extent_size = fact->bytes - 8 * KIB; /* less two pages of overhead */
        if (fact->kind == FACT_QUEUE) {
            const bool is_known = map_find(&subject->queues, fact->text) != NULL;
            extent *needs = map_obtain(&subject->queues, fact->text, sizeof *needs);

            *needs = later_of(is_known ? *needs : NO_EXTENT, fact->number);
        }
    }
    settle_marks(subject);
}

/* Without CURRLOG, the range can still be followed as far as any extent is seen. */
static struct need need_from(const struct subject *subject, extent oldest,
                             const struct holdings *held, struct finding *finding)
{
    extent newest = oldest;

    for (size_t mark = 0; mark < MARK_COUNT; mark++)
        newest = later_of(newest, subject->marks[mark]);
    const bool reaches_current = newest == subject->marks[FACT_CURRENT];

    for (size_t i = 0; !reaches_current && i < held->extents.count; i++)
        if (is_older(oldest, held->extents.items[i]))
            newest = later_of(newest, held->extents.items[i]);
    const struct need need = {oldest, extent_distance(oldest, newest) + 1, reaches_current};

    extent_add_name(&finding->from, oldest);
    finding_note(finding, "%ld extent%s, to ", (long)need.count, plural((uint64_t)need.count));
    extent_add_name(&finding->note, newest);
    if (!reaches_current)
        buf_add_string(&finding->note, ", the newest seen (CURRLOG is not known)");
    return need;
}

/* The steps are counted from the oldest extent needed, and `end` is the first that is there. */
static void add_hole(struct need need, int32_t start, int32_t end, struct finding *finding)
{
    if (end - start > NAMED_ONE_BY_ONE) {
        extent_add_name(finding_hole(finding), (need.oldest + start) % EXTENT_COUNT);
        buf_add_char(&finding->missing, '-');
        extent_add_name(&finding->missing, (need.oldest + end - 1) % EXTENT_COUNT);
        return;
    }
    for (int32_t step = start; step < end; step++)
        extent_add_name(finding_hole(finding), (need.oldest + step) % EXTENT_COUNT);
}

/* Turns the extents into steps, which do not wrap. */
static bool is_all_listed(struct holdings *held, struct need need, struct finding *finding)
{
    int32_t next = 0;

    for (size_t i = 0; i < held->extents.count; i++)
        held->extents.items[i] = extent_distance(need.oldest, held->extents.items[i]);
    ARRAY_SORT(held->extents, by_number);
    for (size_t i = 0; i < held->extents.count && held->extents.items[i] < need.count; i++) {
        add_hole(need, next, held->extents.items[i], finding);
        next = held->extents.items[i] + 1;
    }
    add_hole(need, next, need.count, finding);
    return finding->missing.len == 0;
}

/* An error stands while its extent is needed. One that names none ends when the log works again. */
static bool no_error_stands(const struct subject *subject, enum log_fact_kind mark,
                            struct need need, struct finding *finding)
{
    for (size_t i = subject->qmgr->facts.count; i-- > 0;) {
        const struct log_fact *error = &subject->qmgr->facts.items[i];
        const bool of_image = error->amq == AMQ_NO_IMAGE, named = error->number != NO_EXTENT;
        const bool is_loss = of_image || error->amq == AMQ_EXTENT_CORRUPT ||
                             error->amq == AMQ_EXTENT_UNOPENED || error->amq == AMQ_OBJECT_DAMAGED;

        if (error->kind != FACT_ERROR || (of_image && mark != FACT_MEDIA) ||
            (named ? is_older(error->number, need.oldest)
                   : !is_loss && (is_logged_after(subject->latest[FACT_STARTED], error) ||
                                  is_logged_after(subject->latest[FACT_LOGGED_RESTART], error))))
            continue;
        finding_note(finding, "AMQ%u reports trouble with %s", error->amq,
                     named      ? ""
                     : of_image ? "a media image"
                                : "the log");
        if (named)
            extent_add_name(&finding->note, error->number);
        return false;
    }
    return true;
}

static struct proofs judge_extents(const struct subject *subject, enum log_fact_kind mark,
                                   extent oldest, struct finding *finding)
{
    const struct log_fact *size = subject->latest[FACT_EXTENT_SIZE], *shown = subject->latest[mark];
    struct holdings held =
        inventory_extents(subject->inventory, subject->claimant, mark == FACT_RESTART);
    struct proofs proofs = {.evidence_is_own = held.is_known};
    const struct need need = need_from(subject, oldest, &held, finding);

    if (size && size->bytes)
        buf_add_u64(&finding->bytes, (uint64_t)need.count * size->bytes);
    else if (shown && shown->bytes && shown->number == subject->marks[mark])
        buf_add_u64(&finding->bytes, shown->bytes);
    if (proofs.evidence_is_own)
        proofs.range_is_covered = is_all_listed(&held, need, finding);
    else if (subject->inventory->given)
        finding_note(finding, "no list of extents is known to be %s: give -l QMGR=PATH",
                     mark == FACT_RESTART ? "of its log path" : "its own");
    else
        finding_note(finding, "not checked (no -l)");
    if (held.newest_link != NO_EXTENT && !is_older(held.newest_link, oldest))
        proofs.range_is_covered =
            finding_doubt(finding, "an extent is a symbolic link: use ls -lL");
    proofs.time_is_known = need.reaches_current; /* CURRLOG is what dates the evidence */
    if (!need.reaches_current && proofs.range_is_covered)
        finding_note(finding, "add a new DISPLAY QMSTATUS ALL");
    proofs.nothing_bad_came_later =
        no_error_stands(subject, mark, need, finding) && !subject->latest[FACT_DAMAGE];
    free(held.extents.items);
    return proofs;
}

static void judge_restart(const struct subject *subject, struct finding *finding)
{
    const extent oldest = subject->marks[FACT_RESTART];

    if (oldest != NO_EXTENT)
        finding_conclude(finding, judge_extents(subject, FACT_RESTART, oldest, finding));
    else if (subject->latest[FACT_CIRCULAR])
        finding_note(finding, "circular logging: MQ does not name the extents");
    else
        finding_note(finding, "no RECLOG or AMQ7467: add DISPLAY QMSTATUS ALL");
}

static void name_holder(const struct subject *subject, const extent *queue, struct finding *finding)
{
    const extent media = subject->marks[FACT_MEDIA];
    size_t others = 0;

    if (is_older(media, *queue)) {
        finding_note(finding, "another object holds the log back: the oldest queue, %.*s, needs ",
                     SPAN_ARG(map_key(queue)));
        extent_add_name(&finding->note, *queue);
        return;
    }
    MAP_EACH (needs, &subject->queues, const extent)
        others += needs != queue && *needs == *queue;
    finding->object = map_key(map_find(&subject->qmgr->texts, map_key(queue)));
    finding_note(finding, "held back by %.*s", SPAN_ARG(finding->object));
    if (others)
        buf_printf(&finding->note, " and %zu more queue%s", others, plural(others));
}

static void judge_media(const struct subject *subject, struct finding *finding)
{
    const extent media = subject->marks[FACT_MEDIA], current = subject->marks[FACT_CURRENT],
                 *queue = NULL;
    struct proofs proofs = {0};

    if (subject->latest[FACT_CIRCULAR]) {
        finding_deny(finding, VERDICT_NO_BACKUP, "circular logging: no media recovery");
        return;
    }
    MAP_EACH (needs, &subject->queues, const extent)
        if (!queue || is_older(*needs, *queue))
            queue = needs;
    const extent oldest = older_of(media, queue ? *queue : NO_EXTENT);

    if (oldest != NO_EXTENT)
        proofs = judge_extents(subject, FACT_MEDIA, older_of(oldest, subject->marks[FACT_RESTART]),
                               finding);
    if (queue)
        name_holder(subject, queue, finding);
    if (subject->latest[FACT_NO_IMAGES])
        finding_deny(finding, VERDICT_NO_BACKUP,
                     "IMGRCOVO or IMGRCOVQ is NO: some objects have no media image");
    if (media == NO_EXTENT)
        proofs.range_is_covered =
            finding_doubt(finding, "no MEDIALOG or AMQ7468: add DISPLAY QMSTATUS ALL");
    else if (is_older(media, current) && extent_distance(media, current) > USUAL_LAG)
        finding_note(finding,
                     "MEDIALOG is %ld extents behind CURRLOG: record media images with rcdmqimg",
                     (long)extent_distance(media, current));
    finding_conclude(finding, proofs);
}

static struct finding *add_row(finding_list *findings, const struct subject *subject,
                               const char *kind)
{
    struct finding *finding = finding_add(findings, kind);

    finding->qmgr = subject->claimant.name;
    if (subject->latest[FACT_DAMAGE])
        finding_note(finding, "error=damaged input at line %" PRIu64,
                     subject->latest[FACT_DAMAGE]->place.line);
    return finding;
}

void linear_judge(const struct map *qmgrs, const struct inventory *inventory,
                  finding_list *findings)
{
    size_t with_facts = 0;

    MAP_EACH (qmgr, qmgrs, const struct qmgr)
        with_facts += qmgr->facts.count > 0;
    MAP_EACH (qmgr, qmgrs, const struct qmgr) {
        struct subject subject = {.qmgr = qmgr,
                                  .inventory = inventory,
                                  .claimant = {.name = map_key(qmgr), .alone = with_facts == 1}};

        gather(&subject);
        judge_restart(&subject, add_row(findings, &subject, "restart"));
        judge_media(&subject, add_row(findings, &subject, "media"));
        map_free(&subject.queues);
    }
}
