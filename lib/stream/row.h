/*
 * A row of the record stream, as mqlog(5) describes it. Its columns point into a line or into a
 * stage's buffers. They are always escaped, and "no value" is an empty span.
 */
#ifndef MQLOG_STREAM_ROW_H
#define MQLOG_STREAM_ROW_H

#include "base/notice.h"
#include "base/sink.h"
#include "stream/attrs.h"

enum column {
    COL_POS,
    COL_LSN,
    COL_TIME,
    COL_OP,
    COL_QUEUE,
    COL_TXN,
    COL_OUTCOME,
    COL_MSGID,
    COL_CORRELID,
    COL_GROUPID,
    COL_PUTTIME,
    COL_FORMAT,
    COL_LENGTH,
    COL_SLOT,
    COL_XID,
    COL_ATTRS,
    COL_TEXT,
    COL_BODY,
    COLUMN_COUNT
};

enum op {
    OP_PUT,
    OP_GET,
    OP_START,
    OP_COMMIT,
    OP_PUTPART,
    OP_PREPARE,
    OP_ROLLBACK,
    OP_END,
    OP_UNDO,
    OP_PURGE,
    OP_CHECKPOINT,
    OP_TXNTABLE,
    OP_HEADER,
    OP_OTHER,
    OP_INFLIGHT,
    OP_TOTAL,
    OP_MSG,
    OP_COUNT
};

enum outcome {
    OUTCOME_NONE,
    OUTCOME_COMMITTED,
    OUTCOME_ROLLEDBACK,
    OUTCOME_INDOUBT,
    OUTCOME_INFLIGHT,
    OUTCOME_COMPACTION,
    OUTCOME_UNKNOWN,
    OUTCOME_COUNT
};

#define COLUMN_NAMES                                                                               \
    "pos lsn time op queue txn outcome msgid correlid groupid puttime format length slot xid "     \
    "attrs text body"

#define MESSAGE_LIMIT (128 * MIB)
#define ROW_LIMIT (640 * MIB)

/* The values of `raw`: a log record or stored message, or a message with its descriptor filled. */
#define RAW_RECORD "record"
#define RAW_MESSAGE "message"

extern const struct span op_names[OP_COUNT];
extern const struct span outcome_names[OUTCOME_COUNT];

/*
 * Content that a stage has made and that is not escaped yet, since it may be large and is often
 * only written out. Its column is empty meanwhile. A row that was parsed has none.
 */
struct row_bytes {
    struct span text, body;
};

/* Zero it before the first use, and give it to row_free after the last. */
struct row {
    struct span col[COLUMN_COUNT];
    struct row_bytes bytes;
    uint64_t pos;
    enum op op;
    enum outcome outcome;
    struct place place;

    struct attrs_index index; /* change `attrs` only with the setters, which keep this true */
    struct buf edited;        /* holds `attrs` once a setter has changed it */
    struct buf queue, format; /* hold those columns if row_set_name had to escape them */
};

/* Where a stage sends its rows. They last until `take` returns. */
struct row_consumer {
    void (*take)(void *context, struct row *row);
    void *context;
    struct sink *lines; /* if `take` only writes each row as a line: where it does so */
};

static inline void row_emit(const struct row_consumer *consumer, struct row *row)
{
    consumer->take(consumer->context, row);
}

enum row_result { ROW_OK, ROW_COLUMN_NAMES, ROW_WRONG_COUNT, ROW_WRONG_VALUES };

MUST_CHECK enum row_result row_parse(struct row *row, struct span line);
void row_free(struct row *row);

/* For saying what is wrong with a line that is no row. */
size_t row_count_columns(struct span line);

/* Room for a number or a transaction id that a row is to point at. */
struct number_text {
    char text[24];
};

struct span number_format(struct number_text *into, uint64_t value);
struct span txn_format(struct number_text *into, uint64_t first_pos);

/* Empties the row, and gives it its `op` and `pos`. */
void row_start(struct row *row, enum op op, uint64_t pos, struct number_text *pos_text);

static inline bool row_has(const struct row *row, enum attr attr)
{
    return row->index.has[attr];
}

/* The escaped value, good until the next setter. It is empty where the key is absent. */
static inline struct span row_attr(const struct row *row, enum attr attr)
{
    return row_has(row, attr) ? span_at(row->col[COL_ATTRS].ptr + row->index.value[attr].at,
                                        row->index.value[attr].len)
                              : NO_SPAN;
}

/* 0 where the key is absent. */
static inline uint64_t row_number(const struct row *row, enum attr attr)
{
    return row_has(row, attr) ? span_u64_or(row_attr(row, attr), 0) : 0;
}

/* NO_MOMENT where the key is absent. */
static inline moment row_time(const struct row *row, enum attr attr)
{
    return row_has(row, attr) ? moment_parse(row_attr(row, attr)) : NO_MOMENT;
}

/* The work of the three setters below, most of whose calls have nothing to do. */
void row_remove(struct row *row, enum attr attr);
void row_put_escaped(struct row *row, enum attr attr, struct span escaped);
void row_put_bytes(struct row *row, enum attr attr, struct span bytes);

static inline void row_drop(struct row *row, enum attr attr)
{
    if (row_has(row, attr))
        row_remove(row, attr);
}

/*
 * Each setter removes the key, and adds it at the end of `attrs` unless the value is empty. The
 * value must not lie in this row's `attrs`.
 */
static inline void row_set_attr(struct row *row, enum attr attr, struct span escaped)
{
    if (escaped.len)
        row_put_escaped(row, attr, escaped);
    else
        row_drop(row, attr);
}

static inline void row_set_attr_bytes(struct row *row, enum attr attr, struct span bytes)
{
    if (bytes.len)
        row_put_bytes(row, attr, bytes);
    else
        row_drop(row, attr);
}

void row_set_number(struct row *row, enum attr attr, uint64_t value);
void row_set_time(struct row *row, enum attr attr, moment when);

/* For whole key=value words: one replaces `attrs` without copying, and the other adds to it. */
void row_set_words(struct row *row, struct span words);
void row_add_words(struct row *row, struct span words);

/* `assumed` and `doubt` are sets, here with a bit for each member. Adding keeps the others. */
enum assumption {
    ASSUMED_ORDER = 1,
    ASSUMED_COMPACTION = 2,
    ASSUMED_PUTTIME = 4,
    ASSUMED_GAP = 8,
    ASSUMED_VERSION = 16,
    ASSUMED_LAYOUT = 32,
};

enum doubt {
    DOUBT_LOSSY = 1,
    DOUBT_SQUEEZED = 2,
    DOUBT_UNCLOSED = 4,
    DOUBT_UNEVEN = 8,
    DOUBT_UNTERMINATED = 16,
    DOUBT_PROPERTIES = 32,
    DOUBT_DESCRIPTOR = 64
};

unsigned row_assumptions(const struct row *row);
unsigned row_doubts(const struct row *row);
void row_assume(struct row *row, unsigned assumptions);
void row_doubt(struct row *row, unsigned doubts);

/* Whether this is a long message whose pieces are sound, but are not all there. */
bool row_is_unjoined(const struct row *row);

/* For an assumption that more evidence has made needless. */
void row_retract(struct row *row, enum assumption assumption);

static inline bool row_assumes(const struct row *row, enum assumption assumption)
{
    return row_has(row, ATTR_ASSUMED) && (row_assumptions(row) & assumption);
}

/* The number in `txn`; 0 where there is none. */
static inline uint64_t row_txn(const struct row *row)
{
    return span_u64_or(span_from(row->col[COL_TXN], 1), 0);
}

static inline bool row_is_message(const struct row *row)
{
    return row->op == OP_PUT || row->op == OP_MSG;
}

static inline bool row_is_log_record(const struct row *row)
{
    return row->op != OP_HEADER && row->op != OP_INFLIGHT && row->op != OP_TOTAL &&
           row->op != OP_MSG;
}

static inline void row_set_op(struct row *row, enum op op)
{
    row->op = op;
    row->col[COL_OP] = op_names[op];
}

static inline void row_set_outcome(struct row *row, enum outcome outcome)
{
    row->outcome = outcome;
    row->col[COL_OUTCOME] = outcome_names[outcome];
}

/* Escapes a name into COL_QUEUE or COL_FORMAT. */
void row_set_name(struct row *row, enum column column, struct span name);

static inline void row_set_text(struct row *row, struct span bytes)
{
    row->col[COL_TEXT] = NO_SPAN;
    row->bytes.text = bytes;
}

static inline void row_set_body(struct row *row, struct span bytes)
{
    row->col[COL_BODY] = NO_SPAN;
    row->bytes.body = bytes;
}

/* What the column has in `bytes`; empty for all but `text` and `body`. */
static inline struct span row_bytes_of(const struct row *row, size_t column)
{
    return column == COL_BODY ? row->bytes.body : column == COL_TEXT ? row->bytes.text : NO_SPAN;
}

/* Whether `queue` is only qid:HASH.COUNTER. */
static inline bool queue_is_unnamed(struct span queue)
{
    return span_starts(queue, SPAN("qid:"));
}

#endif
