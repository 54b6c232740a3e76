/*
 * Takes apart one line of a job log or SYSLOG: what z/OS put before the message, and the message.
 */
#include "base/hex.h"
#include "input/kind.h"
#include "recovery/joblog.h"
#include "recovery/keywords.h"

/* Carriage control, types, routing codes, system and date; then job and flags. */
enum { WORDS_BEFORE_CLOCK = 5, WORDS_BEFORE_ID = 2, TAG_DIGITS = 3 };

static bool is_csq_id(struct span word)
{
    return word.len == 8 && span_is_nocase(span_first(word, 3), "CSQ") && is_alnum(word.ptr[3]) &&
           span_all(span_part(word, 4, 3), is_digit) && is_one_of(to_upper(word.ptr[7]), "IEADW");
}

bool starts_foreign_message(struct span text)
{
    struct span rest = text;
    const struct span word = span_take_word(&rest);

    if (word.len >= 7 && word.ptr[0] == 'I' && span_all(span_first(word, 3), is_upper))
        return span_all(span_part(word, 3, 3), is_digit) && is_upper(word.ptr[word.len - 1]);
    return span_starts(word, SPAN("$HASP")) || amq_number(text) != 0;
}

static int tag_of(struct span word)
{
    uint64_t tag;

    return word.len == TAG_DIGITS && span_to_u64(word, &tag) ? (int)tag : NO_TAG;
}

int take_trailing_tag(struct span *text)
{
    if (text->len <= TAG_DIGITS || !is_blank(text->ptr[text->len - TAG_DIGITS - 1]))
        return NO_TAG;
    const int tag = tag_of(span_from(*text, text->len - TAG_DIGITS));

    if (tag != NO_TAG)
        text->len -= TAG_DIGITS;
    return tag;
}

/* Takes the first word that is not carriage control standing alone. */
static struct span take_first_word(struct span *line)
{
    const struct span word = span_take_word(line);

    return without_control(word).len ? word : span_take_word(line);
}

/* The console marks a message with "+", "*" or "@". */
static struct span id_of(struct span word)
{
    for (int marks = 0; marks < 2 && word.len && is_one_of(word.ptr[0], "*@" CARRIAGE_CONTROL);
         marks++)
        word = span_from(word, 1);
    if (span_ends(word, SPAN(":")))
        word.len--;
    return is_csq_id(word) ? word : NO_SPAN;
}

static int64_t clock_of(struct span word)
{
    if (word.len >= 9 && is_one_of(word.ptr[3], ".:"))
        word = without_control(word);
    if (word.len < 7 || !(is_one_of(word.ptr[1], ".:") || is_one_of(word.ptr[2], ".:")))
        return NO_MOMENT;
    const int64_t clock = moment_take_clock(&word);

    return clock == NO_MOMENT || word.len ? NO_MOMENT : moment_floor(clock, SECOND);
}

/* "---- MONDAY,    29 JAN 2024 ----" */
static moment banner_date(struct span text)
{
    static const char *const months[] = {"JAN", "FEB", "MAR", "APR", "MAY", "JUN",
                                         "JUL", "AUG", "SEP", "OCT", "NOV", "DEC"};

    span_take_until(&text, ',');
    const uint64_t day = span_u64_or(span_take_word(&text), 0);
    const struct span month = span_first(span_take_word(&text), 3);
    const uint64_t year = span_u64_or(span_take_word(&text), 0);

    for (size_t i = 0; i < COUNT_OF(months); i++)
        if (span_is_nocase(month, months[i]) && day <= 31 && year >= 1900 && year <= 9999)
            return moment_of_date((struct date){(int)year, (int)i + 1, (int)day});
    return NO_MOMENT;
}

static bool is_flags(struct span word)
{
    return word.len == 8 && span_all(word, is_hex);
}

static struct span without_flags(struct span text)
{
    struct span rest = text;

    return is_flags(span_take_word(&rest)) ? rest : text;
}

static bool is_banner(struct span text)
{
    return span_starts(span_skip_blanks(text), SPAN("----")) && mentions(text, "DAY,");
}

/* A job's id is told by its shape, and a job's name by what follows it. */
static bool is_job(struct span word, struct span rest)
{
    struct span ahead = rest;
    const struct span next = span_take_word(&ahead);

    return word.len <= 8 && span_all(word, is_alnum) && !id_of(word).len &&
           ((word.len == 8 && span_all(span_from(word, 3), is_digit)) || is_flags(next) ||
            id_of(next).len || is_banner(rest) || starts_foreign_message(rest));
}

static void read_after_clock(struct log_line *line, struct span rest)
{
    struct span ahead = rest;
    const struct span first = span_take_word(&ahead);

    line->form = LINE_TIMED;
    line->job = is_job(first, ahead) ? first : NO_SPAN;
    line->text = span_skip_blanks(line->job.len ? without_flags(ahead) : rest);
    for (int i = 0; i <= WORDS_BEFORE_ID && !line->id.len; i++)
        line->id = id_of(span_take_word(&rest));
    if (line->id.len)
        line->text = rest;
}

/*
 * A message can hold a date and a time too. They are a prefix only before a message id, in a SYSLOG
 * record, or with no more than a system's name in front.
 */
static bool read_timed(struct log_line *parsed, struct span rest)
{
    struct log_line line = *parsed;
    struct span word = take_first_word(&rest);
    const struct span first = word, type = without_control(word);
    const bool is_record = type.len && is_one_of(type.ptr[0], "NMWOX") &&
                           (type.len <= 2 || span_all(span_from(type, 2), is_hex));

    for (int i = 0; i <= WORDS_BEFORE_CLOCK && word.len && !id_of(word).len; i++) {
        line.clock = i == 0 || line.date != NO_MOMENT ? clock_of(word) : NO_MOMENT;
        if (line.clock != NO_MOMENT) {
            line.opens_several = i > 2 && span_starts(type, SPAN("M"));
            read_after_clock(&line, rest);
            if (!line.id.len && !is_record &&
                (i > 2 || tag_of(first) != NO_TAG || span_any(first, is_lower)))
                return false;
            *parsed = line;
            return true;
        }
        line.date = date_parse(word);
        word = span_take_word(&rest);
    }
    return false;
}

/* SYSLOG's record type, and perhaps its request type. */
static bool is_record_type(struct span word, const char *types)
{
    word = without_control(word);
    return word.len && is_one_of(word.ptr[0], types) &&
           (word.len == 1 || (word.len == 2 && is_one_of(word.ptr[1], "CRIU")));
}

static void read_untimed(struct log_line *line, struct span rest)
{
    const struct span first = take_first_word(&rest);
    struct span after_second = rest;
    const int second_as_tag = tag_of(span_take_word(&after_second));

    line->id = id_of(first);
    if (line->id.len) {
        line->text = rest;
    } else if (tag_of(first) != NO_TAG) {
        line->form = LINE_TAGGED;
        line->tag = tag_of(first);
        line->text = rest;
    } else if (is_record_type(first, "LDE") && second_as_tag != NO_TAG) {
        line->form = LINE_TAGGED;
        line->tag = second_as_tag;
        line->text = without_flags(after_second);
    } else if (is_record_type(first, "S")) {
        line->form = LINE_OVERFLOW;
        line->text = without_flags(rest);
    }
}

/* Behind a prefix such as grep's, an error still counts, and so does news of structures and logs.
 */
static void read_after_unknown_prefix(struct log_line *line)
{
    for (struct span rest = line->text; (rest = span_from(rest, span_find_nocase(rest, "CSQ"))).len;
         rest = span_from(rest, 1)) {
        if (is_csq_id(span_first(rest, 8)) &&
            (is_one_of(to_upper(rest.ptr[7]), "EAD") || span_starts(rest, SPAN("CSQJ")) ||
             span_starts(rest, SPAN("CSQE")))) {
            line->form = line->form == LINE_TIMED ? LINE_TIMED : LINE_BARE;
            line->id = span_first(rest, 8);
            line->text = span_from(rest, 8);
            return;
        }
    }
}

struct log_line log_line_parse(struct span line)
{
    struct log_line parsed = {
        .date = NO_MOMENT, .clock = NO_MOMENT, .tag = NO_TAG, .text = span_trim(line)};

    span_take(&parsed.text, SPAN("\f"));
    if (!read_timed(&parsed, parsed.text))
        read_untimed(&parsed, parsed.text);
    if (!parsed.id.len)
        read_after_unknown_prefix(&parsed);
    if (!parsed.id.len && is_banner(parsed.text)) {
        parsed.form = LINE_BANNER;
        parsed.date = banner_date(parsed.text);
    }
    return parsed;
}
