#include "overview/command.h"

#include "base/unicode.h"
#include "base/zone.h"

void operands_add_file(struct operands *operands, const char *path, const char *word)
{
    *(struct operand **)map_obtain(&operands->by_path, span_of(path), sizeof(struct operand *)) =
        map_obtain(&operands->words, span_of(word), sizeof(struct operand));
}

void operands_note_log(struct operands *operands, const char *file, const struct log *log)
{
    struct operand **found = map_find(&operands->by_path, span_of(file));

    if (!found) /* a place calls standard input by another name */
        found = map_find(&operands->by_path, SPAN("-"));
    if (!found)
        return;
    (*found)->has_several_logs |= (*found)->log && (*found)->log != log;
    (*found)->log = log;
}

bool operands_have_log_apart(const struct operands *operands, const struct log *log)
{
    bool has_it = false;

    MAP_EACH (operand, &operands->words, struct operand) {
        if (operand->has_several_logs)
            return false;
        has_it |= operand->log == log;
    }
    return has_it;
}

void operands_free(struct operands *operands)
{
    map_free(&operands->words);
    map_free(&operands->by_path);
}

static bool is_plain(char c)
{
    return is_alnum(c) || is_one_of(c, "._/:,+-=@");
}

static bool is_printable(struct span word)
{
    uint32_t code;

    for (size_t len; word.len; word = span_from(word, len))
        if ((len = utf8_read(word, &code)) == 0 || unicode_is_control(code))
            return false;
    return true;
}

static void add_through_printf(struct buf *command, struct span word)
{
    buf_add_string(command, "\"$(printf '");
    for (size_t i = 0; i < word.len; i++) {
        if (is_plain(word.ptr[i]) && word.ptr[i] != '-')
            buf_add_char(command, word.ptr[i]);
        else
            buf_printf(command, "\\%03o", (unsigned)span_byte(word, i));
    }
    buf_add_string(command, "')\"");
}

/* Closing and opening the quotes after a % keeps it from reading as an escape. */
static void add_in_quotes(struct buf *command, struct span word)
{
    buf_add_char(command, '\'');
    for (size_t i = 0; i < word.len; i++)
        buf_add(command, word.ptr[i] == '\''  ? SPAN("'\"'\"'")
                         : word.ptr[i] == '%' ? SPAN("%''")
                                              : span_part(word, i, 1));
    buf_add_char(command, '\'');
}

void command_add_word(struct buf *command, struct span word)
{
    buf_add_char(command, ' ');
    if (word.len && span_all(word, is_plain))
        buf_add(command, word);
    else if (is_printable(word))
        add_in_quotes(command, word);
    else
        add_through_printf(command, word);
}

/* Only letters, digits and ._/% are in a real name. A wildcard stands in for any others. */
void command_add_name(struct buf *command, const char *option, struct span name)
{
    struct buf pattern = {0};

    for (size_t i = 0; i < name.len; i++) {
        if (is_plain(name.ptr[i]))
            buf_add_char(&pattern, name.ptr[i]);
        else if (!span_ends(buf_span(&pattern), SPAN("*")))
            buf_add_char(&pattern, '*');
        i += name.ptr[i] == '%' ? 2 : 0;
    }
    if (pattern.len) {
        command_add_word(command, span_of(option));
        command_add_word(command, buf_span(&pattern));
    }
    buf_free(&pattern);
}

static void add_time(struct buf *command, moment when)
{
    struct zone_text text;
    const struct span whole = zone_format(&text, when);

    buf_add(command, span_first(whole, sizeof "2024-03-01T09:00:00" - 1));
    buf_add(command, span_from(whole, sizeof "2024-03-01T09:00:00.000" - 1));
}

void command_add_window(struct buf *command, const char *option, struct window time,
                        struct window span)
{
    if (time.from == NO_MOMENT || span.from == NO_MOMENT)
        return;
    const moment from = moment_floor(time.from, SECOND),
                 until = moment_floor(time.until, SECOND) + SECOND;

    if (from <= span.from && until >= span.until)
        return;
    buf_printf(command, " %s ", option);
    if (from > span.from)
        add_time(command, from);
    buf_add_char(command, ',');
    if (until < span.until)
        add_time(command, until);
}

void command_finish(struct buf *command, const struct operands *operands, const struct log *log)
{
    bool options_ended = false;

    if (strcmp(zone_name(), "UTC") != 0) {
        buf_add_string(command, " -z");
        command_add_word(command, span_of(zone_name()));
    }
    MAP_EACH (operand, &operands->words, struct operand) {
        const struct span word = map_key(operand);

        if ((log && operand->log != log) ||
            (span_is(word, "-") && map_count(&operands->words) == 1))
            continue;
        if (word.len > 1 && word.ptr[0] == '-' && !options_ended) {
            buf_add_string(command, " --");
            options_ended = true;
        }
        command_add_word(command, word);
    }
}
