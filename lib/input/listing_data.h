/*
 * The hex lines of an amqsbcg listing: an offset in hex, a colon, 16 bytes in groups, and the same
 * as text in quotes. A line has up to 19 bytes where that keeps a character whole. Each line's
 * bytes go to its offset, so what was blanked out or left out does not move the rest.
 *
 * For each message call listing_data_start, listing_data_line for each line, and
 * listing_data_finish.
 */
#ifndef MQLOG_INPUT_LISTING_DATA_H
#define MQLOG_INPUT_LISTING_DATA_H

#include "input/hexdump.h"

/* Stands for a byte that is not in the listing. In EBCDIC it is the substitute character. */
#define LOST_BYTE '?'

/* All zeros is ready for use. */
struct listing_data {
    struct buf bytes;
    uint64_t claimed; /* the stated length, or NO_LENGTH; set it before the first line */
    bool has_lines;
    struct flaw flaw;

    struct buf waiting; /* the last line after its colon, until the next offset gives its count */
    uint64_t offset, waiting_line;
    size_t filled; /* with LOST_BYTE, between lines */
    struct flaw altered;
    unsigned foreign_gutters;
};

/* Takes the offset and the colon from a trimmed hex line. False if it is none. */
bool listing_take_offset(struct span *line, uint64_t *offset);

void listing_data_start(struct listing_data *data);

/* `text` is what listing_take_offset left. */
void listing_data_line(struct listing_data *data, uint64_t offset, struct span text, uint64_t line);

/* `line` is where the message ended. */
void listing_data_finish(struct listing_data *data, uint64_t line);
void listing_data_free(struct listing_data *data);

#endif
