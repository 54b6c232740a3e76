#include "input/kind.h"
#include "recovery/distributed.h"
#include "recovery/keywords.h"

static const struct {
    const char *key, *value; /* NULL for any value */
    enum log_fact_kind kind;
    uint64_t unit; /* of a size */
} meanings[] = {
    {"CURRLOG", NULL, FACT_CURRENT, 0},    {"RECLOG", NULL, FACT_RESTART, 0},
    {"MEDIALOG", NULL, FACT_MEDIA, 0},     {"RECSZ", NULL, FACT_RESTART, MIB},
    {"MEDIASZ", NULL, FACT_MEDIA, MIB},    {"LOGEXTSZ", NULL, FACT_EXTENT_SIZE, KIB},
    {"LOGPATH", NULL, FACT_PATH, 0},       {"LOGTYPE", "CIRCULAR", FACT_CIRCULAR, 0},
    {"IMGRCOVO", "NO", FACT_NO_IMAGES, 0}, {"IMGRCOVQ", "NO", FACT_NO_IMAGES, 0},
};

static void add(struct mqsc *reader, struct log_fact fact)
{
    qmgr_add(qmgr_obtain(reader->qmgrs, span_of(reader->session)), fact);
    reader->has_displays = true;
}

static void add_damage(struct mqsc *reader, const struct log_fact *fact, const char *problem)
{
    damage(&fact->place, "%s %s", meanings[fact->kind].key, problem);
    add(reader, (struct log_fact){.kind = FACT_DAMAGE, .place = fact->place});
}

static void end_display(struct mqsc *reader)
{
    struct log_fact *facts = reader->display.facts.items, *marks[MARK_COUNT] = {0};
    uint64_t sizes[MARK_COUNT] = {0};

    for (size_t i = 0; i < reader->display.facts.count; i++) {
        if (facts[i].kind > FACT_MEDIA)
            add(reader, facts[i]);
        else if (!facts[i].text.len)
            sizes[facts[i].kind] = facts[i].bytes;
        else if (marks[facts[i].kind] || facts[i].number == NO_EXTENT)
            add_damage(reader, &facts[i],
                       "is cut off, altered or of no named object: display it again");
        else
            marks[facts[i].kind] = &facts[i];
    }
    for (size_t i = 0; i < MARK_COUNT; i++) {
        if (!marks[i])
            continue;
        marks[i]->kind = reader->queue[0] ? FACT_QUEUE : marks[i]->kind;
        marks[i]->text = span_of(reader->queue);
        marks[i]->bytes = sizes[i];
        marks[i]->current = marks[FACT_CURRENT] ? marks[FACT_CURRENT]->number : NO_EXTENT;
        if (!reader->queue[0] && is_older(marks[i]->current, marks[i]->number))
            add_damage(reader, marks[i], "is newer than CURRLOG, which cannot be");
        add(reader, *marks[i]);
    }
    if (reader->session[0] && reader->is_named && !reader->is_of_zos) {
        qmgr_obtain(reader->qmgrs, span_of(reader->session));
        reader->has_displays = true;
    }
    reader->display.facts.count = 0;
    reader->is_named = false;
    reader->queue[0] = '\0';
}

static void take_value(struct mqsc *reader, const struct pair *pair, const struct place *place)
{
    const bool is_queue = span_is_nocase(pair->key, "QUEUE");

    if (is_queue || span_is_nocase(pair->key, "QMNAME")) {
        if (reader->is_named || is_queue)
            end_display(reader);
        reader->is_named = true;
        if (pair->closed && pair->value.len)
            span_store(is_queue ? reader->queue : reader->session, QMGR_NAME_SIZE, pair->value);
    }
    for (size_t i = 0; i < COUNT_OF(meanings); i++) {
        if (!span_is_nocase(pair->key, meanings[i].key) ||
            (meanings[i].value && !span_is_nocase(pair->value, meanings[i].value)))
            continue;
        const uint64_t size = pair->closed ? span_u64_or(pair->value, 0) : 0;
        struct log_fact fact = {.kind = meanings[i].kind,
                                .number = pair->closed ? extent_parse(pair->value) : NO_EXTENT,
                                .bytes = size <= SIZE_LIMIT ? size * meanings[i].unit : 0,
                                .text = meanings[i].unit ? NO_SPAN
                                        : pair->closed   ? pair->value
                                                         : pair->key,
                                .place = *place};

        /* With circular logging the extents are left out, or shown blank. */
        if (fact.kind == FACT_CURRENT && !fact.text.len)
            fact.kind = FACT_CIRCULAR;
        qmgr_add(&reader->display, fact);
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

static void end_session(struct mqsc *reader)
{
    reader->is_named = true; /* so that a queue manager that gave no answer gets its rows too */
    end_display(reader);
    reader->is_of_zos = false;
}

void mqsc_take(struct mqsc *reader, struct span line, const struct place *place)
{
    struct span rest = line;

    if (take_words(&rest, "Starting MQSC for queue manager")) {
        end_session(reader);
        span_store(reader->session, sizeof reader->session, take_name(&rest));
    } else if (is_echo(line) || amq_number(line)) {
        end_display(reader);
    }
    for (struct pair pair; !is_echo(rest) && take_pair(&line, &pair);)
        take_value(reader, &pair, place);
}

void mqsc_finish(struct mqsc *reader)
{
    end_session(reader);
    free(reader->display.facts.items);
    map_free(&reader->display.texts);
}
