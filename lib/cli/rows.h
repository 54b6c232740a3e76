/*
 * The one way in for every program after mqlog-records. The files may hold whatever mqlog-records
 * recognises, raw rows, or rows of a later stage, in any mix. The consumer gets them decoded, with
 * every column escaped. Rows that came with outcomes still have them.
 */
#ifndef MQLOG_CLI_ROWS_H
#define MQLOG_CLI_ROWS_H

#include "cli/cli.h"
#include "cli/stages.h"

/* For a program that also reads the text of dspmqrte. */
struct route_text_reader {
    bool (*recognises)(struct span line);
    void (*read)(void *context, struct source *source);
    void *context;
};

/* Set what you need of the first five members, and zero the rest. */
struct row_reader {
    bool defers_damage;  /* the program will call cli_report_damage */
    bool is_for_report;  /* if some input cannot be read, the program ends, and prints no rows */
    bool needs_outcomes; /* for cli/joined.h: decoded rows too must go through the txn stage */
    struct route_text_reader route_text;
    struct stages stages; /* for the options of mqlog-decode */

    bool has_decoded_it; /* the row at hand comes from a dump, a message file or a raw row */
    uint64_t rows;       /* sent so far */

    struct row_consumer out;
    struct row row;
    struct buf words;
    const char *file;
    bool has_input;
    uint64_t damaged_read, damaged_sent; /* rows with error= */
};

/* Sends the rows of all the files named. Each file's rows have a `place.file` of their own. */
void cli_read_rows(struct row_reader *reader, struct row_consumer out);

/* Reports the rows that came with error=, less those that another stream had whole. */
void cli_report_damage(struct row_reader *reader, uint64_t mended);

#endif
