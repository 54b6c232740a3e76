/*
 * Finds the probe's messages in a dump, and from them the layout of a stored message. A field is
 * placed only where it has the expected value in every one of them.
 *
 * Zero it, give it the reader's rows, and call survey_finish.
 */
#ifndef MQLOG_CHECK_SURVEY_H
#define MQLOG_CHECK_SURVEY_H

#include "check/probe.h"
#include "mq/layout.h"

/* The record that holds a probe message's header. */
struct specimen {
    struct buf bytes;
    size_t mark_at; /* where the text of its body starts */
    uint32_t slot;
    moment time;
};

struct survey {
    struct specimen specimens[PROBE_MESSAGES];
    struct buf large_body;

    /* Of the large message's later pieces. */
    size_t parts, part_header_size, earliest_offset;
    uint32_t earliest_slot;
    bool part_headers_differ;
};

enum survey_result {
    SURVEY_FAILED,  /* a failure has been reported */
    SURVEY_LACKING, /* messages cannot be read or replayed without a field that is absent */
    SURVEY_DONE
};

void survey_take(void *survey, struct row *row);

/* Sets the layout, adds a comment line for each doubt to `notes`, and frees the survey. */
enum survey_result survey_finish(struct survey *survey, struct layout *layout, struct buf *notes);

#endif
