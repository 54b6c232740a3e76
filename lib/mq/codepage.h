/*
 * Text in MQ's coded character sets (CCSIDs). UTF-16, Latin-1 and EBCDIC 37, 500 and 1047 are built
 * in; the others come from iconv(3).
 */
#ifndef MQLOG_MQ_CODEPAGE_H
#define MQLOG_MQ_CODEPAGE_H

#include "base/buf.h"
#include "base/bytes.h"

enum {
    CCSID_EBCDIC_US = 37,
    CCSID_EBCDIC = 500,
    CCSID_LATIN1 = 819,
    CCSID_UTF16 = 1200,
    CCSID_UTF8 = 1208
};

bool ccsid_is_ebcdic(int32_t ccsid);
bool ccsid_is_utf16(int32_t ccsid);

/* Whether this system's iconv has only a table that is near to IBM's. */
bool ccsid_is_approximate(int32_t ccsid);

/* By code page 37, which is enough for names. */
char ebcdic_to_latin1(char c);

/* The order of integers that an Encoding field states. */
enum byte_order encoding_order(int32_t encoding);

enum conversion {
    CONVERSION_NEEDLESS, /* the bytes are the text, and nothing was added */
    CONVERSION_DONE,
    CONVERSION_FLAWED, /* done, with U+FFFD for bytes that mean nothing */
    CONVERSION_UNKNOWN /* no converter, and nothing was added */
};

/* Adds the text as UTF-8. `order` is for UTF-16 without a byte-order mark. */
enum conversion codepage_convert(struct buf *out, struct span bytes, int32_t ccsid,
                                 enum byte_order order);

/*
 * Adds a fixed-width text field as UTF-8, without its padding. It always succeeds: names use only
 * characters that all EBCDIC code pages share, or that all others do.
 */
void codepage_add_field(struct buf *out, struct span field, int32_t ccsid);

/* Adds UTF-8 text in a single-byte code page or UTF-16. False if it cannot be said there. */
bool codepage_encode(struct buf *out, struct span utf8, int32_t ccsid, enum byte_order order);

#endif
