/* Reads what runmqsc displays of a distributed queue manager's log. */
#include "input/kind.h"
#include "recovery/distributed.h"
#include "recovery/keywords.h"

enum { AMQ_SYNTAX_ERROR = 8405, AMQ_VALID_SYNTAX = 8427 };

static const struct keyword_meaning {
    const char *key, *value; /* NULL for any value */
    enum log_fact_kind kind;
    uint64_t unit; /* of an amount */
} meanings[] = {
    {"CURRLOG", NULL, FACT_CURRENT, 0},    {"RECLOG", NULL, FACT_RESTART, 0},
    {"MEDIALOG", NULL, FACT_MEDIA, 0},     {"RECSZ", NULL, FACT_RESTART, MIB},
    {"MEDIASZ", NULL, FACT_MEDIA, MIB},    {"LOGEXTSZ", NULL, FACT_EXTENT_SIZE, KIB},
    {"LOGPATH", NULL, FACT_PATH, 0},       {"LOGTYPE", "CIRCULAR", FACT_CIRCULAR, 0},
    {"IMGRCOVO", "NO", FACT_NO_IMAGES, 0}, {"IMGRCOVQ", "NO", FACT_NO_IMAGES, 0},
    {"LOGPRIM", NULL, FACT_PRIMARIES, 1},
};

static void add(struct mqsc *reader, struct log_fact fact)
{
    fact.qmgr = reader->session;
    fact.when = reader->saved;
    log_facts_add(reader->facts, fact);
    reader->has_displays = true;
}

static void add_damage(struct mqsc *reader, const struct log_fact *fact, const char *problem)
{
    damage(&fact->place, "%s %s", meanings[fact->kind].key, problem);
    add(reader, (struct log_fact){.kind = FACT_DAMAGE, .place = fact->place});
}

static void end_display(struct mqsc *reader)
{
    const struct log_fact *current = &reader->marks[FACT_CURRENT];

    for (size_t i = 0; i < MARK_COUNT; i++) {
        struct log_fact mark = reader->marks[i];

        if (!mark.place.line)
            continue;
        mark.current = current->place.line ? current->number : NO_EXTENT;
        mark.text = reader->queue;
        if (reader->queue.len)
            mark.kind = FACT_QUEUE;
        else if (is_older(mark.current, mark.number))
            add_damage(reader, &mark, "is newer than CURRLOG, which cannot be");
        add(reader, mark);
    }
    if (reader->session.len && reader->is_named && !reader->is_of_zos) {
        map_intern(&reader->facts->qmgrs, reader->session);
        reader->has_displays = true;
    }
    memset(reader->marks, 0, sizeof reader->marks);
    reader->is_named = false;
    reader->queue = NO_SPAN;
}

static void take_fact(struct mqsc *reader, const struct keyword_meaning *meaning,
                      const struct pair *pair, const struct place *place)
{
    const struct span value = pair->closed ? pair->value : NO_SPAN;
    const uint64_t amount = span_u64_or(value, 0);
    struct log_fact fact = {.kind = meaning->kind,
                            .number = extent_parse(value),
                            .amount = amount <= SIZE_LIMIT ? amount * meaning->unit : 0,
                            .text = value,
                            .place = *place};
    const bool is_blank = pair->closed && !value.len;

    /* With circular logging the extents are left out, or shown blank. */
    if (fact.kind == FACT_CURRENT && is_blank)
        fact.kind = FACT_CIRCULAR;
    if (fact.kind > FACT_MEDIA) {
        add(reader, fact);
    } else if (meaning->unit || is_blank) {
        reader->marks[fact.kind].amount = fact.amount;
    } else if (reader->marks[fact.kind].place.line || fact.number == NO_EXTENT) {
        add_damage(reader, &fact, "is cut off, altered or of no named object: display it again");
    } else {
        fact.amount = reader->marks[fact.kind].amount;
        reader->marks[fact.kind] = fact;
    }
}

static void take_value(struct mqsc *reader, const struct pair *pair, const struct place *place)
{
    const bool is_queue = span_is_nocase(pair->key, "QUEUE");

    if (is_queue || span_is_nocase(pair->key, "QMNAME")) {
        if (reader->is_named || is_queue)
            end_display(reader);
        reader->is_named = true;
        if (pair->closed && pair->value.len)
            *(is_queue ? &reader->queue : &reader->session) =
                map_intern(&reader->facts->texts, pair->value);
    }
    for (size_t i = 0; i < COUNT_OF(meanings); i++)
        if (span_is_nocase(pair->key, meanings[i].key) &&
            (!meanings[i].value || span_is_nocase(pair->value, meanings[i].value)))
            take_fact(reader, &meanings[i], pair, place);
}

/* "1 : DISPLAY QSTATUS(*) MEDIALOG" */
static bool is_echo(struct span line)
{
    uint64_t number;

    line = span_skip_blanks(line);
    return span_take_u64(&line, &number) && span_starts(span_skip_blanks(line), SPAN(":")) &&
           !(line.len > 1 && is_digit(line.ptr[1]));
}

void mqsc_end_session(struct mqsc *reader)
{
    reader->is_named = true; /* so that a queue manager that gave no answer gets its rows too */
    end_display(reader);
    reader->is_of_zos = reader->in_syntax_help = false;
}

void mqsc_take(struct mqsc *reader, struct span line, const struct place *place)
{
    const unsigned amq = amq_number(amq_message_in(line));
    const bool is_command = is_echo(line);
    const struct pair in_qm_ini = {SPAN("LOGPRIM"), name_after(line, "LogPrimaryFiles"), true};
    struct span rest = span_from(line, span_find(line, SPAN("Starting")));

    if (in_qm_ini.value.len && !span_has(line, "#"))
        take_value(reader, &in_qm_ini, place);
    if (take_words(&rest, "Starting MQSC for queue manager")) {
        mqsc_end_session(reader);
        reader->session = map_intern(&reader->facts->texts, take_name(&rest));
    } else if (is_command || amq) {
        end_display(reader);
        reader->in_syntax_help = amq == AMQ_SYNTAX_ERROR || amq == AMQ_VALID_SYNTAX;
    }
    for (struct pair pair; !is_command && !reader->in_syntax_help && take_pair(&line, &pair);)
        take_value(reader, &pair, place);
}
