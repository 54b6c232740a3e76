#include "mq/key_spec.h"

#include "base/memory.h"
#include "base/notice.h"
#include "mq/key_pattern.h"
#include "mq/unpacked_row.h"
#include "stream/escape.h"

static bool parse_path(struct key_spec *spec, enum key_syntax syntax, struct span path)
{
    spec->syntax = syntax;
    if (!span_take(&path, SPAN("$.")) && !span_take(&path, SPAN(".")))
        span_take(&path, SPAN("/"));
    for (size_t i = 0; i < path.len; i++)
        buf_add_char(&spec->name,
                     (char)(syntax == KEY_IN_XML && path.ptr[i] == '/' ? '\0' : path.ptr[i]));
    return path.len > 0;
}

static bool parse_property(struct key_spec *spec, struct span name)
{
    const size_t dot = span_index(name, '.');

    spec->syntax = KEY_IN_PROPERTY;
    buf_add(&spec->name, SPAN("prop."));
    escape_add_word(&spec->name, name);
    return dot > 0 && dot != NOT_FOUND && dot + 1 < name.len;
}

static bool parse_field(struct key_spec *spec, struct span numbers)
{
    uint64_t offset, length;

    if (!span_to_u64(span_take_until(&numbers, ','), &offset) || !span_to_u64(numbers, &length) ||
        offset > MESSAGE_LIMIT || length == 0 || length > KEY_SIZE_LIMIT)
        return false;
    spec->syntax = KEY_AT;
    spec->offset = (size_t)offset;
    spec->length = (size_t)length;
    return true;
}

static bool compile(struct key_spec *spec, const char *pattern)
{
    regex_t *regex = memory_zeroed(1, sizeof *regex);
    const int error = regcomp(regex, pattern, REG_EXTENDED | REG_NEWLINE);
    char problem[128];

    if (error) {
        regerror(error, regex, problem, sizeof problem);
        free(regex);
        failure(NULL, "-k: the regular expression is not valid: %s", problem);
        return false;
    }
    spec->regex = regex;
    if (regex->re_nsub != 1)
        failure(NULL, "-k: the regular expression must have one group, around the key, as in "
                      "re:REF=([A-Z0-9-]+)");
    return regex->re_nsub == 1;
}

#define BACKSLASH_RULE                                                                             \
    "a POSIX regular expression has no \\r or \\d, and takes a backslash inside brackets as "      \
    "itself"

static bool parse_regex(struct key_spec *spec, const char *pattern, bool was_saved)
{
    const enum pattern_form form = key_pattern_translate(span_of(pattern), &spec->name);
    const char *posix = buf_string(&spec->name);

    spec->syntax = KEY_BY_REGEX;
    if (form == PATTERN_POSIX)
        return compile(spec, pattern);
    if (was_saved) {
        pattern = form == PATTERN_TRANSLATED ? posix : pattern;
        warning(NULL,
                "the saved -k may have given wrong keys, since " BACKSLASH_RULE
                "; this run uses re:%s; give -k to replace the saved one",
                pattern);
        return compile(spec, pattern);
    }
    if (form == PATTERN_TRANSLATED)
        failure(NULL, "-k: " BACKSLASH_RULE ": write -k 're:%s'", posix);
    else
        failure(NULL, "-k: " BACKSLASH_RULE ": use classes such as [^[:cntrl:]] and [[:digit:]], "
                      "put ] first inside brackets, and match a backslash with \\\\ outside them");
    return false;
}

bool key_spec_parse(struct key_spec *spec, const char *text, bool was_saved)
{
    struct span rest = span_of(text);
    bool sound = false;

    if (span_take(&rest, SPAN("re:")))
        return parse_regex(spec, rest.ptr, was_saved);
    if (span_take(&rest, SPAN("json:")))
        sound = parse_path(spec, KEY_IN_JSON, rest);
    else if (span_take(&rest, SPAN("xml:")))
        sound = parse_path(spec, KEY_IN_XML, rest);
    else if (span_take(&rest, SPAN("prop:")))
        sound = parse_property(spec, rest);
    else if (span_take(&rest, SPAN("at:")))
        sound = parse_field(spec, rest);
    if (!sound)
        failure(NULL, "-k: '%.80s' does not say where the key is: give " KEY_SPEC_FORMS, text);
    return sound;
}

void key_spec_free(struct key_spec *spec)
{
    if (spec->regex)
        regfree(spec->regex);
    free(spec->regex);
    buf_free(&spec->name);
}
