/* A runmqdlq rules table: its keywords and their values. */
#ifndef MQLOG_DLQ_RULES_H
#define MQLOG_DLQ_RULES_H

#include "base/map.h"
#include "base/memory.h"
#include "base/source.h"

enum keyword {
    /* Patterns, of text and then of numbers. */
    KEY_DESTQ,
    KEY_DESTQM,
    KEY_FORMAT,
    KEY_APPLNAME,
    KEY_APPLIDAT,
    KEY_USERID,
    KEY_REPLYQ,
    KEY_REPLYQM,
    KEY_REASON,
    KEY_APPLTYPE,
    KEY_MSGTYPE,
    KEY_FEEDBACK,
    KEY_PERSIST,
    /* Actions. */
    KEY_ACTION,
    KEY_FWDQ,
    KEY_FWDQM,
    KEY_HEADER,
    KEY_PUTAUT,
    KEY_RETRY,
    /* Control data. */
    KEY_INPUTQ,
    KEY_INPUTQM,
    KEY_RETRYINT,
    KEY_WAIT,
    KEYWORDS
};

enum { TEXT_PATTERNS = KEY_REASON, PATTERNS = KEY_ACTION };

enum action { ACTION_DISCARD, ACTION_IGNORE, ACTION_RETRY, ACTION_FWD };

extern const char *const action_names[];

/* A pattern that is absent, or is only "*", is not given. */
struct setting {
    bool is_given;
    bool is_variable; /* FWDQ or FWDQM names a field, which `number` gives as its keyword */
    struct span text;
    int32_t number; /* also the place of a word among its choices */
};

struct rule {
    uint64_t line;
    struct setting of[KEYWORDS];
};

/* All zeros is empty. */
struct rules {
    const char *file;
    struct rule control;
    ARRAY(struct rule) list;
    struct map strings;
};

/* Reports the first syntax error as a failure, with its line and column. */
MUST_CHECK bool rules_read(struct rules *rules, struct source *source);
void rules_free(struct rules *rules);

static inline enum action rule_action(const struct rule *rule)
{
    return (enum action)rule->of[KEY_ACTION].number;
}

/* IGNORE and DISCARD cannot fail, so no later rule is tried after them. */
static inline bool rule_is_last_word(const struct rule *rule)
{
    return rule_action(rule) == ACTION_IGNORE || rule_action(rule) == ACTION_DISCARD;
}

static inline bool rule_keeps_header(const struct rule *rule)
{
    return rule_action(rule) == ACTION_FWD && rule->of[KEY_HEADER].number == 0;
}

#endif
