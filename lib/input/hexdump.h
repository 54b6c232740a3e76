/*
 * The hex lines of a dump: an offset, a colon, bytes in groups of any size, and
 * perhaps a gutter, which shows the same bytes as text. Since a gutter can look like hex, a line
 * waits until the next offset or the stated length says how many bytes it holds.
 *
 * For each block call hexdump_start, hexdump_line for each line, and hexdump_finish.
 */
#ifndef MQLOG_INPUT_HEXDUMP_H
#define MQLOG_INPUT_HEXDUMP_H

#include "input/row_maker.h"

#define NO_LENGTH UINT64_MAX

/* All zeros is ready for use. */
struct hexdump {
    struct buf bytes;
    uint64_t claimed; /* the stated length, or NO_LENGTH; set it before the first line */
    bool has_lines;
    struct flaw flaw;
    size_t intact; /* with a flaw: how many bytes came before it */

    uint64_t offset;    /* that of the waiting line, or else of the next one */
    struct buf waiting; /* the last line, from its first byte, until its count is known */
    uint64_t waiting_line;
    bool is_waiting;
    unsigned radix; /* 0 until two offsets have shown it */
    size_t width;

    struct flaw altered; /* a line that differs a little from its gutter */
    size_t altered_at;
    unsigned foreign_gutters; /* lines in this file that differ a lot from theirs */
};

void hexdump_start(struct hexdump *dump);

/*
 * `line` is the one that the source last gave, or a copy. False if it is no hex line. Following
 * lines of the usual shape are taken straight from the source.
 */
bool hexdump_line(struct hexdump *dump, struct source *source, struct span line);

/* `line` is where the block ended. */
void hexdump_finish(struct hexdump *dump, uint64_t line);
void hexdump_free(struct hexdump *dump);

/* With this many gutters that are not ASCII renderings, those of the file are not compared. */
enum { FOREIGN_GUTTERS = 3 };

enum gutter_match { GUTTER_FITS, GUTTER_DIFFERS, GUTTER_IS_FOREIGN };

/* A gutter is a second copy of the letters and digits, so it shows up a changed hex digit. */
enum gutter_match gutter_compare(struct span bytes, struct span gutter);

#endif
