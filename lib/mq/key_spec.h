/* One value of -k: where in a message its keys are. */
#ifndef MQLOG_MQ_KEY_SPEC_H
#define MQLOG_MQ_KEY_SPEC_H

#include <regex.h>

#include "base/buf.h"

#define KEY_SPEC_FORMS "json:NAME, xml:NAME, prop:FOLDER.NAME, at:OFFSET,LENGTH or re:ERE"

enum { KEY_SIZE_LIMIT = 1024 };

enum key_syntax { KEY_IN_JSON, KEY_IN_XML, KEY_IN_PROPERTY, KEY_AT, KEY_BY_REGEX };

struct key_spec {
    enum key_syntax syntax;
    struct buf name; /* a key of `attrs`, or a path, which has a NUL for each "/" of xml: */
    size_t offset, length;
    regex_t *regex;
};

/*
 * Fills a zeroed spec, or reports a failure. A spec that `was_saved` by an earlier release is not
 * refused for its backslashes: it gets a warning, and is used in the form that works.
 */
MUST_CHECK bool key_spec_parse(struct key_spec *spec, const char *text, bool was_saved);
void key_spec_free(struct key_spec *spec);

#endif
