#include "dlq/entries.h"

#include <inttypes.h>
#include <stdio.h>

#define ENTRY_LIMIT (64 * KIB)

bool entries_fail(struct entries *entries, struct spot spot, const char *format, ...)
{
    char text[256];
    va_list args;

    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    failure(&(struct place){.file = entries->source->place.file, .line = spot.line},
            "line %" PRIu32 ", column %" PRIu32 ": %s", spot.line, spot.column, text);
    entries->has_failed = true;
    return false;
}

static void add_line(struct entries *entries, struct span line, size_t from)
{
    for (size_t i = from; i < line.len; i++)
        *ARRAY_PUSH(entries->spots) =
            (struct spot){(uint32_t)entries->source->place.line, (uint32_t)i + 1};
    buf_add(&entries->text, span_from(line, from));
}

/* "+" goes on at the next line's first character that is not blank, and "-" at its first column. */
bool entries_next(struct entries *entries)
{
    struct spot end = {0};
    char continuation = '\0';

    buf_clear(&entries->text);
    entries->spots.count = entries->at = 0;
    for (struct span line; source_line(entries->source, &line);) {
        const size_t indent = line.len - span_skip_blanks(line).len,
                     from = continuation == '-' ? 0 : indent;

        line = span_trim_end(line);
        /* Inside an entry an indented "*" is a wildcard, not a comment. */
        if (line.len == 0 || line.ptr[continuation ? 0 : indent] == '*')
            continue;
        continuation =
            (char)(is_one_of(line.ptr[line.len - 1], "+-") ? line.ptr[--line.len] : '\0');
        end = (struct spot){(uint32_t)entries->source->place.line, (uint32_t)line.len + 1};
        if (entries->text.len + line.len > ENTRY_LIMIT)
            return entries_fail(entries, (struct spot){end.line, 1},
                                "the entry is longer than the limit of 64 KiB");
        add_line(entries, line, from);
        if (!continuation) {
            *ARRAY_PUSH(entries->spots) = end;
            return true;
        }
    }
    return continuation && entries_fail(entries, end, "the table ends in a continued line");
}

static char next_character(const struct entries *entries)
{
    return (char)(entries->at < entries->text.len ? entries->text.ptr[entries->at] : '\0');
}

static struct spot here(const struct entries *entries)
{
    return entries->spots.items[entries->at];
}

static struct span take_while(struct entries *entries, bool (*test)(char))
{
    const size_t start = entries->at;

    while (entries->at < entries->text.len && test(next_character(entries)))
        entries->at++;
    return span_part(buf_span(&entries->text), start, entries->at - start);
}

static bool take_character(struct entries *entries, char c)
{
    if (next_character(entries) != c)
        return false;
    entries->at++;
    return true;
}

static bool is_separator(char c)
{
    return is_blank(c) || c == ',';
}

static bool needs_no_quotes(char c)
{
    return is_alnum(c) || is_one_of(c, "./_%*?&");
}

static bool take_quoted(struct entries *entries, struct item *item)
{
    buf_clear(&entries->value);
    for (; entries->at < entries->text.len; entries->at++) {
        if (take_character(entries, '\'') && next_character(entries) != '\'') {
            item->value = buf_span(&entries->value);
            return true;
        }
        buf_add_char(&entries->value, next_character(entries));
    }
    return entries_fail(entries, item->value_at, "the quote is not closed");
}

bool entries_next_item(struct entries *entries, struct item *item)
{
    take_while(entries, is_separator);
    if (entries->at == entries->text.len)
        return false;
    item->keyword_at = here(entries);
    item->keyword = take_while(entries, is_alnum);
    if (item->keyword.len == 0)
        return entries_fail(entries, here(entries), "expected a keyword");
    take_while(entries, is_blank);
    if (!take_character(entries, '('))
        return entries_fail(entries, here(entries), "expected ( and a value after the keyword");
    take_while(entries, is_blank);
    item->value_at = here(entries);
    item->is_quoted = take_character(entries, '\'');
    if (!item->is_quoted)
        item->value = take_while(entries, needs_no_quotes);
    else if (!take_quoted(entries, item))
        return false;
    take_while(entries, is_blank);
    if (!take_character(entries, ')'))
        return entries_fail(entries, here(entries),
                            "expected ); a value with blanks or punctuation needs single quotes");
    return item->value.len ||
           entries_fail(entries, item->value_at, "the value is empty; write ' ' for a blank one");
}

void entries_free(struct entries *entries)
{
    buf_free(&entries->text);
    buf_free(&entries->value);
    free(entries->spots.items);
}
