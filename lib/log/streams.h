/*
 * The whole input of a report, gathered before the model sees any of it. That way a queue has its
 * name from its first record on, it is known whether rows are missing, and streams of one log can
 * be put together in any order. The facts of the rows wait in TMPDIR.
 *
 * Call streams_add for each row, streams_finish, and then log_read for each of `logs`.
 */
#ifndef MQLOG_LOG_STREAMS_H
#define MQLOG_LOG_STREAMS_H

#include "base/map.h"
#include "log/facts.h"
#include "stream/backlog.h"

struct spooled_record {
    uint64_t pos, offset;
};

/* The rows up to a TOTAL row, or up to a change of queue manager. */
struct stream {
    uint32_t number;
    struct span qmgr;
    uint64_t from, unfinished_from, to; /* where its facts, and those of INFLIGHT rows, lie */
    uint64_t kept_from, kept_to;        /* and where its kept rows do */
    uint64_t rows, records;
    uint64_t start; /* of its first record, or of the pieces before that */
    uint64_t first_pos, last_pos, last_size, last_slack;
    moment first_time, last_time;
    bool has_outcomes, has_total, has_messages, lacks_data, is_measured, is_disordered,
        has_broken_joins;
    enum why why;     /* why it may not reach the end of the dump */
    struct map names; /* each "QID NAME" that it holds, with a tab between for a purge */
    ARRAY(struct spooled_record) order; /* of its records, only if they came out of order */
};

/* The streams that are parts of one queue manager's log. */
struct log {
    size_t number;
    struct span qmgr;
    ARRAY(struct stream *) streams; /* by their first record */
    uint64_t first_pos, last_pos;   /* 0 if it has only messages from files */
    moment first_time, last_time;
    const struct stream *ends_with;
    enum why why; /* why it may not reach the end of the dump */
    bool is_filtered, has_broken_joins;
};

/* Set the first member, and zero the rest. */
struct streams {
    bool expects_one_log; /* streams are parts of one log unless something shows otherwise */

    ARRAY(struct stream *) all;
    ARRAY(struct log *) logs; /* in the order of the input */
    uint64_t mended;          /* damaged rows that log_read has passed over for a whole copy */
    struct stream *current;
    const char *file; /* of the last row */
    struct spool facts;
    struct backlog kept;
    struct map qmgrs;
    struct buf packed;
};

/* `note` comes back in the row's facts. With `keeps_row`, streams_row can give the row again. */
void streams_add(struct streams *streams, const struct row *row, struct span note, bool keeps_row);

/* Sorts the streams into logs. */
void streams_finish(struct streams *streams);

/* Whether `later` may be more of the same log, though nothing shows that it is. */
bool log_may_go_on_in(const struct log *log, const struct log *later);

/* Warns of each log whose rows were filtered or reordered, and says what follows from that. */
void streams_warn(const struct streams *streams, const char *consequence);

/* For a program that needs one log in order. Reports a failure if the input is not that. */
MUST_CHECK bool streams_are_one_log(const struct streams *streams);

struct facts_consumer {
    void (*take)(void *context, struct row_facts *facts);
    void *context;
};

/* Gives the log's MSG rows, then each of its records once and in order, then its INFLIGHT rows. */
void log_read(struct streams *streams, const struct log *log, struct facts_consumer out);

/* `kept` is from the row's facts. The row is good until the next call. */
void streams_row(struct streams *streams, uint64_t kept, struct row *row);

/* Gives the rows that were kept of one stream, as they came. */
void stream_pass_rows(struct streams *streams, const struct stream *stream,
                      struct row_consumer out);

void streams_free(struct streams *streams);

/* Whether two whole rows with one `pos` are copies of one record. */
bool is_same_record(const struct row_facts *a, const struct row_facts *b);

/* What a TOTAL row says of the `rows` before it: WHY_NONE, or why they may not reach the end. */
enum why total_verdict(const struct row *total, uint64_t rows);

#define TWO_QMGRS                                                                                  \
    "rows of two queue managers, %.*s and %.*s: run this program on each one's rows apart"
#define OUT_OF_ORDER                                                                               \
    "a row is out of log order, or repeated: if the rows are all of one log, put them through "    \
    "sort -n -u first, and before mqlog-decode where chunks overlap"

#endif
