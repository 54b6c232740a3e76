/*
 * Reads JSON (RFC 8259) a value at a time. Text outside all brackets is passed over, so a document
 * may have a heading, or be one of several.
 *
 * Call json_start, then json_next until it gives JSON_END, and then look at `is_flawed`.
 */
#ifndef MQLOG_BASE_JSON_READER_H
#define MQLOG_BASE_JSON_READER_H

#include "base/buf.h"
#include "base/memory.h"

/* JSON_WORD is true, false or null. JSON_OBJECT and JSON_ARRAY come before what is in them. */
enum json_kind { JSON_END, JSON_STRING, JSON_NUMBER, JSON_WORD, JSON_OBJECT, JSON_ARRAY };

struct json_bracket {
    size_t path_len;
    char closer;
};

/* All zeros is ready for json_start. */
struct json_reader {
    struct buf path;  /* the members that lead to the value, each after a NUL; arrays add nothing */
    struct buf value; /* of a string, a number or a word */
    bool is_flawed;   /* a document broke off or broke the grammar, and the rest was not read */

    struct span rest;
    ARRAY(struct json_bracket) open;
    bool needs_comma, has_member;
};

void json_start(struct json_reader *reader, struct span text);
enum json_kind json_next(struct json_reader *reader);
void json_reader_free(struct json_reader *reader);

#endif
