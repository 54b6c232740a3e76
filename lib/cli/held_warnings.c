#include "cli/held_warnings.h"

#include "base/why.h"
#include "cli/diagnostics.h"
#include "cli/error_line.h"

/* What is known of one cause. */
struct cause {
    const struct why_text *why;
    struct error_line line;       /* its start, with any symptom; empty if nothing is held */
    size_t place_len;             /* how much of `line` is before the symptom */
    char effect[DIAGNOSTIC_SIZE]; /* the last that the program gave */
    bool is_effect_new;           /* it has not been printed */
    bool was_explained;           /* a line with the remedy has been printed */
};

static struct cause causes[WHY_TEXT_COUNT];
static size_t cause_count;

static struct cause *cause_of(const struct why_text *why)
{
    for (size_t i = 0; i < cause_count; i++)
        if (causes[i].why == why)
            return &causes[i];
    causes[cause_count].why = why;
    return &causes[cause_count++];
}

static bool has_symptom(const struct cause *cause)
{
    return cause->line.len > cause->place_len;
}

static void add_clause(struct error_line *line, const char *joiner, const char *clause)
{
    if (!clause)
        return;
    error_line_add(line, joiner);
    error_line_add(line, clause);
}

static void release(struct cause *cause)
{
    const struct why_text *why = cause->why;
    const char *usual_effect = cause->was_explained ? NULL : why->effect;
    const char *effect = cause->is_effect_new ? cause->effect : usual_effect;

    if (cause->line.len == 0)
        return;
    struct error_line line = cause->line; /* a copy, in case a signal brings us here again */

    if (has_symptom(cause)) {
        add_clause(&line, "; as a result, ", effect);
    } else {
        add_clause(&line, "", effect);
        add_clause(&line, effect ? ", because " : "", why->cause);
    }
    if (!cause->was_explained)
        add_clause(&line, ": ", why->remedy);
    error_line_write(&line);
    cause->line.len = 0;
    cause->is_effect_new = false;
    cause->was_explained = true;
}

static void start_line(struct cause *cause, const struct place *place)
{
    error_line_start(&cause->line, place);
    cause->place_len = cause->line.len;
}

void held_warnings_add(const struct notice *notice, const char *text)
{
    struct cause *cause = cause_of(notice->why);
    const bool is_held = cause->line.len > 0;

    switch (notice->part) {
    case PART_CAUSE:
        if (!is_held && !cause->was_explained)
            start_line(cause, NULL);
        break;
    case PART_SYMPTOM:
        /* Of several symptoms, the last gets the effect and the remedy. */
        if (has_symptom(cause))
            error_line_write(&cause->line);
        start_line(cause, notice->place);
        error_line_add(&cause->line, text);
        break;
    case PART_EFFECT:
        if (strcmp(text, cause->effect) == 0)
            break;
        span_store(cause->effect, sizeof cause->effect, span_of(text));
        cause->is_effect_new = true;
        if (!is_held)
            start_line(cause, NULL);
        break;
    case PART_ALL:
        /* A notice without a place keeps the symptom's. */
        if (notice->place || !is_held)
            start_line(cause, notice->place);
        cause->line.len = cause->place_len;
        error_line_add(&cause->line, text);
        cause->is_effect_new = false;
        cause->was_explained = true;
        release(cause);
        break;
    }
}

bool held_warnings_exist(void)
{
    for (size_t i = 0; i < cause_count; i++)
        if (causes[i].line.len)
            return true;
    return false;
}

void held_warnings_release(void)
{
    for (size_t i = 0; i < cause_count; i++)
        release(&causes[i]);
}
