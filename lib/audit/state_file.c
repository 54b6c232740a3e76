#include "audit/state_file.h"

#define SUM_KIND "sha256"

void state_is_damaged(const struct state_file *file)
{
    fault(&file->in->place, "the trail's state is damaged or was edited: restore the whole folder "
                            "from a backup, or start a new trail");
}

static void read_line(struct state_file *file)
{
    if (!source_line(file->in, &file->fields))
        state_is_damaged(file);
    const struct span line = file->fields;

    file->kind = span_take_until(&file->fields, '\t');
    if (!state_has(file, SUM_KIND)) {
        sha256_add(&file->sha, line);
        sha256_add(&file->sha, SPAN("\n"));
    }
}

void state_start(struct state_file *file)
{
    file->prefix = "";
    sha256_begin(&file->sha);
    if (file->in)
        read_line(file);
}

void state_finish(struct state_file *file)
{
    sha256_sum_add(buf_clear(&file->line), sha256_end(&file->sha));
    if (file->out)
        buf_printf(&file->out->pending, SUM_KIND "\t%s\n", buf_string(&file->line));
    else if (!state_has(file, SUM_KIND) || !span_equal(file->fields, buf_span(&file->line)))
        state_is_damaged(file);
    buf_free(&file->line);
}

bool state_has(const struct state_file *file, const char *kind)
{
    return span_is(file->kind, kind);
}

void state_begin_line(struct state_file *file, const char *kind)
{
    if (file->out)
        buf_set(&file->line, span_of(kind));
    else if (!state_has(file, kind))
        state_is_damaged(file);
}

void state_end_line(struct state_file *file)
{
    if (file->out) {
        buf_add_char(&file->line, '\n');
        sha256_add(&file->sha, buf_span(&file->line));
        sink_write(file->out, buf_span(&file->line));
    } else if (file->fields.len) {
        state_is_damaged(file);
    } else {
        read_line(file);
    }
}

void state_skip_to(struct state_file *file, const char *kind)
{
    while (!state_has(file, kind))
        read_line(file);
}

struct span state_text(struct state_file *file, const char *key, struct span escaped)
{
    struct span rest = file->fields;

    if (file->in) {
        if (!span_take(&rest, span_of(file->prefix)) || !span_take(&rest, span_of(key)) ||
            !span_take(&rest, SPAN("=")))
            return NO_SPAN;
        escaped = span_take_until(&rest, '\t');
        file->fields = rest;
    } else if (escaped.len) {
        buf_add_char(&file->line, '\t');
        buf_add_string(&file->line, file->prefix);
        buf_add_string(&file->line, key);
        buf_add_char(&file->line, '=');
        buf_add(&file->line, escaped);
    }
    return escaped;
}

void state_buf(struct state_file *file, const char *key, struct buf *escaped)
{
    const struct span text = state_text(file, key, buf_span(escaped));

    if (file->in)
        buf_set(escaped, text);
}

uint64_t state_u64(struct state_file *file, const char *key, uint64_t value)
{
    struct number_text digits;

    return span_u64_or(state_text(file, key, value ? number_format(&digits, value) : NO_SPAN), 0);
}

uint32_t state_u32(struct state_file *file, const char *key, uint32_t value)
{
    return (uint32_t)state_u64(file, key, value);
}

bool state_flag(struct state_file *file, const char *key, bool value)
{
    return state_u64(file, key, value) != 0;
}

moment state_time(struct state_file *file, const char *key, moment value)
{
    struct moment_text text;

    if (file->in)
        return moment_parse(state_text(file, key, NO_SPAN));
    state_text(file, key, moment_format_exact(&text, value));
    return value;
}

enum why state_why(struct state_file *file, const char *key, enum why value)
{
    return why_named(state_text(file, key, why_word(value)), WHY_NONE);
}

static size_t state_name(struct state_file *file, const char *key, const struct span *names,
                         size_t count, size_t value)
{
    const struct span name = state_text(file, key, names[value]);

    for (size_t i = 0; i < count; i++)
        if (span_equal(names[i], name))
            return i;
    state_is_damaged(file);
}

enum outcome state_outcome(struct state_file *file, const char *key, enum outcome value)
{
    return (enum outcome)state_name(file, key, outcome_names, OUTCOME_COUNT, value);
}

enum op state_op(struct state_file *file, const char *key, enum op value)
{
    return (enum op)state_name(file, key, op_names, OP_COUNT, value);
}

void state_id(struct state_file *file, const char *key, char id[ID_SIZE])
{
    char digits[2 * ID_SIZE];
    const struct span text = state_text(file, key, id_format(digits, id));

    if (file->in)
        id_parse(id, text);
}

void state_ids(struct state_file *file, struct message_ids *ids)
{
    state_id(file, "msgid", ids->msgid);
    state_id(file, "correlid", ids->correlid);
    state_id(file, "groupid", ids->groupid);
}
