/*
 * Finds the references by which the business knows a message: its keys. A batch has many. They are
 * looked for in the payload behind any MQ headers, in whatever code page that has, or in
 * properties.
 *
 * Call key_finder_open with each value of -k, then key_find for each message.
 *
 * A key set is text that can stand as a value in `attrs`: each key once, in the order found, with
 * commas between. A key is UTF-8 without blanks around it, escaped as a word and with %2C for a
 * comma, so two keys are the same just if their escaped texts are.
 */
#ifndef MQLOG_MQ_BUSINESS_KEY_H
#define MQLOG_MQ_BUSINESS_KEY_H

#include "base/json_reader.h"
#include "base/xml_reader.h"
#include "mq/key_spec.h"
#include "mq/unpacked_row.h"

/* What key_find made of the last message. The set is empty for the last two. */
enum key_result {
    KEY_FOUND,
    KEY_INCOMPLETE, /* it may hold more than its keys name: one is null, or the document breaks off
                     */
    KEY_ABSENT,
    KEY_UNREADABLE /* it is damaged, masked or not whole: PAY-77 cut short would read PAY-7 */
};

/* All zeros finds no key. */
struct key_finder {
    ARRAY(struct key_spec) specs;
    enum key_result result;

    struct buf matches;            /* a key set, but with repeats */
    size_t spec_start;             /* where the matches of the spec in hand begin */
    bool has_whole_path;           /* that spec matched from the top, which beats deeper matches */
    size_t key_depth, blank_depth; /* of its shallowest key, and match that cannot be a key */
    struct buf keys, text, value;
    struct unpacked_row message;
    struct json_reader json;
    struct xml_reader xml;
};

/* Adds a place to look. Reports a failure if `spec` has none of the forms. */
MUST_CHECK bool key_finder_open(struct key_finder *finder, const char *spec);
void key_finder_free(struct key_finder *finder);

static inline bool key_finder_is_open(const struct key_finder *finder)
{
    return finder->specs.count > 0;
}

/* The message's key set, good until the next call. */
struct span key_find(struct key_finder *finder, const struct row *row);

/* Takes the first key of a set, still escaped: unescape_into gives its bytes. False at the end. */
static inline bool key_set_next(struct span *set, struct span *key)
{
    *key = span_take_until(set, ',');
    return key->len > 0;
}

/* Adds a key's bytes in the escaped form that a set has, with no comma before it. */
void key_escape_add(struct buf *out, struct span key);

/* Without the blanks, line ends, NULs and no-break spaces around it. */
struct span key_trim(struct span key);

#endif
