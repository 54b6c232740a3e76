/* Decides which streams are parts of one log, and runs each log through the model. */
#include "base/lsn.h"
#include "log/cursor.h"
#include "log/floor.h"

static int by_pos(const void *a, const void *b)
{
    const struct spooled_record *x = a, *y = b;

    return x->pos != y->pos ? ORDER_OF(x->pos, y->pos) : ORDER_OF(x->offset, y->offset);
}

static void put_in_order(struct streams *streams, struct stream *stream)
{
    struct stream as_it_came = *stream;
    struct cursor cursor = cursor_open(&streams->facts, &as_it_came, CURSOR_RECORDS);

    while (cursor_next(&cursor))
        *ARRAY_PUSH(stream->order) = (struct spooled_record){cursor.facts.pos, cursor.offset};
    cursor_close(&cursor);
    ARRAY_SORT(stream->order, by_pos);
    stream->why = WHY_ORDER;
}

/* Whether it still has every row that mqlog-txn wrote. */
static bool has_all_rows(const struct stream *stream)
{
    return stream->has_total && stream->why != WHY_FILTERED && !stream->is_disordered;
}

static bool differ(struct span a, struct span b)
{
    return a.len && b.len && !span_equal(a, b);
}

bool is_same_record(const struct row_facts *a, const struct row_facts *b)
{
    if (a->op != b->op || a->slot != b->slot || !span_equal(a->xid, b->xid) ||
        differ(a->qid, b->qid) || differ(a->queue, b->queue) ||
        (a->is_measured && b->is_measured && a->size != b->size) ||
        (a->has_own_time && b->has_own_time && a->time.from != b->time.from))
        return false;
    return a->op != OP_PUT || a->length == NO_BODY_LENGTH || b->length == NO_BODY_LENGTH ||
           (span_equal(KEY_OF(a->ids), KEY_OF(b->ids)) && a->put_time == b->put_time &&
            (a->digest == b->digest || a->digest == 0 || b->digest == 0));
}

/* In rising order of weight. */
enum relation { RELATION_NONE, RELATION_PLAUSIBLE, RELATION_SHOWN, RELATION_CONFLICT };

/* Compares the records that both streams have. `*where` is the first that they differ in. */
static enum relation compare_overlap(struct streams *streams, const struct stream *first,
                                     const struct stream *second, uint64_t *where)
{
    struct cursor a = cursor_open(&streams->facts, first, CURSOR_RECORDS),
                  b = cursor_open(&streams->facts, second, CURSOR_RECORDS);
    enum relation relation = RELATION_NONE;
    bool has_more = cursor_next(&a) && cursor_next(&b);

    while (has_more && relation != RELATION_CONFLICT) {
        if (a.facts.pos == b.facts.pos && !a.facts.is_damaged && !b.facts.is_damaged) {
            relation = is_same_record(&a.facts, &b.facts) ? RELATION_SHOWN : RELATION_CONFLICT;
            *where = a.facts.pos;
        } else if (a.facts.pos == b.facts.pos && relation == RELATION_NONE) {
            relation = RELATION_PLAUSIBLE;
        }
        has_more = cursor_next(a.facts.pos < b.facts.pos ? &a : &b);
    }
    cursor_close(&a);
    cursor_close(&b);
    return relation;
}

/* `second` does not start before `first`. */
static enum relation relation_of(struct streams *streams, const struct stream *first,
                                 const struct stream *second, uint64_t *where)
{
    const bool is_plausible = streams->expects_one_log || (first->qmgr.len && second->qmgr.len);
    struct lsn_steps steps = {true};

    if (second->start > first->last_pos) {
        if (first->is_measured && lsn_missing(&steps, first->last_pos, first->last_size,
                                              first->last_slack, second->start) == 0)
            return RELATION_SHOWN;
        return is_plausible ? RELATION_PLAUSIBLE : RELATION_NONE;
    }
    const enum relation relation = compare_overlap(streams, first, second, where);

    /* Rows that were sorted or filtered can interleave without sharing a record. */
    if (relation == RELATION_NONE &&
        (is_plausible || (!has_all_rows(first) && !has_all_rows(second))))
        return RELATION_PLAUSIBLE;
    return relation;
}

static void add_to_log(struct log *log, struct stream *stream)
{
    *ARRAY_PUSH(log->streams) = stream;
    if (log->qmgr.len == 0)
        log->qmgr = stream->qmgr;
    if (log->number > stream->number)
        log->number = stream->number;
    if (log->first_pos == 0)
        log->first_pos = stream->first_pos;
    if (!log->ends_with || stream->last_pos > log->last_pos ||
        (stream->last_pos == log->last_pos && stream->why == WHY_NONE)) {
        log->last_pos = stream->last_pos;
        log->ends_with = stream;
    }
    if (log->first_time == NO_MOMENT ||
        (stream->first_time != NO_MOMENT && stream->first_time < log->first_time))
        log->first_time = stream->first_time;
    if (stream->last_time > log->last_time)
        log->last_time = stream->last_time;

    /* Where rows have their sizes, the model finds for itself which of them are missing. */
    log->is_filtered |= stream->records && !stream->is_measured && !has_all_rows(stream);
    log->has_broken_joins |= stream->has_broken_joins;
    if (stream->is_disordered || log->why == WHY_ORDER)
        log->why = WHY_ORDER;
    else if (stream->records)
        log->why = log->is_filtered ? WHY_FILTERED : log->ends_with->why;
}

static int by_start(const void *a, const void *b)
{
    const struct stream *x = *(const struct stream *const *)a,
                        *y = *(const struct stream *const *)b;

    return x->start != y->start ? ORDER_OF(x->start, y->start) : ORDER_OF(x->number, y->number);
}

static int by_number(const void *a, const void *b)
{
    const struct log *x = *(const struct log *const *)a, *y = *(const struct log *const *)b;

    return x->number != y->number ? ORDER_OF(x->number, y->number)
                                  : ORDER_OF(x->ends_with->number, y->ends_with->number);
}

static struct log *add_log(struct streams *streams, const struct stream *first)
{
    struct log *log = *ARRAY_PUSH(streams->logs) = memory_zeroed(1, sizeof *log);

    log->number = first->number;
    log->first_time = log->last_time = NO_MOMENT;
    return log;
}

/* `stream` parts from `other` at `where`. The streams that lead up to both belong to both. */
static void fork_log(struct streams *streams, struct log *log, const struct log *other,
                     const struct stream *stream, uint64_t where)
{
    bool is_shared = false;

    warning(&(struct place){.pos = where},
            "two streams have different records at this LSN, so they are two logs, as after a "
            "split brain, and are kept apart; if they are of two queue managers, name those "
            "with mqlog-records -m");
    for (size_t i = 0; !is_shared && i < other->streams.count; i++)
        is_shared =
            other->streams.items[i]->last_pos < where &&
            relation_of(streams, other->streams.items[i], stream, &(uint64_t){0}) == RELATION_SHOWN;
    for (size_t i = 0; is_shared && i < other->streams.count; i++)
        if (other->streams.items[i]->last_pos < where)
            add_to_log(log, other->streams.items[i]);
}

/* Streams come in the order of their starts, so the one that a log ends with has all the overlap.
 */
static struct log *log_for(struct streams *streams, const struct stream *stream)
{
    struct log *best = NULL, *rival = NULL;
    enum relation strongest = RELATION_NONE;
    uint64_t fork = 0;

    for (size_t i = 0; stream->records && i < streams->logs.count; i++) {
        struct log *log = streams->logs.items[i];
        uint64_t where = 0;

        if (log->first_pos == 0 || differ(log->qmgr, stream->qmgr))
            continue;
        const enum relation relation = relation_of(streams, log->ends_with, stream, &where);

        if (relation == RELATION_CONFLICT) {
            rival = log;
            fork = where;
        } else if (relation > strongest) {
            best = log;
            strongest = relation;
        }
    }
    if (!best) {
        best = add_log(streams, stream);
        if (rival)
            fork_log(streams, best, rival, stream, fork);
    }
    return best;
}

bool log_may_go_on_in(const struct log *log, const struct log *later)
{
    return log->first_pos && later->first_pos > log->last_pos && !differ(log->qmgr, later->qmgr) &&
           (later->first_time == NO_MOMENT || later->first_time + SECOND >= log->last_time);
}

void streams_finish(struct streams *streams)
{
    ARRAY_SORT(streams->all, by_start);
    for (size_t i = 0; i < streams->all.count; i++) {
        struct stream *stream = streams->all.items[i];

        if (stream->is_disordered)
            put_in_order(streams, stream);
        add_to_log(log_for(streams, stream), stream);
    }
    ARRAY_SORT(streams->logs, by_number);
    for (size_t i = 0; i < streams->logs.count; i++)
        streams->logs.items[i]->number = i;
}

/* The cursors of the streams that reach the record at hand. */
struct merger {
    struct streams *streams;
    const struct log *log;
    size_t opened;
    ARRAY(struct cursor) cursors;
    const struct stream *giver; /* of the last record */
    moment now;                 /* its earliest possible time */
    struct time_floor floor;
    uint64_t ceiling_pos; /* the records up to here were logged by `ceiling`, if that is known */
    moment ceiling;
};

/* A whole copy beats a damaged one. Then come data, the body, and more pieces. */
static bool is_better(const struct row_facts *a, const struct row_facts *b)
{
    if (a->pos != b->pos)
        return a->pos < b->pos;
    if (a->is_damaged != b->is_damaged)
        return b->is_damaged;
    if (a->op == OP_PUT && (a->length == NO_BODY_LENGTH) != (b->length == NO_BODY_LENGTH))
        return b->length == NO_BODY_LENGTH;
    return a->has_body != b->has_body ? a->has_body : a->joined > b->joined;
}

static struct cursor *best_cursor(struct merger *merger)
{
    for (;;) {
        struct cursor *best = NULL;

        for (size_t i = 0; i < merger->cursors.count; i++)
            if (!best || is_better(&merger->cursors.items[i].facts, &best->facts))
                best = &merger->cursors.items[i];
        if (merger->opened == merger->log->streams.count)
            return best;
        const struct stream *next = merger->log->streams.items[merger->opened];

        if (best && next->start > best->facts.pos)
            return best;
        struct cursor cursor = cursor_open(&merger->streams->facts, next, CURSOR_RECORDS);

        merger->opened++;
        if (cursor_next(&cursor))
            *ARRAY_PUSH(merger->cursors) = cursor;
        else
            cursor_close(&cursor);
    }
}

/* What is left of a record where one stream was cut, though another runs through all of it. */
static bool is_remnant(const struct merger *merger, const struct cursor *cursor)
{
    for (size_t i = 0; cursor->facts.is_damaged && i < merger->cursors.count; i++) {
        const struct cursor *other = &merger->cursors.items[i];

        if (other->facts.pos > cursor->facts.pos && other->stream->start <= cursor->facts.first &&
            other->stream->why != WHY_FILTERED)
            return true;
    }
    return false;
}

/* An arrival time that is not after `from` may be a compaction copy's, and so shows nothing. */
static void seek_ceiling(struct merger *merger, struct cursor cursor, moment from)
{
    while (cursor_next(&cursor) && cursor.facts.pos < merger->ceiling_pos) {
        const moment until = cursor.facts.time.until;

        if (until > from || cursor.facts.has_own_time) {
            merger->ceiling_pos = cursor.facts.pos;
            merger->ceiling = until >= from ? until : NO_MOMENT;
        }
    }
    cursor_close(&cursor);
}

/* The first time that any stream shows after the record at hand. */
static moment ceiling_of(struct merger *merger, const struct row_facts *facts)
{
    const struct log *log = merger->log;

    if (facts->pos <= merger->ceiling_pos)
        return merger->ceiling;
    merger->ceiling_pos = UINT64_MAX;
    merger->ceiling = NO_MOMENT;
    for (size_t i = 0; i < merger->cursors.count; i++)
        seek_ceiling(merger, cursor_again(&merger->cursors.items[i]), facts->time.from);
    for (size_t i = merger->opened;
         i < log->streams.count && log->streams.items[i]->start < merger->ceiling_pos; i++)
        seek_ceiling(merger,
                     cursor_open(&merger->streams->facts, log->streams.items[i], CURSOR_RECORDS),
                     facts->time.from);
    return merger->ceiling;
}

/* At the edge of its stream, a record without a time has a window that is open, or too early. */
static void close_window(struct merger *merger, struct cursor *cursor)
{
    struct row_facts *facts = &cursor->facts;

    if (cursor->stream != merger->giver) {
        merger->giver = cursor->stream;
        merger->floor = (struct time_floor){.time = merger->now};
        merger->ceiling_pos = 0;
    }
    floor_raise(&merger->floor, facts, &(struct window){0});
    if (facts->is_estimated && facts->time.until == NO_MOMENT && merger->log->streams.count > 1)
        facts->time.until = ceiling_of(merger, facts);
    if (facts->time.from != NO_MOMENT && merger->floor.time == NO_MOMENT)
        merger->now = facts->time.from;
}

static void move_past(struct merger *merger, uint64_t pos)
{
    size_t kept = 0;

    for (size_t i = 0; i < merger->cursors.count; i++) {
        struct cursor *cursor = &merger->cursors.items[i];
        bool has_more = true;

        if (cursor->facts.pos == pos) {
            merger->streams->mended += cursor->facts.is_damaged;
            has_more = cursor_next(cursor);
        }
        if (!has_more)
            cursor_close(cursor);
        else if (kept++ != i)
            merger->cursors.items[kept - 1] = *cursor;
    }
    merger->cursors.count = kept;
}

static void pass_on(struct cursor *cursor, const struct facts_consumer *out)
{
    cursor->facts.earlier.stands &= !has_all_rows(cursor->stream);
    if (!cursor->facts.earlier.stands && cursor->facts.is_measured)
        cursor->facts.assumed &= ~(unsigned)ASSUMED_GAP; /* another stream may fill the gap */
    out->take(out->context, &cursor->facts);
}

static void pass_on_all(struct streams *streams, const struct stream *stream, enum cursor_rows rows,
                        const struct facts_consumer *out)
{
    struct cursor cursor = cursor_open(&streams->facts, stream, rows);

    while (cursor_next(&cursor))
        pass_on(&cursor, out);
    cursor_close(&cursor);
}

void log_read(struct streams *streams, const struct log *log, struct facts_consumer out)
{
    struct merger merger = {.streams = streams, .log = log, .now = NO_MOMENT};

    for (size_t i = 0; i < log->streams.count; i++)
        if (log->streams.items[i]->has_messages)
            pass_on_all(streams, log->streams.items[i], CURSOR_MESSAGES, &out);
    for (struct cursor *best; (best = best_cursor(&merger)); move_past(&merger, best->facts.pos)) {
        if (is_remnant(&merger, best))
            continue;
        streams->mended -= best->facts.is_damaged;
        close_window(&merger, best);
        pass_on(best, &out);
    }
    free(merger.cursors.items);
    pass_on_all(streams, log->ends_with, CURSOR_UNFINISHED, &out);
}
