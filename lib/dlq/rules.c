#include "dlq/rules.h"

#include "dlq/entries.h"
#include "mq/constants.h"

enum { RULE_LIMIT = 2000, LARGEST_NUMBER = 999999999 };

const char *const action_names[] = {"DISCARD", "IGNORE", "RETRY", "FWD"};

enum syntax { TEXT_PATTERN, NUMBER_PATTERN, NAME, CHOICE, COUNT, CHOICE_OR_COUNT };

static const struct keyword_type {
    const char *name;
    enum syntax syntax;
    int detail;          /* a field's size, a family of constants, or the least count */
    const char *choices; /* the first is the default */
} keywords[KEYWORDS] = {
    [KEY_DESTQ] = {"DESTQ", TEXT_PATTERN, 48, NULL},
    [KEY_DESTQM] = {"DESTQM", TEXT_PATTERN, 48, NULL},
    [KEY_FORMAT] = {"FORMAT", TEXT_PATTERN, 8, NULL},
    [KEY_APPLNAME] = {"APPLNAME", TEXT_PATTERN, 28, NULL},
    [KEY_APPLIDAT] = {"APPLIDAT", TEXT_PATTERN, 32, NULL},
    [KEY_USERID] = {"USERID", TEXT_PATTERN, 12, NULL},
    [KEY_REPLYQ] = {"REPLYQ", TEXT_PATTERN, 48, NULL},
    [KEY_REPLYQM] = {"REPLYQM", TEXT_PATTERN, 48, NULL},
    [KEY_REASON] = {"REASON", NUMBER_PATTERN, FAMILY_REASON, NULL},
    [KEY_APPLTYPE] = {"APPLTYPE", NUMBER_PATTERN, FAMILY_APPL_TYPE, NULL},
    [KEY_MSGTYPE] = {"MSGTYPE", NUMBER_PATTERN, FAMILY_MSG_TYPE, NULL},
    [KEY_FEEDBACK] = {"FEEDBACK", NUMBER_PATTERN, FAMILY_REASON, NULL},
    [KEY_PERSIST] = {"PERSIST", NUMBER_PATTERN, FAMILY_PERSISTENCE, NULL},
    [KEY_ACTION] = {"ACTION", CHOICE, 0, "DISCARD IGNORE RETRY FWD"},
    [KEY_FWDQ] = {"FWDQ", NAME, 48, NULL},
    [KEY_FWDQM] = {"FWDQM", NAME, 48, NULL},
    [KEY_HEADER] = {"HEADER", CHOICE, 0, "YES NO"},
    [KEY_PUTAUT] = {"PUTAUT", CHOICE, 0, "DEF CTX"},
    [KEY_RETRY] = {"RETRY", COUNT, 1, NULL},
    [KEY_INPUTQ] = {"INPUTQ", NAME, 48, NULL},
    [KEY_INPUTQM] = {"INPUTQM", NAME, 48, NULL},
    [KEY_RETRYINT] = {"RETRYINT", COUNT, 0, NULL},
    [KEY_WAIT] = {"WAIT", CHOICE_OR_COUNT, 0, "YES NO"},
};

struct parser {
    struct rules *rules;
    struct entries entries;
    struct item item;
    struct buf folded;
    uint32_t seen; /* a bit for each keyword of this entry */
    struct spot spots[KEYWORDS];
};

#define BAD_VALUE(parser, ...)                                                                     \
    entries_fail(&(parser)->entries, (parser)->item.value_at, __VA_ARGS__)

static bool read_count(struct span value, int least, int32_t *number)
{
    return span_to_i32(value, number) && *number >= least && *number <= LARGEST_NUMBER;
}

static bool read_choice(struct span value, const char *choices, int32_t *number)
{
    struct span rest = span_of(choices);

    for (*number = 0; rest.len; ++*number)
        if (span_equal(span_take_word(&rest), value))
            return true;
    return false;
}

static bool is_not_in_names(char c)
{
    return c == '*' || c == '?' || c == '&';
}

static bool read_variable(enum keyword keyword, struct span value, struct setting *setting)
{
    const enum keyword fields[] = {keyword == KEY_FWDQ ? KEY_DESTQ : KEY_DESTQM,
                                   keyword == KEY_FWDQ ? KEY_REPLYQ : KEY_REPLYQM};

    if ((keyword != KEY_FWDQ && keyword != KEY_FWDQM) || !span_take(&value, SPAN("&")))
        return false;
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        if (span_is_nocase(value, keywords[fields[i]].name)) {
            setting->is_variable = true;
            setting->number = (int32_t)fields[i];
        }
    }
    return setting->is_variable;
}

static bool read_text(struct parser *parser, enum keyword keyword, struct span value,
                      struct setting *setting)
{
    const struct keyword_type *type = &keywords[keyword];
    size_t len = 0;

    if (read_variable(keyword, value, setting))
        return true;
    for (size_t i = 0; i < value.len; i++)
        len += value.ptr[i] != '*';
    if (type->syntax == NAME && span_any(value, is_not_in_names))
        return BAD_VALUE(parser, "%s takes a name%s, without wildcards", type->name,
                         keyword == KEY_FWDQ    ? ", &DESTQ or &REPLYQ"
                         : keyword == KEY_FWDQM ? ", &DESTQM or &REPLYQM"
                                                : "");
    if (len > (size_t)type->detail)
        return BAD_VALUE(parser, "%s holds at most %d characters", type->name, type->detail);
    if (keyword == KEY_FWDQ && span_trim(value).len == 0)
        return BAD_VALUE(parser, "FWDQ may not be blank");
    if (!parser->item.is_quoted && span_any(parser->item.value, is_lower))
        warning(&(struct place){.file = parser->rules->file, .line = parser->item.value_at.line},
                "runmqdlq turns unquoted lower case to upper case, so this is %s(%.*s): put it in "
                "single quotes to "
                "keep the case",
                type->name, SPAN_ARG(value));
    setting->is_given = !span_all(value, is_asterisk);
    setting->text = map_intern(&parser->rules->strings, span_without_trailing_spaces(value));
    return true;
}

static bool read_value(struct parser *parser, enum keyword keyword, struct setting *setting)
{
    const struct keyword_type *type = &keywords[keyword];
    const bool keeps_case =
        parser->item.is_quoted && (type->syntax == TEXT_PATTERN || type->syntax == NAME);
    const struct span value = buf_set(&parser->folded, parser->item.value);

    for (size_t i = 0; !keeps_case && i < value.len; i++)
        parser->folded.ptr[i] = to_upper(value.ptr[i]);
    setting->is_given = true;
    switch (type->syntax) {
    case NUMBER_PATTERN:
        setting->is_given = !span_is(value, "*");
        if (keyword == KEY_APPLTYPE && span_is(value, "MQAT_DEFAULT"))
            warning(
                &(struct place){.file = parser->rules->file, .line = parser->item.value_at.line},
                "MQAT_DEFAULT is taken for MQAT_UNIX, as on Linux and AIX: for a handler "
                "that runs elsewhere, write that platform's name");
        return !setting->is_given || read_count(value, 0, &setting->number) ||
               constant_value((enum family)type->detail, value, &setting->number) ||
               BAD_VALUE(parser,
                         "%s takes a number up to 999999999, one of MQ's names for it, or *",
                         type->name);
    case CHOICE:
        return read_choice(value, type->choices, &setting->number) ||
               BAD_VALUE(parser, "%s takes one of: %s", type->name, type->choices);
    case COUNT:
        return read_count(value, type->detail, &setting->number) ||
               BAD_VALUE(parser, "%s takes a number from %d to 999999999", type->name,
                         type->detail);
    case CHOICE_OR_COUNT:
        return read_choice(value, type->choices, &setting->number) ||
               read_count(value, 0, &setting->number) ||
               BAD_VALUE(parser, "%s takes YES, NO or a number of seconds", type->name);
    default:
        return read_text(parser, keyword, value, setting);
    }
}

static bool has_seen(const struct parser *parser, enum keyword keyword)
{
    return (parser->seen >> keyword & 1) != 0;
}

static bool read_item(struct parser *parser, struct rule *rule)
{
    const struct spot at = parser->item.keyword_at;
    enum keyword keyword = 0;

    while (keyword < KEYWORDS && !span_is_nocase(parser->item.keyword, keywords[keyword].name))
        keyword++;
    if (keyword == KEYWORDS)
        return entries_fail(&parser->entries, at, "this is not a keyword of a rules table");
    if (has_seen(parser, keyword))
        return entries_fail(&parser->entries, at, "%s occurs twice in one entry",
                            keywords[keyword].name);
    if (parser->seen && (keyword >= KEY_INPUTQ) != (parser->seen >> KEY_INPUTQ != 0))
        return entries_fail(&parser->entries, at, "control data and a rule cannot share an entry");
    if (keyword >= KEY_INPUTQ && (parser->rules->control.line || parser->rules->list.count))
        return entries_fail(&parser->entries, at,
                            "control data must be one entry, and the first: join its lines with +");
    parser->seen |= (uint32_t)1 << keyword;
    parser->spots[keyword] = at;
    return read_value(parser, keyword, &rule->of[keyword]);
}

static bool check_rule(struct parser *parser, const struct rule *rule, struct spot start)
{
    if (!has_seen(parser, KEY_ACTION))
        return entries_fail(
            &parser->entries, start,
            "the rule has no ACTION; if it goes on in the next line, end this one with +");
    if (rule_action(rule) == ACTION_FWD && !has_seen(parser, KEY_FWDQ))
        return entries_fail(&parser->entries, parser->spots[KEY_ACTION], "ACTION(FWD) needs FWDQ");
    for (enum keyword keyword = KEY_FWDQ; keyword <= KEY_HEADER; keyword++)
        if (rule_action(rule) != ACTION_FWD && has_seen(parser, keyword))
            return entries_fail(&parser->entries, parser->spots[keyword],
                                "%s goes only with ACTION(FWD)", keywords[keyword].name);
    return parser->rules->list.count < RULE_LIMIT ||
           entries_fail(&parser->entries, start, "the table has more than the limit of %d rules",
                        RULE_LIMIT);
}

static bool read_entry(struct parser *parser)
{
    const struct spot start = parser->entries.spots.items[0];
    struct rule rule = {.line = start.line};

    parser->seen = 0;
    while (entries_next_item(&parser->entries, &parser->item))
        if (!read_item(parser, &rule))
            return false;
    if (parser->entries.has_failed)
        return false;
    if (parser->seen >> KEY_INPUTQ)
        parser->rules->control = rule;
    else if (check_rule(parser, &rule, start))
        *ARRAY_PUSH(parser->rules->list) = rule;
    return !parser->entries.has_failed;
}

bool rules_read(struct rules *rules, struct source *source)
{
    struct parser parser = {.rules = rules, .entries.source = source};

    rules->file = source->place.file;
    while (entries_next(&parser.entries) && read_entry(&parser))
        continue;
    if (!parser.entries.has_failed && rules->list.count == 0)
        entries_fail(&parser.entries, (struct spot){(uint32_t)source->place.line + 1, 1},
                     "the table has no rule");
    entries_free(&parser.entries);
    buf_free(&parser.folded);
    return !parser.entries.has_failed;
}

void rules_free(struct rules *rules)
{
    free(rules->list.items);
    map_free(&rules->strings);
}
