/* The table of inputs: how each kind shows itself, and what to do about the wrong one. */
#ifndef MQLOG_INPUT_KIND_H
#define MQLOG_INPUT_KIND_H

#include "base/buf.h"

enum input_kind {
    INPUT_UNKNOWN,
    INPUT_DUMP,
    INPUT_UNLOAD,
    INPUT_LISTING,
    INPUT_ROUTE_TEXT,
    INPUT_STREAM,
    INPUT_QUEUE_FILE, /* from here on they are binary */
    INPUT_CATALOGUE,
    INPUT_KINDS
};

/* How many of a file's first bytes the next two functions need. */
enum { KIND_START_SIZE = 8 };

/* The binary kind that starts with these bytes, if any. */
enum input_kind kind_of_start(struct span start);

/*
 * For a compressed file or a log extent, what it is and what to do; otherwise NULL. Where that ends
 * in "|", the name of the reading program belongs after it.
 */
const char *advice_for_binary(struct span start);

/* The text kind that one line gives away, if any. */
enum input_kind kind_of_line(struct span line);

/* Whether a line that is not empty is a row of the stream, or its column names. */
bool is_stream_row(struct span line);

/* Whether a file of some kind other than `own` starts with this line. */
bool opens_other_kind(struct span line, enum input_kind own);

/* For a program that wants another kind: what this one is, and which program reads it. */
const char *kind_advice(enum input_kind kind);

/* The number of a line that starts "AMQ7701:" or "AMQ7701I:", and otherwise 0. */
unsigned amq_number(struct span line);

/* Whether the line starts with these words, however many blanks part them. Takes them if so. */
bool take_words(struct span *line, const char *words);

/* For a listing's line "length - 174 of 200 bytes", or "length - 174 bytes": the two numbers. */
bool listing_states_length(struct span line, uint64_t *shown, uint64_t *whole);

/* A listing's line as it was before any retyping, trimmed, and without the > of a quoted reply. */
struct span line_as_printed(struct buf *copy, struct span line);

/* The words of a heading such as "**** Message ****", whose asterisks Markdown may have eaten. */
struct span heading_words(struct span line);

/* For a listing's line "MQOPEN - 'QUEUE'": leaves only the name. */
bool listing_take_opening(struct span *line);

#endif
