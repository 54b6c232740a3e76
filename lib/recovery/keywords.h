/*
 * Finds values in MQ's messages and command output by the keyword before them, in any case. The
 * sentences around them vary with the version and the language, so none is matched whole.
 */
#ifndef MQLOG_RECOVERY_KEYWORDS_H
#define MQLOG_RECOVERY_KEYWORDS_H

#include "base/moment.h"

/* MQSC's KEY(value). */
struct pair {
    struct span key, value; /* the value has no blanks around it */
    bool closed;            /* false if the bracket is missing, so the value may be cut */
};

/* Takes the next pair, and what stands before it. False if there is none. */
bool take_pair(struct span *text, struct pair *pair);

/* The value of the first whole pair with this key. */
struct span value_of_key(struct span text, const char *key);

/* Adds the words with one blank between, so that a phrase is found wherever a line was broken. */
void add_words(struct buf *out, struct span text);

static inline bool mentions(struct span text, const char *words)
{
    return span_find_nocase(text, words) != NOT_FOUND;
}

/* What follows the first `keyword` that is a whole word, without blanks or "=". Empty if none. */
struct span text_after(struct span text, const char *keyword);

/* Takes the next run of characters that an MQ or data set name can have, less a full stop. */
struct span take_name(struct span *text);

/* The name that directly follows the keyword. */
struct span name_after(struct span text, const char *keyword);

/* An RBA or LRSN, which has 12 or 16 hex digits. Any other count is taken for damage. */
bool address_parse(struct span digits, uint64_t *address);

/* "24061", "2024061", "2024.061" or "2024-03-01" as a midnight. NO_MOMENT for any other word. */
moment date_parse(struct span word);

/* A z/OS listing may keep its first column, which told the printer how far to move. */
#define CARRIAGE_CONTROL "01-+\f"
static inline struct span without_control(struct span text)
{
    return text.len && is_one_of(text.ptr[0], CARRIAGE_CONTROL) ? span_from(text, 1) : text;
}

#endif
