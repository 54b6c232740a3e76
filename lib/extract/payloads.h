/* Message bodies, to one stream of bytes or to a folder with a file for each and summary.txt. */
#ifndef MQLOG_EXTRACT_PAYLOADS_H
#define MQLOG_EXTRACT_PAYLOADS_H

#include "base/map.h"
#include "base/outfile.h"
#include "mq/unpacked_row.h"

/* Set the options, and zero the rest. */
struct payloads {
    const char *folder;
    bool replace, only_summary;
    bool without_headers, as_utf8, is_for_terminal;
    bool takes_all; /* compaction copies too, and in a stream of bytes damaged messages */

    struct unpacked_row message;
    struct buf text, name;
    struct outfile file, summary;
    struct map uses; /* of each file name */
    uint64_t written, copies, damaged, masked, without_data;
};

void payloads_write(struct payloads *payloads, const struct row *row, struct sink *out);

/* Makes the folder and starts the summary. Call it before payloads_save. */
void payloads_open_folder(struct payloads *payloads);

/* Returns the name of the row's file, or an empty span if it gets none. */
struct span payloads_save(struct payloads *payloads, const struct row *row);

/* Completes the summary, says what was left out, and frees the rest. */
void payloads_finish(struct payloads *payloads);

#endif
