/*
 * Reads the record stream for a program. Input that is no stream, or has not been through the
 * stage that the program needs, ends it with the command that mends that.
 */
#ifndef MQLOG_CLI_ROWS_H
#define MQLOG_CLI_ROWS_H

#include "cli/cli.h"
#include "input/text.h"

enum stage { STAGE_RECORDS, STAGE_DECODED, STAGE_TXN };

/* Set the first two members, and zero the rest. */
struct row_reader {
    enum stage needs;
    bool defers_damage; /* the program will call cli_report_damage */

    struct row row;
    struct source source;
    bool is_open;
    uint64_t rows, rows_in_file, damaged;
    struct stray_line stray;
};

/* The next row of the files named, good until the next call. NULL at the end. */
struct row *cli_next_row(struct row_reader *reader);

/*
 * For a program that opens its files itself: hands over an open source, and any line that it
 * skipped. cli_row_in_source gives the rows, and closes it at the end.
 */
void cli_adopt_source(struct row_reader *reader, const struct source *source,
                      const struct stray_line *stray);
struct row *cli_row_in_source(struct row_reader *reader);

/* Reports the rows with error=, less those that another stream had whole. */
void cli_report_damage(struct row_reader *reader, uint64_t mended);

#endif
