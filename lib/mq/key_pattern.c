#include "mq/key_pattern.h"

struct translation {
    struct span rest;
    struct buf *out;
    bool has_changed, has_failed;
};

/* What stands for \letter inside POSIX brackets, or NULL. */
static const char *class_for(char letter)
{
    if (is_one_of(letter, "rntfv"))
        return "[:cntrl:]";
    return letter == 'd'   ? "0-9"
           : letter == 's' ? "[:space:]"
           : letter == 'w' ? "[:alnum:]_"
                           : NULL;
}

/* The length of the one member of a bracket expression that begins `rest`, such as [:digit:]. */
static size_t member_length(struct span rest)
{
    if (rest.len < 2 || rest.ptr[0] != '[' || !is_one_of(rest.ptr[1], ":.="))
        return 1;
    const char end[] = {rest.ptr[1], ']'};
    const size_t at = span_find(span_from(rest, 2), span_at(end, sizeof end));

    return at == NOT_FOUND ? 1 : at + 4;
}

/* From just after the "[". An escaped "-" moves to the end, where it makes no range. */
static void translate_brackets(struct translation *t)
{
    bool has_hyphen = false;

    if (span_take(&t->rest, SPAN("^")))
        buf_add_char(t->out, '^');
    const size_t start = t->out->len;

    if (span_take(&t->rest, SPAN("]")))
        buf_add_char(t->out, ']');
    for (size_t len; t->rest.len && t->rest.ptr[0] != ']'; t->rest = span_from(t->rest, len)) {
        len = member_length(t->rest);
        if (t->rest.len < 2 || t->rest.ptr[0] != '\\') {
            buf_add(t->out, span_first(t->rest, len));
            continue;
        }
        const char escaped = t->rest.ptr[len++];
        const char *class = class_for(escaped);

        t->has_changed = true;
        if (escaped == '-')
            has_hyphen = true;
        else if (!class && (is_alnum(escaped) || is_one_of(escaped, "\\[]^")))
            t->has_failed = true;
        else if (!class)
            buf_add_char(t->out, escaped);
        else if (!span_has(span_from(buf_span(t->out), start), class))
            buf_printf(t->out, "%s", class);
    }
    if (has_hyphen)
        buf_add_char(t->out, '-');
}

/* From just after a backslash outside brackets. The C libraries that know \w, \s and \b agree. */
static void translate_escape(struct translation *t)
{
    const char escaped = t->rest.ptr[0];

    t->rest = span_from(t->rest, 1);
    if (is_one_of(escaped, "wWsSbB") || !(is_lower(escaped) || is_upper(escaped))) {
        buf_printf(t->out, "\\%c", escaped);
        return;
    }
    t->has_changed = true;
    if (class_for(escaped))
        buf_printf(t->out, "[%s]", class_for(escaped));
    else
        t->has_failed = true;
}

enum pattern_form key_pattern_translate(struct span pattern, struct buf *posix)
{
    struct translation t = {.rest = pattern, .out = buf_clear(posix)};

    while (t.rest.len) {
        const char c = t.rest.ptr[0];

        t.rest = span_from(t.rest, 1);
        if (c == '\\' && t.rest.len) {
            translate_escape(&t);
            continue;
        }
        buf_add_char(posix, c);
        if (c == '[')
            translate_brackets(&t);
    }
    return t.has_failed    ? PATTERN_UNTRANSLATABLE
           : t.has_changed ? PATTERN_TRANSLATED
                           : PATTERN_POSIX;
}
