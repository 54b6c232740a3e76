#include "recovery/mqsc.h"

#include "input/kind.h"
#include "recovery/keywords.h"

enum { AMQ_QMSTATUS = 8705 };

/* Above any real size, and small enough to multiply safely. */
#define SIZE_LIMIT UINT64_C(1000000000)

static const struct {
    const char *extent, *size;
} keys[MARK_COUNT] = {[MARK_CURRENT] = {"CURRLOG", NULL},
                      [MARK_RESTART] = {"RECLOG", "RECSZ"},
                      [MARK_MEDIA] = {"MEDIALOG", "MEDIASZ"}};

static bool has_mark(const struct mqsc_display *display, enum log_mark mark)
{
    return display->shown[mark] && display->marks[mark] != NO_EXTENT;
}

/* With circular logging the extents are left out, or shown blank. */
static bool is_circular(const struct mqsc_display *display)
{
    bool blank = false, named = false;

    for (enum log_mark mark = 0; mark < MARK_COUNT; mark++) {
        blank = blank || display->shown[mark];
        named = named || has_mark(display, mark);
    }
    return display->circular || (blank && !named && !display->linear && !display->damaged_line);
}

static void add_qmstatus(struct mqsc *reader, struct qmgr *qmgr)
{
    const struct mqsc_display *display = &reader->display;

    for (enum log_mark mark = 0; mark < MARK_COUNT; mark++) {
        if (!has_mark(display, mark))
            continue;
        if (has_mark(display, MARK_CURRENT) &&
            extent_is_older(display->marks[MARK_CURRENT], display->marks[mark])) {
            damage(&reader->place, "%s is newer than CURRLOG, which cannot be", keys[mark].extent);
            qmgr->damaged_line = reader->place.line;
        }
        qmgr_mark(qmgr, mark, (struct extent_mention){display->marks[mark], NO_MOMENT});
        if (qmgr->marks[mark].number == display->marks[mark] && display->megabytes[mark])
            qmgr->megabytes[mark] = display->megabytes[mark];
    }
    if (display->extent_kilobytes)
        qmgr->extent_kilobytes = display->extent_kilobytes;
    qmgr->circular = qmgr->circular || is_circular(display);
}

static void end_display(struct mqsc *reader)
{
    const struct mqsc_display *display = &reader->display;
    const bool is_queue = display->queue[0] != '\0';

    if (is_queue ? has_mark(display, MARK_MEDIA) || display->damaged_line
                 : display->is_qmstatus || display->shown[MARK_MEDIA]) {
        if (display->qmgr[0])
            memcpy(reader->session, display->qmgr, sizeof reader->session);
        struct qmgr *qmgr = qmgr_obtain(reader->qmgrs, span_of(reader->session));

        if (display->damaged_line)
            qmgr->damaged_line = display->damaged_line;
        if (!is_queue)
            add_qmstatus(reader, qmgr);
        else if (has_mark(display, MARK_MEDIA))
            qmgr_add_queue(qmgr, span_of(display->queue), display->marks[MARK_MEDIA]);
        reader->has_displays = true;
    }
    reader->display = (struct mqsc_display){0};
}

static uint64_t size_of(const struct pair *pair)
{
    const uint64_t size = pair->closed ? span_u64_or(pair->value, 0) : 0;

    return size <= SIZE_LIMIT ? size : 0;
}

static void take_mark(struct mqsc *reader, enum log_mark mark, const struct pair *pair,
                      const struct place *place)
{
    struct mqsc_display *display = &reader->display;

    /* A second value is of an object whose name was lost, and must not pass for the first's. */
    const bool repeated = display->shown[mark];
    const extent number = extent_parse(pair->value);

    if (repeated || !pair->closed || (pair->value.len && number == NO_EXTENT)) {
        damage(place, "%s is cut off, altered or of no named object: display it again",
               keys[mark].extent);
        display->damaged_line = place->line;
    }
    if (!repeated)
        display->marks[mark] = number;
    display->shown[mark] = true;
    display->is_qmstatus = display->is_qmstatus || mark != MARK_MEDIA;
    reader->place = *place;
}

static void take_name_of_object(struct mqsc *reader, const struct pair *pair, bool is_queue)
{
    struct mqsc_display *display = &reader->display;

    if (display->qmgr[0] || display->queue[0] || (is_queue && display->is_qmstatus))
        end_display(reader);
    if (pair->closed)
        span_store(is_queue ? display->queue : display->qmgr, QMGR_NAME_SIZE, pair->value);
}

static void take_value(struct mqsc *reader, const struct pair *pair, const struct place *place)
{
    struct mqsc_display *display = &reader->display;

    if (span_is_nocase(pair->key, "QMNAME") || span_is_nocase(pair->key, "QUEUE")) {
        take_name_of_object(reader, pair, span_is_nocase(pair->key, "QUEUE"));
    } else if (span_is_nocase(pair->key, "LOGTYPE")) {
        display->is_qmstatus = true;
        display->circular = span_is_nocase(pair->value, "CIRCULAR");
        display->linear = !display->circular;
    } else if (span_is_nocase(pair->key, "LOGEXTSZ")) {
        display->extent_kilobytes = size_of(pair);
    }
    for (enum log_mark mark = 0; mark < MARK_COUNT; mark++) {
        if (span_is_nocase(pair->key, keys[mark].extent))
            take_mark(reader, mark, pair, place);
        else if (keys[mark].size && span_is_nocase(pair->key, keys[mark].size))
            display->megabytes[mark] = size_of(pair);
    }
}

/* "1 : DISPLAY QSTATUS(*) MEDIALOG" */
static bool is_echo(struct span line)
{
    uint64_t number;

    line = span_skip_blanks(line);
    return span_take_u64(&line, &number) && span_starts(span_skip_blanks(line), SPAN(":")) &&
           !(line.len > 1 && is_digit(line.ptr[1]));
}

void mqsc_take(struct mqsc *reader, struct span line, const struct place *place)
{
    const unsigned amq = amq_number(line);
    struct span rest = line;

    if (take_words(&rest, "Starting MQSC for queue manager")) {
        end_display(reader);
        span_store(reader->session, sizeof reader->session, take_name(&rest));
        return;
    }
    if (is_echo(line)) {
        end_display(reader);
        return;
    }
    if (amq) {
        end_display(reader);
        reader->display.is_qmstatus = amq == AMQ_QMSTATUS;
    }
    for (struct pair pair; take_pair(&line, &pair);)
        take_value(reader, &pair, place);
}

void mqsc_finish(struct mqsc *reader)
{
    end_display(reader);
}
