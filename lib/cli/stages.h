/*
 * The records and decode stages, joined inside one process. What comes out is what the pipeline of
 * mqlog-records and mqlog-decode would have written, and the next program parsed.
 */
#ifndef MQLOG_CLI_STAGES_H
#define MQLOG_CLI_STAGES_H

#include "decode/decoder.h"
#include "input/row_maker.h"

/* All zeros decodes as mqlog-decode does without options. */
struct stages {
    enum byte_order order;
    bool leaves_out_bodies;
    struct row_consumer out;

    struct layout layout;
    bool has_layout;
    struct row_maker maker;
    struct decoder decoder;
    bool is_decoding;
    struct buf cells;
};

/* Adds a layout file. With NULL, makes sure of a layout: that of MQLOG_LAYOUT, if none is loaded.
 */
void stages_load_layout(struct stages *stages, const char *path);

/* For the readers of input/readers.h. Its rows go through the decode stage. */
struct row_maker *stages_maker(struct stages *stages, struct span qmgr);

/* Takes a raw row that was read from a stream. */
void stages_decode(struct stages *stages, struct row *row);

/* Sends all rows that are still waiting. More input may follow. */
void stages_flush(struct stages *stages);
void stages_free(struct stages *stages);

#endif
