/*
 * The whole input of a report, gathered before the model sees any of it. That way a queue has its
 * name from its first record on, it is known whether rows are missing, and the parts of one log can
 * be put together in any order. The facts of the rows wait in TMPDIR.
 *
 * - A stream is a run of rows with one source: one dump, or one run of mqlog-txn.
 * - A selection is a stream from mqlog-txn that has since lost rows, as to grep.
 * - A log is all the streams that are parts of one queue manager's log. They may overlap.
 *
 * The rows are decoded, and may have been through mqlog-txn. Only the rows are looked at, never the
 * files that they came in, so files in any order, or joined by cat, give the same logs.
 *
 * Call streams_add for each row, streams_finish, and then log_read for each of `logs`.
 */
#ifndef MQLOG_LOG_STREAMS_H
#define MQLOG_LOG_STREAMS_H

#include "base/map.h"
#include "log/facts.h"
#include "stream/backlog.h"

/* The facts of all rows, packed by log/cursor.c. */
struct facts_store {
    struct spool spool;
    struct row_facts firsts[OP_COUNT]; /* of the first row with each op, without the spans */
    bool has_first[OP_COUNT];
    struct buf packed;
};

struct spooled_row {
    uint64_t pos, offset;
};

/* The rows of one dump, of one run of mqlog-txn, or of one selection from those. */
struct stream {
    uint32_t number;
    struct span qmgr;
    uint64_t from, to; /* where its facts lie in the store's spool */
    uint64_t rows, records, highest_pos;
    uint64_t start;   /* the pos of its first record, or of the pieces before that */
    uint64_t skipped; /* the unused end of an extent, just before `start` */
    uint64_t first_pos, last_pos, last_size, last_slack;
    struct window times; /* the earliest and the latest of its records' own times */
    bool has_outcomes;   /* it has been through mqlog-txn */
    bool has_total;      /* it ends with a TOTAL row */
    bool has_messages;   /* it has MSG rows, which are from a file of messages */
    bool has_unnamed_queue, has_broken_joins;
    bool lacks_data, needs_clock, is_measured, is_disordered;
    bool is_ended;    /* by the last record of a dump, or by a row that only follows the records */
    enum why why;     /* why it may not reach the end of the dump */
    struct map names; /* each "QID NAME" in its records; a purge has a tab for the blank */
    ARRAY(struct spooled_row) order; /* of its rows, only if they came out of order */
};

/* False where rows have been removed or moved since mqlog-txn wrote them. */
static inline bool stream_has_all_rows(const struct stream *stream)
{
    return !stream->has_outcomes ||
           (stream->has_total && stream->why != WHY_FILTERED && !stream->is_disordered);
}

/* The streams that are parts of one queue manager's log. */
struct log {
    size_t number;
    struct span qmgr;
    ARRAY(struct stream *) streams; /* by their first record */
    uint64_t first_pos, last_pos;   /* 0 if it has only messages from files */
    moment first_time, last_time;
    const struct stream *ends_with; /* the stream that reaches furthest */
    enum why why;                   /* why it may not reach the end of the dump */
    bool has_broken_joins;          /* the TOTAL of a selection says so */

    uint64_t after, up_to; /* see log_limit */
    struct spool timings;  /* of the records that need the clock */
    uint64_t mended;       /* this log's share of `mended` in struct streams */
};

/* Set the first member, and zero the rest. */
struct streams {
    bool expects_one_log; /* streams are parts of one log unless something shows otherwise */

    ARRAY(struct stream *) all;
    ARRAY(struct log *) logs; /* in the order of the input */
    uint64_t mended;          /* damaged rows that log_read has passed over for a whole copy */
    struct backlog kept;      /* the rows that streams_row can give again */

    size_t first_unclaimed; /* in `all`: the first stream since the last TOTAL row */
    size_t steps_back;      /* how many of the last streams began only because `pos` fell */
    uint64_t rows, totals, last_total; /* `last_total` is the count on the last TOTAL row */
    struct facts_store facts;
    struct map qmgrs;
    struct map closings; /* the `closed` of each record that has one, by its pos */
    struct buf key;
};

/* `note` comes back in the row's facts. With `keeps_row`, streams_row can give the row again. */
void streams_add(struct streams *streams, const struct row *row, struct span note, bool keeps_row);

/* Sorts the streams into logs, and gives their records times. */
void streams_finish(struct streams *streams);

/* `kept` is from the row's facts. The row is good until the next call. */
void streams_row(struct streams *streams, uint64_t kept, struct row *row);
void streams_free(struct streams *streams);

/* Whether `later` may be more of the same log, though nothing shows that it is. */
bool log_may_go_on_in(const struct log *log, const struct log *later);

/* Says which logs may not reach the end of their dumps, and what follows from that. */
void streams_warn(const struct streams *streams, const char *consequence);

/* If dmpmqlog ended the log's last dump with an error, quotes that and says when the log ends. */
void log_tell_closing(const struct streams *streams, const struct log *log);

/* For a program that needs one log in order. Reports a failure if the input is not that. */
MUST_CHECK bool streams_are_one_log(const struct streams *streams);

struct facts_consumer {
    void (*take)(void *context, struct row_facts *facts);
    void *context;
};

/* Gives each of the log's records once and in order, with its time, and its other rows between. */
void log_read(struct streams *streams, struct log *log, struct facts_consumer out);

/*
 * From now on log_read gives only the records past `after`, and if `up_to` is not 0, no further
 * than that. `time` is that of the record at `after`.
 */
void log_limit(struct streams *streams, struct log *log, uint64_t after, uint64_t up_to,
               moment time);

/* Whether two rows with one `pos` cannot be copies of one record, not even garbled ones. */
bool records_conflict(const struct row_facts *a, const struct row_facts *b);

#define TWO_QMGRS                                                                                  \
    "rows of two queue managers, %.*s and %.*s: run this program on each one's rows apart"
#define OUT_OF_ORDER                                                                               \
    "a row is out of log order, or repeated: if the rows are all of one log, put them through "    \
    "sort -n -u first, and before mqlog-decode where chunks overlap"

#endif
