/*
 * The regular expression of -k re:. People write it as they would for Perl or Java, but POSIX has
 * no \r or \d, and takes a backslash inside brackets as itself: [^\r\n] cuts Order-2 to O.
 */
#ifndef MQLOG_MQ_KEY_PATTERN_H
#define MQLOG_MQ_KEY_PATTERN_H

#include "base/buf.h"

enum pattern_form { PATTERN_POSIX, PATTERN_TRANSLATED, PATTERN_UNTRANSLATABLE };

/* Whether POSIX would misread a backslash. For PATTERN_TRANSLATED, `posix` has the form to use. */
enum pattern_form key_pattern_translate(struct span pattern, struct buf *posix);

#endif
