#include "recovery/linear.h"

#include <inttypes.h>

/* A hole of more extents is named by its ends. */
enum { NAMED_ONE_BY_ONE = 10 };

struct subject {
    const struct qmgr *qmgr;
    bool has_inventory, is_listed;
    extent_list listed; /* in order of number */
};

/* The extents that one kind of recovery reads. */
struct need {
    extent oldest;
    int32_t count;
};

static int by_number(const void *left, const void *right)
{
    return ORDER_OF(*(const extent *)left, *(const extent *)right);
}

static extent later_of(extent a, extent b)
{
    return b != NO_EXTENT && extent_is_older(a, b) ? b : a;
}

/* An error log never names the current extent, and a display may be older than the error log. */
static struct need need_from(const struct subject *subject, extent oldest, struct finding *finding)
{
    const struct extent_mention *marks = subject->qmgr->marks;
    extent newest = oldest;

    for (enum log_mark mark = 0; mark < MARK_COUNT; mark++)
        newest = later_of(newest, marks[mark].number);
    const bool reaches_current = newest == marks[MARK_CURRENT].number;

    for (size_t i = 0; !reaches_current && i < subject->listed.count; i++)
        if (extent_is_older(oldest, subject->listed.items[i]))
            newest = later_of(newest, subject->listed.items[i]);
    const struct need need = {oldest, extent_distance(oldest, newest) + 1};

    extent_add_name(&finding->from, oldest);
    finding_note(finding, VERDICT_OK, "%ld extent%s, to ", (long)need.count,
                 plural((uint64_t)need.count));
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

static void find_holes(const extent_list *listed, struct need need, struct finding *finding)
{
    size_t first = 0;
    int32_t next = 0;

    while (first < listed->count && listed->items[first] < need.oldest)
        first++;
    for (size_t i = 0; i < listed->count; i++) {
        const int32_t step =
            extent_distance(need.oldest, listed->items[(first + i) % listed->count]);

        if (step >= need.count)
            break;
        add_hole(need, next, step, finding);
        next = step + 1;
    }
    add_hole(need, next, need.count, finding);
}

static void judge_troubles(const struct qmgr *qmgr, enum log_mark mark, struct need need,
                           struct finding *finding)
{
    for (size_t i = qmgr->troubles.count; i-- > 0;) {
        const struct log_trouble *trouble = &qmgr->troubles.items[i];
        const bool named = trouble->number != NO_EXTENT;

        if ((trouble->media_only && mark != MARK_MEDIA) ||
            (named && extent_distance(need.oldest, trouble->number) >= need.count))
            continue;
        finding_note(finding, VERDICT_UNKNOWN, "AMQ%u reports trouble with ", trouble->amq);
        if (named)
            extent_add_name(&finding->note, trouble->number);
        else
            buf_add_string(&finding->note, trouble->media_only ? "a media image" : "an extent");
        return;
    }
}

static void judge_extents(const struct subject *subject, enum log_mark mark, extent oldest,
                          struct finding *finding)
{
    const struct qmgr *qmgr = subject->qmgr;
    const struct need need = need_from(subject, oldest, finding);

    finding->bytes = qmgr->extent_kilobytes ? (uint64_t)need.count * qmgr->extent_kilobytes * KIB
                                            : qmgr->megabytes[mark] * MIB;
    finding->has_bytes = finding->bytes > 0;
    if (subject->is_listed)
        find_holes(&subject->listed, need, finding);
    else if (subject->has_inventory)
        finding_note(finding, VERDICT_UNKNOWN,
                     "no list of extents is known to be its own: give -l QMGR=PATH");
    else
        finding_note(finding, VERDICT_UNKNOWN, "not checked (no -l)");
    judge_troubles(qmgr, mark, need, finding);
}

static void judge_restart(const struct subject *subject, struct finding *finding)
{
    const extent oldest = subject->qmgr->marks[MARK_RESTART].number;

    if (oldest != NO_EXTENT)
        judge_extents(subject, MARK_RESTART, oldest, finding);
    else if (subject->qmgr->circular)
        finding_note(finding, VERDICT_UNKNOWN, "circular logging: MQ does not name the extents");
    else
        finding_note(finding, VERDICT_UNKNOWN, "no RECLOG or AMQ7467: add DISPLAY QMSTATUS ALL");
}

static const extent *oldest_queue(const struct qmgr *qmgr)
{
    const extent *oldest = NULL;

    MAP_EACH (needs, &qmgr->queues, const extent)
        if (!oldest || extent_is_older(*needs, *oldest))
            oldest = needs;
    return oldest;
}

static void name_holder(const struct qmgr *qmgr, const extent *queue, struct finding *finding)
{
    const extent media = qmgr->marks[MARK_MEDIA].number;
    size_t others = 0;

    if (media != NO_EXTENT && extent_is_older(media, *queue)) {
        finding_note(finding, VERDICT_OK,
                     "another object holds the log back: the oldest queue, %.*s, needs ",
                     SPAN_ARG(map_key(queue)));
        extent_add_name(&finding->note, *queue);
        return;
    }
    MAP_EACH (needs, &qmgr->queues, const extent)
        others += needs != queue && *needs == *queue;
    finding->object = map_key(queue);
    finding_note(finding, VERDICT_OK, "held back by %.*s", SPAN_ARG(finding->object));
    if (others)
        buf_printf(&finding->note, " and %zu more queue%s", others, plural(others));
}

static extent older_of(extent a, extent b)
{
    return a == NO_EXTENT || (b != NO_EXTENT && extent_is_older(b, a)) ? b : a;
}

static void judge_media(const struct subject *subject, struct finding *finding)
{
    const struct qmgr *qmgr = subject->qmgr;
    const extent *queue = oldest_queue(qmgr);
    const extent media = qmgr->marks[MARK_MEDIA].number;
    const extent oldest = older_of(media, queue ? *queue : NO_EXTENT);

    if (qmgr->circular) {
        finding_note(finding, VERDICT_NO_BACKUP, "circular logging: no media recovery");
        return;
    }
    if (oldest != NO_EXTENT)
        judge_extents(subject, MARK_MEDIA, older_of(oldest, qmgr->marks[MARK_RESTART].number),
                      finding);
    if (queue)
        name_holder(qmgr, queue, finding);
    if (media == NO_EXTENT)
        finding_note(finding, VERDICT_UNKNOWN, "no MEDIALOG or AMQ7468: add DISPLAY QMSTATUS ALL");
}

static struct finding *add_row(finding_list *findings, const struct qmgr *qmgr, const char *kind)
{
    struct finding *finding = finding_add(findings, kind);

    finding->qmgr = qmgr->name;
    if (qmgr->damaged_line)
        finding_note(finding, VERDICT_UNKNOWN, "error=damaged input at line %" PRIu64,
                     qmgr->damaged_line);
    return finding;
}

void linear_judge(const struct map *qmgrs, const struct inventory *inventory,
                  finding_list *findings)
{
    MAP_EACH (qmgr, qmgrs, const struct qmgr) {
        struct subject subject = {.qmgr = qmgr, .has_inventory = inventory->given};

        subject.is_listed =
            inventory_extents(inventory, qmgr->name, map_count(qmgrs) == 1, &subject.listed);
        ARRAY_SORT(subject.listed, by_number);
        judge_restart(&subject, add_row(findings, qmgr, "restart"));
        judge_media(&subject, add_row(findings, qmgr, "media"));
        free(subject.listed.items);
    }
}
