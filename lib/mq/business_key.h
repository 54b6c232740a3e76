/*
 * Finds the reference by which the business knows a message: its key. It is looked for in the
 * payload behind any MQ headers, in whatever code page that has, or in a property.
 *
 * Call key_finder_open with the value of -k, then key_find for each message.
 */
#ifndef MQLOG_MQ_BUSINESS_KEY_H
#define MQLOG_MQ_BUSINESS_KEY_H

#include <regex.h>

#include "base/memory.h"
#include "mq/properties.h"
#include "mq/unpacked_row.h"

#define KEY_SPEC_FORMS "json:NAME, xml:NAME, prop:FOLDER.NAME, at:OFFSET,LENGTH or re:ERE"

enum { KEY_SIZE_LIMIT = 1024 };

enum key_syntax { KEY_NOT_ASKED, KEY_IN_JSON, KEY_IN_XML, KEY_IN_PROPERTY, KEY_AT, KEY_BY_REGEX };

/* What key_find made of the last message. */
enum key_result { KEY_FOUND, KEY_ABSENT, KEY_AMBIGUOUS, KEY_UNREADABLE, KEY_RESULT_COUNT };

/* All zeros finds no key. */
struct key_finder {
    enum key_syntax syntax;
    enum key_result result;

    struct buf name; /* a path has a dot before each name */
    size_t offset, length;
    regex_t regex;

    bool has_whole_path; /* `key` was found at exactly that path, which beats any deeper one */
    struct buf key, text, path, value;
    ARRAY(size_t) parents; /* the length of `path` at each open bracket */
    struct unpacked_row message;
    struct property_reader xml;
};

/* Reports a failure if `spec` has none of the forms. */
MUST_CHECK bool key_finder_open(struct key_finder *finder, const char *spec);
void key_finder_free(struct key_finder *finder);

/*
 * The key as plain UTF-8 without blanks around it, good until the next call. It is empty if the
 * message has none, has several that differ, or is not whole: PAY-77 cut short would read PAY-7.
 */
struct span key_find(struct key_finder *finder, const struct row *row);

/* Without the blanks, line ends, NULs and no-break spaces around it. */
struct span key_trim(struct span key);

#endif
